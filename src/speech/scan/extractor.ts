import type { Arena } from '../../runtime/arena.js';
import { EXTRACTORS, type ExtractorName, load } from '../../runtime/tasks.js';
import type { Frames } from '../frames.js';
import type { FilterbankSettings } from '../settings.js';

export type { Frames };

/** Turns frames into one output per clip, on a worker. It sees one clip at a time. */
export interface Extractor<Output> {
  filterbank: FilterbankSettings;
  /**
   * More of the current clip: at most 90 s of frames, with at least one of speech. The arrays are in arena memory,
   * must not be changed, and last only for this call.
   */
  add(frames: Frames): void;
  /** The current clip is complete. */
  end(): void;
  /** Forgets what was added since the last `end`. */
  drop(): void;
  /** One output per clip ended since the last flush, in order, as plain data outside any arena. Called between clips. */
  flush(): Output[];
}

/** An extractor is flushed before it holds more ended clips than this. */
export const MOST_UNFLUSHED = 32;

/**
 * Called once or more per batch of files, so keep it cheap. `arena` lasts as long as the extractor.
 * Arena arrays in `settings` reach the worker without a copy.
 */
export type ExtractorFactory<Settings, Output> = (arena: Arena, settings: Settings) => Extractor<Output>;

export interface ExtractorRequest<Settings = unknown> {
  /** An `ExtractorFactory`: one that `runtime/tasks.ts` lists, or an export of a module outside the package. */
  id: ExtractorName | { url: string; name: string };
  settings: Settings;
}

export async function loadExtractor(id: ExtractorRequest['id']): Promise<ExtractorFactory<unknown, unknown>> {
  if (typeof id !== 'string') return (await import(id.url))[id.name];
  return (await load<ExtractorName, ExtractorFactory<never, unknown>>(EXTRACTORS, id)) as ExtractorFactory<
    unknown,
    unknown
  >;
}
