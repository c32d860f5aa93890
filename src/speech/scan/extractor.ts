import type { Arena } from '../../runtime/arena.js';
import { EXTRACTORS, type ExtractorName, load } from '../../runtime/tasks.js';
import type { FilterbankSettings } from '../settings.js';
import type { Stretch } from './stretch.js';

/** Turns frames or samples into one output per clip, on a worker. It sees one clip at a time. */
export interface Extractor<Output> {
  filterbank: FilterbankSettings;
  /**
   * More of the current clip: at most 90 s of frames, with at least one of speech. The arrays are in arena memory,
   * must not be changed, and last only for this call. An extractor that goes on working returns a promise, and
   * decoding soon waits for it; further calls may still come first.
   */
  add(stretch: Stretch): void | Promise<void>;
  /** The current clip is complete. */
  end(): void;
  /** Forgets what was added since the last `end`. */
  drop(): void;
  /** One output per clip ended since the last flush, in order, as plain data outside any arena. Called between clips. */
  flush(): Output[] | Promise<Output[]>;
}

/** An extractor's output for a clip that turns out to be of no use. */
export class Refusal {
  constructor(readonly status: string) {}
}

/** Takes every `count`-th minute of a long clip, from number `index` on, so that several threads can share it. */
export type Stripe = readonly [index: number, count: number];

/** An extractor is flushed before it holds more ended clips than this. */
export const MOST_UNFLUSHED = 32;

/**
 * Called once or more per batch of files, so keep it cheap. `arena` lasts as long as the extractor.
 * Arena arrays in `settings` reach the worker without a copy.
 */
export type ExtractorFactory<Settings, Output> = (
  arena: Arena,
  settings: Settings,
  inner?: Extractor<unknown>,
) => Extractor<Output>;

export interface ExtractorRequest<Settings = unknown> {
  /** An `ExtractorFactory`: one that `runtime/tasks.ts` lists, or an export of a module outside the package. */
  id: ExtractorName | { url: string; name: string };
  settings: Settings;
  /** The processor time that one call may take, where that is more than half a minute. */
  stallSeconds?: number;
  stripe?: Stripe;
  /** An extractor for this one to wrap. */
  inner?: ExtractorRequest;
}

type Factory<Settings> = ExtractorFactory<Settings, unknown>;

/** Loads a request's modules, and returns a function that makes its extractor. */
export async function loadExtractor({
  id,
  settings,
  inner,
}: ExtractorRequest): Promise<(arena: Arena) => Extractor<unknown>> {
  const factory: Factory<never> =
    typeof id === 'string'
      ? await load<ExtractorName, Factory<never>>(EXTRACTORS, id)
      : (await import(id.url))[id.name];
  const createInner = inner && (await loadExtractor(inner));
  return (arena) => factory(arena, settings as never, createInner?.(arena));
}
