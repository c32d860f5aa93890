import type { ResultRow } from '../clip.js';
import { DATASET_FORMATS, type DatasetFormat } from '../datasets/formats.js';
import { compareClips } from '../files/identity.js';
import { isLost } from '../files/paths.js';
import { checkFiles, loadAssigned, type ResultTable } from '../inputs/results.js';
import type { RunOptions } from '../pipeline/options.js';
import { checkOptions, oneOf, PATH, type Rule, SEED, SWITCH } from './options.js';

const PARTS = ['train', 'dev', 'test'] as const;

export interface SplitOptions extends Pick<RunOptions, 'signal' | 'onNotice'> {
  /** The sizes of train, dev and test, in any unit: `[80, 10, 10]` by default. A part may be 0. */
  ratios?: readonly number[];
  /** 0 by default. */
  seed?: number;
  /** Also writes `train.csv`, `dev.csv` and `test.csv` into this folder, and `unplaced.csv` if needed. */
  output?: string;
  /** Writes them for another program instead. `audiofolder` copies the audio, into a new or empty folder. */
  format?: DatasetFormat;
  /** Replaces lists that are there already. */
  force?: boolean;
}

export interface SplitPart {
  rows: ResultRow[];
  speakers: number;
  /** Seconds. */
  duration: number;
  /** From 0 to 1: of the duration or, where the result gives none, of the clips. */
  share: number;
}

export type SplitResult = Record<(typeof PARTS)[number], SplitPart> & {
  /** The clips that may be the voice of someone in another part. It is not enumerable, so the entries are the parts. */
  readonly unplaced: ResultRow[];
};

const RATIOS: Rule = {
  expected: 'three numbers for train, dev and test, such as 80,10,10',
  accepts: (value) =>
    Array.isArray(value) &&
    value.length === PARTS.length &&
    value.every((ratio) => Number.isFinite(ratio) && ratio >= 0) &&
    value.some((ratio) => ratio > 0),
};

/** Divides the clips that have a speaker. No speaker is in two parts, and those who might be one person stay together. */
export async function split(result: ResultTable, options: SplitOptions = {}): Promise<SplitResult> {
  checkOptions(options, { ratios: RATIOS, seed: SEED, output: PATH, force: SWITCH, format: oneOf(...DATASET_FORMATS) });
  const { ratios = [80, 10, 10], seed = 0, format = 'csv', output, onNotice } = options;
  const assigned = await loadAssigned(result);
  const { rows, source } = assigned;
  const { durationOf, splitRows } = await import('../datasets/split.js');
  const targets = ratios.map((ratio) => ratio / (ratios[0] + ratios[1] + ratios[2]));
  const { parts, unplaced, notices } = splitRows(rows.sort(compareClips), targets, seed, source);
  const [train, dev, test] = parts.map((part) => ({
    ...part,
    speakers: new Set(part.rows.map(({ speaker }) => speaker)).size,
    duration: part.rows.reduce((sum, row) => sum + durationOf(row), 0),
  }));
  const lists = { train, dev, test };
  if (output) {
    if (format !== 'csv') checkFiles(assigned);
    const { writeLists, writeAudiofolder } = await import('../datasets/lists.js');
    if (format === 'audiofolder') await writeAudiofolder(lists, output, assigned, options);
    const manifests = format === 'audiofolder' ? {} : lists;
    await writeLists(manifests, unplaced, output, typeof result === 'string' ? [result] : [], options);
  }
  if (typeof result === 'string' && rows.every(({ path }) => isLost(path))) {
    notices.push(`none of the files in ${source} is there, such as ${rows[0].path}; paths start from its folder`);
  }
  for (const notice of notices) onNotice?.(notice);
  return Object.defineProperty(lists, 'unplaced', { value: unplaced }) as SplitResult;
}
