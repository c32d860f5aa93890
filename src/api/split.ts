import { lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { fileError } from '../files/files.js';
import { compareClips } from '../files/identity.js';
import { loadAssigned, type ResultTable } from '../inputs/results.js';
import type { RunOptions } from '../pipeline/options.js';
import { checkOutputs, writeTogether } from '../store/output.js';
import { formatResult } from '../store/write-results.js';
import { checkOptions, PATH, type Rule, SEED, SWITCH } from './options.js';

const PARTS = ['train', 'dev', 'test'] as const;

export interface SplitOptions extends Pick<RunOptions, 'signal' | 'onNotice'> {
  /** The sizes of train, dev and test, in any unit: `[80, 10, 10]` by default. A part may be 0. */
  ratios?: readonly number[];
  /** 0 by default. */
  seed?: number;
  /** Also writes `train.csv`, `dev.csv` and `test.csv` into this folder. */
  output?: string;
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

export type SplitResult = Record<(typeof PARTS)[number], SplitPart>;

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
  checkOptions(options, { ratios: RATIOS, seed: SEED, output: PATH, force: SWITCH });
  const { ratios = [80, 10, 10], seed = 0, output, onNotice } = options;
  const { rows, source } = await loadAssigned(result);
  const { durationOf, splitRows } = await import('../datasets/split.js');
  const targets = ratios.map((ratio) => ratio / (ratios[0] + ratios[1] + ratios[2]));
  const { parts, notices } = splitRows(rows.sort(compareClips), targets, seed, source);
  if (output) await writeLists(parts, output, typeof result === 'string' ? [result] : [], options);
  for (const notice of notices) onNotice?.(notice);
  const [train, dev, test] = parts.map((part) => ({
    ...part,
    speakers: new Set(part.rows.map(({ speaker }) => speaker)).size,
    duration: part.rows.reduce((sum, row) => sum + durationOf(row), 0),
  }));
  return { train, dev, test };
}

async function writeLists(
  parts: { rows: ResultRow[] }[],
  folder: string,
  inputs: string[],
  { force, signal }: SplitOptions,
): Promise<void> {
  const files = PARTS.map((name) => join(folder, `${name}.csv`));
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError('write', `the folder ${folder}`, error);
  }
  checkOutputs(files, inputs);
  // The user named only the folder, and many data sets come with lists of these names.
  const existing = files.find((file) => lstatSync(file, { throwIfNoEntry: false }));
  if (existing && !force) throw new VoicesortError(`${existing} exists; name another folder with -o, or add --force`);
  await writeTogether(
    files.map((file, i) => [file, formatResult(parts[i].rows, 'csv', folder)]),
    signal,
  );
}
