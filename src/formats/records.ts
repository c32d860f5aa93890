// The cells of a CSV or TSV table, below its header.
import { type CsvError, type Options, parse } from 'csv-parse/sync';
import { messageOf, VoicesortError } from '../errors.js';
import type { TextFile } from '../files/files.js';

/** How far into a table its header may lie. */
export const HEADER_BYTES = 1 << 16;
export const QUOTING = 'put quotes around a cell that holds a quote, and double that quote';
const [LINE_FEED, RETURN] = [10, 13];

interface Records {
  length: number;
  at(index: number): string[];
  /** The line on which a record starts. It may parse again, so it is for errors. */
  lineOf(index: number): number;
}

/** Text without the quotes around it, if it has them. */
export function unquoted(text: string): string {
  return text.startsWith('"') && /^".*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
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
  const lines = lineRecords(bytes, delimiter, line);
  if (rowPerLine || !bytes.includes('"')) return lines;
  // Most programs leave the quotes in a TSV bare. Where every line is a whole row, no quote reaches past its cell.
  if (delimiter === '\t' && areWhole(lines, headings.length)) return lines;
  return quotedRecords({ ...file, bytes }, delimiter, line);
}

/** One record per line after the first, which is the file's `line`. Each is split when it is asked for. */
function lineRecords(bytes: Buffer, delimiter: string, line: number): Records {
  const starts: number[] = [];
  for (let at = 0, end = bytes.length; at < end; at++) {
    const byte = bytes[at];
    if (byte === LINE_FEED || (byte === RETURN && bytes[at + 1] !== LINE_FEED)) starts.push(at + 1);
  }
  const cellOf = (text: string): string => unquoted(text.trim());
  return {
    length: starts.length,
    at: (index) =>
      bytes
        .toString('utf8', starts[index], starts[index + 1])
        .split(delimiter)
        .map(cellOf),
    lineOf: (index) => line + 1 + index,
  };
}

function areWhole(records: Records, width: number): boolean {
  for (let index = 0; index < records.length; index++) {
    const cells = records.at(index);
    if (cells.length !== width && cells.some(Boolean)) return false;
  }
  return true;
}

function quotedRecords({ name, bytes }: TextFile, delimiter: string, line: number): Records {
  const read = (options: Options): string[][] =>
    parse(bytes, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      ...options,
    });
  const lineOf = (index: number): number =>
    read({ to: index + 1 }).reduce((sum, cells) => sum + cells.join().split(/\r\n|\r|\n/).length, line);
  try {
    const records = read({ from: 2 });
    return { length: records.length, at: (index) => records[index], lineOf };
  } catch (error) {
    const done = Number((error as CsvError).records);
    const [fault] = messageOf(error).split(':');
    throw new VoicesortError(`${name}: ${fault} in the row on line ${done ? lineOf(done - 1) : line}; ${QUOTING}`);
  }
}
