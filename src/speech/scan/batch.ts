import type { ScanOptions } from '../../clip.js';
import type { Arena } from '../../runtime/arena.js';
import { defineTask } from '../../runtime/task.js';
import { type Filterbank, prepareFilterbank } from '../filterbank.js';
import type { FilterbankSettings } from '../settings.js';
import type { Session, Wanted } from './clip-reader.js';
import { Backlog, Collector, type Scanned } from './collector.js';
import { type ExtractorRequest, loadExtractor } from './extractor.js';
import { scanRecording } from './recording.js';

export interface Batch {
  /** The clips of each recording. */
  recordings: Wanted[][];
  options: ScanOptions;
  request: ExtractorRequest;
}

/** A worker's filterbanks by their settings. They live in its lasting arena. */
const filterbanks = new WeakMap<Arena, Map<string, Filterbank>>();

function cachedFilterbank(lasting: Arena, settings: FilterbankSettings): Filterbank {
  const known = filterbanks.get(lasting) ?? new Map<string, Filterbank>();
  const key = JSON.stringify(settings);
  const filterbank = known.get(key) ?? prepareFilterbank(lasting, settings);
  filterbanks.set(lasting, known.set(key, filterbank));
  return filterbank;
}

export const scanBatch = defineTask<Batch, Scanned<unknown>[]>(
  'scanBatch',
  async ({ scratch, lasting, heartbeat }, { recordings, options, request }) => {
    const createExtractor = await loadExtractor(request);
    const backlog = new Backlog(heartbeat);
    const createCollector = (arena: Arena): Collector<unknown> => new Collector(createExtractor(arena), backlog);
    const collector = createCollector(scratch);
    const session: Session<unknown> = {
      arena: scratch,
      filterbank: cachedFilterbank(lasting, collector.extractor.filterbank),
      segment: options.segment,
      stripe: request.stripe,
      collector,
      createCollector,
      backlog,
      spare: [],
      heartbeat,
    };
    const results: Scanned<unknown>[][] = [];
    for (const clips of recordings) results.push(await scanRecording(session, clips, options.channel));
    collector.flush();
    await backlog.clear();
    return results.flat();
  },
);
