import { type ScannedClip, SEVERAL_VOICES } from '../clip.js';
import { partColumns, withCarried } from '../formats/columns.js';
import { type Input, readInputs } from '../inputs/inputs.js';
import { sigmoid } from '../numeric/logistic.js';
import { withEngine } from '../runtime/engine.js';
import { rankClips } from '../search/rank.js';
import { rounded, scoringOf } from '../search/scoring.js';
import { checkOutputs } from '../store/output.js';
import { type Layout, type TableOptions, writeTable } from '../store/write-table.js';
import { checkVectorOptions, filesRead } from './cluster.js';
import { gather } from './gather.js';
import type { AudioOptions } from './options.js';
import { gatherSamples, readSamples, voicesOf } from './samples.js';
import { type Summary, summarise } from './summary.js';

export interface SearchOptions extends Omit<AudioOptions, 'turns'>, TableOptions {
  /** One or more samples of one person. */
  like: Input | readonly Input[];
  /** Keeps the clips that are no match, and the skipped ones. */
  all?: boolean;
  /** Cuts recordings into their speakers' turns, and searches those. */
  turns?: boolean;
}

export interface SearchRow
  extends Omit<ScannedClip, 'bandwidth' | 'row' | 'local' | 'overlap' | 'possibleChanges' | 'fault'> {
  /** That the samples' speaker speaks here. It is 0 for a skipped clip. */
  probability: number;
}

export interface SearchResult {
  /** Best first. */
  rows: SearchRow[];
  summary: Summary & { matches: number };
}

const FEW_CLIPS = 100;

export const SEARCH_LAYOUT: Layout<SearchRow> = (rows, written) =>
  withCarried<SearchRow>(
    {
      path: (row) => written(row.path),
      probability: (row) => row.probability,
      status: (row) => row.status,
      ...partColumns(rows),
      duration: (row) => row.duration,
      speech: (row) => row.speech,
    },
    rows,
  );

function rowOf(
  { path, status, duration, speech, start, end, channel, id, extra }: ScannedClip,
  logOdds: number,
): SearchRow {
  const row: SearchRow = { path, probability: rounded(sigmoid(logOdds)), status, duration, speech };
  if (start !== undefined) row.start = start;
  if (end !== undefined) row.end = end;
  if (channel !== undefined) row.channel = channel;
  if (id !== undefined) row.id = id;
  if (extra !== undefined) row.extra = extra;
  return row;
}

/** The stages of `search`, in order. */
export function runSearch(
  input: readonly Input[],
  like: readonly Input[],
  asked: SearchOptions,
): Promise<SearchResult> {
  const started = performance.now();
  const options = { ...asked, turns: asked.turns ? {} : undefined };
  return withEngine(options, async (engine) => {
    engine.warm(1);
    const wanted = await readInputs(like, { ...options, segment: undefined }, true);
    const inputs = await engine.stage('list clips', () => readInputs(input, options, true));
    engine.warm(inputs.clips.length);
    checkVectorOptions(inputs, options);
    if (options.output) checkOutputs([options.output], [...filesRead(inputs, options), ...filesRead(wanted, {})]);
    // A useless sample should not be found out after hours of embedding.
    if (inputs.vectorFiles.length === 0 && !inputs.held && inputs.clips.length > FEW_CLIPS)
      await gatherSamples(engine, wanted, options, 'the sample');

    const collection = await gather(engine, inputs, options);
    const samples = await readSamples(engine, wanted, options, collection);
    const logOdds = await engine.stage('rank', () =>
      rankClips(engine, voicesOf(collection), samples, collection.calibration),
    );
    const { clips } = collection.embedded;
    const scoreOf = ({ row }: ScannedClip): number => (row === undefined ? -Number.MAX_VALUE : logOdds[row]);
    const { match } = scoringOf(collection.calibration);
    const matches = clips.filter((clip) => rounded(sigmoid(scoreOf(clip))) >= match);
    const rows = (options.all ? clips : matches)
      .toSorted((a, b) => scoreOf(b) - scoreOf(a))
      .map((clip) => rowOf(clip, scoreOf(clip)));
    await engine.stage('write', () => writeTable(SEARCH_LAYOUT, rows, options));
    const summary = { ...summarise(clips, engine, started), matches: matches.length };
    const mixed = summary.reasons[SEVERAL_VOICES];
    if (mixed && !options.turns)
      options.onNotice?.(`${mixed} of the clips have several voices; --turns searches those too`);
    return { rows, summary };
  });
}
