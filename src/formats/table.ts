import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { VoicesortError } from '../errors.js';
import { lineError, mapLines, type TextFile } from '../files/files.js';
import { hasMediaExtension } from '../files/media.js';
import { pathReader } from '../files/paths.js';
import { type Column, checkHeadings, type Layout, layoutOf, Row } from './columns.js';
import { unguardCell } from './csv.js';
import { HEADER_BYTES, parseRecords, QUOTING } from './records.js';

export interface Header {
  headings: string[];
  layout: Layout;
  delimiter: string;
  /** Counts from 1. */
  line: number;
}

/** How far down a header is looked for, below titles and notes. */
const HEADER_LINES = 30;

export function isJsonLines({ bytes }: TextFile): boolean {
  return /^\s*(\[\s*)?\{\s*"/m.test(bytes.toString('utf8', 0, 256));
}

/** The line and delimiter that give the most known headings, `path` among them. */
export function findHeader({ bytes }: TextFile): Header | undefined {
  const top = bytes.toString('utf8', 0, HEADER_BYTES).split(/\r\n|\r|\n/, HEADER_LINES);
  const known = (header?: Header): number => Object.keys(header?.layout ?? {}).length;
  let best: Header | undefined;
  for (const [index, text] of top.entries()) {
    for (const delimiter of ['\t', ',', ';', '|']) {
      const headings = splitHeadings(text, delimiter);
      const header = { headings, layout: layoutOf(headings), delimiter, line: index + 1 };
      if (header.layout.path !== undefined && known(header) > known(best)) best = header;
    }
    // The clips have begun: a file that is named "audio" further down is no header.
    if (hasMediaExtension(text.trim())) break;
  }
  return best;
}

function splitHeadings(line: string, delimiter: string): string[] {
  return parse(line, { delimiter, relax_quotes: true, trim: true, skip_records_with_error: true })[0] ?? [];
}

/** Converts the rows of a CSV, TSV or JSON Lines table that has a path and the `required` columns. */
export function readTable<T>(file: TextFile, required: Column[], convert: (row: Row) => T): T[] {
  if (isJsonLines(file)) return readJsonLines(file, required, convert);
  const header = findHeader(file);
  if (!header) {
    const example = ['path', ...required].join(',');
    throw new VoicesortError(`${file.name} has no header with a "path" column; start it with the line: ${example}`);
  }
  try {
    checkHeadings(header.headings, header.layout);
    checkRequired(header.headings, header.layout, required);
  } catch (error) {
    throw lineError(file, header.line, error);
  }
  return readDelimited(file, header, convert);
}

function checkRequired(headings: string[], layout: Layout, required: Column[]): void {
  const missing = ['path' as const, ...required].find((column) => layout[column] === undefined);
  if (missing) throw new Error(`there is no "${missing}" column, only: ${headings.join(', ')}`);
}

function readDelimited<T>(file: TextFile, header: Header, convert: (row: Row) => T): T[] {
  const { headings, layout, delimiter } = header;
  // Common Voice keeps its audio in clips/, and leaves the quotes in its sentences bare.
  const commonVoice = delimiter === '\t' && headings.includes('client_id');
  const clips = join(file.folder, 'clips');
  const locate = pathReader(commonVoice && existsSync(clips) ? clips : file.folder);
  const items: T[] = [];
  const { records, lineOf } = parseRecords(file, header, commonVoice);
  // Taken from the end, so that each record can be freed once it is converted.
  for (let index = 0, cells = records.reverse().pop(); cells; index++, cells = records.pop()) {
    // Tables that were joined end to end repeat their header.
    if (cells.every((cell, at) => cell === '' || cell === headings[at])) continue;
    try {
      if (cells.length > headings.length && cells.slice(headings.length).some(Boolean)) {
        throw new Error(`the row has more cells than the header; put quotes around text that holds "${delimiter}"`);
      }
      if (delimiter === '\t' && cells.some((cell) => cell.includes('\t') && /[\r\n].*\t/s.test(cell))) {
        throw new Error(`a quote here takes in the rows below it; ${QUOTING}`);
      }
      items.push(convert(new Row(layout, cells.map(unguardCell), locate, delimiter === ';')));
    } catch (error) {
      throw lineError(file, lineOf(index), error);
    }
  }
  return items;
}

function readJsonLines<T>(file: TextFile, required: Column[], convert: (row: Row) => T): T[] {
  const locate = pathReader(file.folder);
  const layouts = new Map<string, Layout>();
  return mapLines(file, (line) => {
    if (!/^\{.*\}$/s.test(line)) throw new Error('expected JSON Lines, with one whole {…} object on each line');
    const record: Record<string, unknown> = JSON.parse(line);
    const keys = Object.keys(record);
    let layout = layouts.get(keys.join());
    if (!layout) {
      layout = layoutOf(keys);
      checkHeadings(keys, layout);
      checkRequired(keys, layout, required);
      layouts.set(keys.join(), layout);
    }
    const cells = Object.values(record).map((value) => (typeof value === 'object' ? '' : String(value)));
    return convert(new Row(layout, cells, locate));
  });
}
