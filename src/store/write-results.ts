import { basename, extname } from 'node:path';
import type { Clip, ResultRow } from '../clip.js';
import { isOpenStream, printedFolder, tableFolder } from '../files/files.js';
import { pathWriter } from '../files/paths.js';
import { type Columns, csvOf, furtherColumns, jsonLinesOf, partColumns } from '../formats/columns.js';
import { kaldiFiles } from '../formats/kaldi-output.js';
import { formatRttm } from '../formats/rttm.js';
import { checkUnnamedFiles, kaldiOutputs } from './kaldi-folder.js';
import { checkOutputs, writeTogether } from './output.js';

export const FORMATS = ['csv', 'tsv', 'jsonl', 'kaldi', 'rttm'] as const;
export type Format = (typeof FORMATS)[number];

/** The format that an output's name asks for. */
export function formatOf(output = ''): Format {
  if (basename(output) === 'utt2spk') return 'kaldi';
  if (/\.(nd)?json$/i.test(output)) return 'jsonl';
  return FORMATS.find((format) => extname(output).toLowerCase() === `.${format}`) ?? 'csv';
}

/** A result as text in pieces, with paths relative to `folder`, or absolute for `null`. For `kaldi` that is `utt2spk`. */
export function formatResult(
  rows: readonly ResultRow[],
  format: Format = 'csv',
  folder = printedFolder(),
): Iterable<string> {
  if (format === 'kaldi') return kaldiFiles(rows, true)('utt2spk');
  if (format === 'rttm') return formatRttm(rows);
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
    ...furtherColumns(rows),
  };
  return format === 'jsonl' ? jsonLinesOf(columns, rows, null) : csvOf(columns, rows, format === 'tsv' ? '\t' : ',');
}

/** The files that a result fills. For `kaldi` the output is a folder, which this makes, or the `utt2spk` in one. */
export function resultFiles(output: string, format: Format, clips: readonly Clip[]): string[] {
  return format === 'kaldi' ? kaldiOutputs(output, clips) : [output];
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
  const kaldi = format === 'kaldi' ? kaldiFiles(rows, files.length === 2) : undefined;
  await writeTogether(
    files.map((file) => [
      file,
      kaldi?.(basename(file)) ?? formatResult(rows, format, isOpenStream(file) ? printedFolder() : tableFolder(file)),
    ]),
    signal,
  );
}
