// Tables other than results, in a file or as text to print.
import { isOpenStream, printedFolder, tableFolder } from '../files/files.js';
import { pathWriter } from '../files/paths.js';
import { type Columns, csvOf, jsonLinesOf } from '../formats/columns.js';
import { writeAtomically } from './output.js';
import { formatOf } from './write-results.js';

export const TABLE_FORMATS = ['csv', 'tsv', 'jsonl'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export interface TableOptions {
  /** Also writes the rows to this file. */
  output?: string;
  /** By default what the output's extension says, or else `csv`. */
  format?: TableFormat;
}

/** The columns of some rows. `written` gives a path as the table should hold it. */
export type Layout<Row> = (rows: readonly Row[], written: (path: string) => string) => Columns<Row>;

export function formatTable<Row>(
  layout: Layout<Row>,
  rows: readonly Row[],
  format = 'csv',
  folder = printedFolder(),
): Iterable<string> {
  const columns = layout(rows, pathWriter(folder));
  return format === 'jsonl' ? jsonLinesOf(columns, rows, null) : csvOf(columns, rows, format === 'tsv' ? '\t' : ',');
}

export async function writeTable<Row>(
  layout: Layout<Row>,
  rows: readonly Row[],
  { output, format, signal }: TableOptions & { signal?: AbortSignal },
): Promise<void> {
  if (!output) return;
  const folder = isOpenStream(output) ? printedFolder() : tableFolder(output);
  await writeAtomically(output, formatTable(layout, rows, format ?? formatOf(output), folder), signal);
}
