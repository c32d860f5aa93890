// The cells of a CSV or TSV table, below its header.
import { type CsvError, type Options, parse } from 'csv-parse/sync';
import { messageOf, VoicesortError } from '../errors.js';
import type { TextFile } from '../files/files.js';

/** How far into a table its header may lie. */
export const HEADER_BYTES = 1 << 16;
export const QUOTING = 'put quotes around a cell that holds a quote, and double that quote';

interface Records {
  records: string[][];
  /** The line on which a record starts. It parses again, so it is for errors. */
  lineOf(index: number): number;
}

/** Text without the quotes around it, if it has them. */
export function unquoted(text: string): string {
  return /^".*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/** `rowPerLine` says that no cell holds a tab or a line break. */
export function parseRecords(
  file: TextFile,
  header: { headings: string[]; delimiter: string; line: number },
  rowPerLine: boolean,
): Records {
  const { headings, delimiter, line } = header;
  // Parsing starts at the header, so that a title with a stray quote does no harm.
  const above = new RegExp(`^([^\\r\\n]*(\\r\\n|\\r|\\n)){${line - 1}}`).exec(
    file.bytes.toString('latin1', 0, HEADER_BYTES),
  );
  const bytes = file.bytes.subarray(above?.[0].length);
  const read = (options: Options): string[][] =>
    parse(bytes, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      ...options,
    });
  if (delimiter === '\t') {
    // Most programs leave the quotes in a TSV bare. Where every line is a whole row, no quote reaches past its cell.
    const records = read({ quote: false, from: 2 });
    if (rowPerLine || records.every((cells) => cells.length === headings.length || !cells.some(Boolean))) {
      for (const [index, cells] of records.entries()) records[index] = cells.map(unquoted);
      return { records, lineOf: (index) => line + 1 + index };
    }
  }
  const lineOf = (index: number): number =>
    read({ to: index + 1 }).reduce((sum, cells) => sum + cells.join().split(/\r\n|\r|\n/).length, line);
  try {
    return { records: read({ from: 2 }), lineOf };
  } catch (error) {
    const done = Number((error as CsvError).records);
    const [fault] = messageOf(error).split(':');
    throw new VoicesortError(`${file.name}: ${fault} in the row on line ${done ? lineOf(done - 1) : line}; ${QUOTING}`);
  }
}
