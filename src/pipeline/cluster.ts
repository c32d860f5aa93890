import { type Clip, contentOf, type ResultRow, withRows } from '../clip.js';
import { UsageError } from '../errors.js';
import { compareClips } from '../files/identity.js';
import { tableBeside } from '../files/paths.js';
import { type Input, type Inputs, readInputs } from '../inputs/inputs.js';
import type { LinkageMatrix } from '../papers/clustering/linkage-matrix.js';
import type { MethodResult } from '../papers/method.js';
import { PAPER_METHODS, type PaperMethodName, type PaperParameters } from '../papers/methods.js';
import { type Engine, withEngine } from '../runtime/engine.js';
import { checkUnnamedFiles } from '../store/kaldi-folder.js';
import { checkOutputs } from '../store/output.js';
import { type Format, formatOf, resultFiles, writeResult } from '../store/write-results.js';
import { compareValues } from './collect.js';
import type { Known, KnownTable } from './known.js';
import type { AudioOptions } from './options.js';
import { type Names, rowsOf } from './rows.js';
import { type Summary, summarise } from './summary.js';
import type { TreeOptions } from './tree.js';

export interface ClusterOptions extends Omit<AudioOptions, 'turns'>, PaperParameters, TreeOptions {
  /** `auto` by default. */
  method?: 'auto' | PaperMethodName;
  /** Clips whose speakers have names already. */
  known?: KnownTable;
  /** Also writes the result to this file. */
  output?: string;
  /** By default what the output's extension says, or else `csv`. */
  format?: Format;
  /** Also writes a page for hearing and correcting the result to this HTML file. */
  report?: string;
}

export interface ClusterResult {
  /** Audio in memory and bare vectors in the order given, then files by path, channel and time. */
  rows: ResultRow[];
  summary: Summary & { speakers: number };
  /** From the methods that use linkage. Item i is the i-th row whose status is `ok`. */
  tree?: LinkageMatrix;
}

/** The stages of `cluster`, in order. With `turns` they are those of `diarize`. */
export async function runCluster(
  input: readonly Input[],
  options: ClusterOptions & AudioOptions,
): Promise<ClusterResult> {
  const started = performance.now();
  const { output, format = formatOf(output), report, signal } = options;
  return withEngine(options, async (engine) => {
    engine.warm(1);
    const inputs = await engine.stage('list clips', () =>
      readInputs(input, options, (options.method ?? 'auto') === 'auto'),
    );
    engine.warm(inputs.clips.length);
    checkVectorOptions(inputs, options);
    const known = options.known === undefined ? undefined : await (await import('./known.js')).loadKnown(options.known);
    // Stored clips are not known yet, and with none a format names all the files that it might fill.
    const outputs = output ? resultFiles(output, format, inputs.vectorFiles.length > 0 ? [] : inputs.clips) : [];
    checkOutputs(
      [outputs, report ?? [], options.tree ?? [], options.dendrogram ?? []].flat(),
      filesRead(inputs, options, known),
    );
    // Only the first two are sure to be filled from stored clips. Writing checks the others.
    if (output) checkUnnamedFiles(inputs.vectorFiles.length > 0 ? outputs.slice(0, 2) : outputs, output);

    const { result, names } = await runMethod(engine, inputs, options, known);
    const unsorted = rowsOf(result, names);
    const rows = unsorted.toSorted(compareClips);
    if (output) await engine.stage('write', () => writeResult(rows, output, { format, signal }));
    if (report) {
      const { writeReport } = await import('../report/write.js');
      await engine.stage('report', () => writeReport(engine, report, unsorted, result.vectors));
    }
    const tree = result.tree && (await (await import('./tree.js')).writeTree(result.tree, unsorted, rows, options));
    const speakers = new Set(rows.map(({ speaker }) => speaker).filter(Boolean)).size;
    return { rows, summary: { ...summarise(result.clips, engine, started), speakers }, ...(tree && { tree }) };
  });
}

export function checkVectorOptions(
  { clips, vectorFiles, held }: Inputs,
  { method = 'auto', segment, channel }: Pick<ClusterOptions, 'method' | 'segment' | 'channel'>,
): void {
  if (vectorFiles.length === 0 && !held) return;
  if (method !== 'auto') throw new UsageError(`--method ${method} needs audio, and ${vectorFiles[0]} holds vectors`);
  if (clips.length === 0 && (segment || channel)) {
    throw new UsageError('--segment and --channel cannot cut vectors; give them to embed');
  }
}

export function* filesRead(
  { clips, vectorFiles, tables }: Inputs,
  options: Pick<ClusterOptions, 'model' | 'known'>,
  known?: Known,
): Generator<string> {
  yield* [...tables, ...vectorFiles, ...vectorFiles.map(tableBeside)];
  yield* [options.model, options.known].filter((path) => typeof path === 'string');
  for (const { path } of [...clips, ...(known?.labels ?? [])]) yield path;
}

async function runMethod(
  engine: Engine,
  inputs: Inputs,
  options: ClusterOptions & AudioOptions,
  known?: Known,
): Promise<{ result: MethodResult; names?: Names }> {
  const { method = 'auto' } = options;
  if (method === 'auto') return (await import('./speakers.js')).findSpeakers(engine, inputs, options, known);
  // Audio in memory has no name to sort by.
  const bySamples = (a: Clip, b: Clip): number =>
    a.audio && b.audio ? compareValues(contentOf(a.audio), contentOf(b.audio)) : compareClips(a, b);
  const { clips, vectors, ...rest } = await (await PAPER_METHODS[method]())(
    engine,
    inputs.clips.toSorted(bySamples),
    options,
  );
  return { result: { ...withRows(clips, vectors), ...rest } };
}
