import { mkdirSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { Clip, ResultRow } from '../clip.js';
import { fileError, tableFolder } from '../files/files.js';
import { isPart } from '../files/identity.js';
import { pathWriter } from '../files/paths.js';
import { lines } from '../formats/chunks.js';
import { type Cell, csvTable } from '../formats/csv.js';
import { KALDI_FILES, kaldiFile, rttm } from '../formats/kaldi-output.js';
import { checkUnnamedFiles } from './kaldi-folder.js';
import { checkOutputs, writeTogether } from './output.js';

export const FORMATS = ['csv', 'tsv', 'jsonl', 'kaldi', 'rttm'] as const;
export type Format = (typeof FORMATS)[number];

/** A table's headings, each with the way to get its cell. */
export type Columns<T> = Record<string, (item: T) => Cell>;

/** The format that an output's name asks for. */
export function formatOf(output = ''): Format {
  if (basename(output) === 'utt2spk') return 'kaldi';
  if (/\.(nd)?json$/i.test(output)) return 'jsonl';
  return FORMATS.find((format) => extname(output).toLowerCase() === `.${format}`) ?? 'csv';
}

/** `start`, `end`, `channel` and `id`, where any of the clips needs them. */
export function partColumns(clips: readonly Clip[]): Columns<Clip> {
  const parts: Columns<Clip> = {
    start: (clip) => clip.start,
    end: (clip) => clip.end,
    channel: (clip) => clip.channel,
  };
  return { ...(clips.some(isPart) && parts), ...(clips.some(({ id }) => id) && { id: (clip: Clip) => clip.id }) };
}

export function csvOf<T>(columns: Columns<T>, items: readonly T[], delimiter?: string): Generator<string> {
  const getters = Object.values(columns);
  return csvTable(Object.keys(columns), items, (item) => getters.map((get) => get(item)), delimiter);
}

function jsonLinesOf<T>(columns: Columns<T>, items: readonly T[]): Generator<string> {
  const getters = Object.entries(columns);
  return lines(items, (item) =>
    JSON.stringify(Object.fromEntries(getters.map(([key, get]) => [key, get(item) ?? null]))),
  );
}

/** A result as text in pieces, with paths relative to `folder`. For `kaldi` that is `utt2spk`. */
export function formatResult(rows: readonly ResultRow[], format: Format = 'csv', folder = '.'): Iterable<string> {
  if (format === 'kaldi') return kaldiFile(rows, 'utt2spk');
  if (format === 'rttm') return rttm(rows);
  const written = pathWriter(folder);
  const columns: Columns<ResultRow> = {
    path: (row) => written(row.path),
    speaker: (row) => row.speaker,
    confidence: (row) => row.confidence,
    status: (row) => row.status,
    ...partColumns(rows),
    runner_up: (row) => row.runnerUp,
    duration: (row) => row.duration,
    speech: (row) => row.speech,
  };
  return format === 'jsonl' ? jsonLinesOf(columns, rows) : csvOf(columns, rows, format === 'tsv' ? '\t' : ',');
}

/** The files that a result fills. For `kaldi` the output is a folder, which this makes, or the `utt2spk` in one. */
export function resultFiles(output: string, format: Format, clips: readonly Clip[]): string[] {
  if (format !== 'kaldi') return [output];
  if (basename(output) === 'utt2spk') return [output, join(dirname(output), 'spk2utt')];
  try {
    mkdirSync(output, { recursive: true });
  } catch (error) {
    throw fileError('write', `the folder ${output}`, error);
  }
  // Clips that came with their ids are described by the user's own wav.scp.
  const names = clips.length > 0 && clips.every(({ id }) => id) ? KALDI_FILES.slice(0, 2) : KALDI_FILES;
  return names.map((name) => join(output, name));
}

/** Writes a result atomically. */
export async function writeResult(
  rows: readonly ResultRow[],
  output: string,
  { format = formatOf(output), signal }: { format?: Format; signal?: AbortSignal } = {},
): Promise<void> {
  const files = resultFiles(output, format, rows);
  checkOutputs(files, []);
  checkUnnamedFiles(files, output);
  const contentOf = (file: string): Iterable<string> =>
    format === 'kaldi' ? kaldiFile(rows, basename(file)) : formatResult(rows, format, tableFolder(file));
  await writeTogether(
    files.map((file) => [file, contentOf(file)]),
    signal,
  );
}
