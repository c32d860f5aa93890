import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { VoicesortError } from '../errors.js';
import { lineError, type OnOddLine, type TextFile } from '../files/files.js';
import { hasMediaExtension } from '../files/media.js';
import { type Listed, pathReader } from '../files/paths.js';
import { unguardCell } from './csv.js';
import { type Column, type Layout, layoutOf } from './headings.js';
import { isJsonLines, readJsonLines } from './json-lines.js';
import { HEADER_BYTES, parseRecords, QUOTING } from './records.js';
import { Row, Sheet } from './row.js';

export interface Header {
  headings: string[];
  layout: Layout;
  delimiter: string;
  /** Counts from 1. */
  line: number;
}

/** How far down a header is looked for, below titles and notes. */
const HEADER_LINES = 30;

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

/**
 * Converts the rows of a CSV, TSV or JSON Lines table that has a path and the `required` columns. In the formats that
 * programs write a line at a time, a row that cannot be read goes to `onOdd`. Elsewhere it casts doubt on the others.
 */
export function readTable<T>(file: TextFile, required: Column[], convert: (row: Row) => T, onOdd?: OnOddLine<T>): T[] {
  if (isJsonLines(file)) return readJsonLines(file, required, convert, onOdd);
  const header = findHeader(file);
  if (!header) {
    const example = ['path', ...required].join(',');
    throw new VoicesortError(`${file.name} has no header with a "path" column; start it with the line: ${example}`);
  }
  const { headings, layout, delimiter } = header;
  // Common Voice leaves the quotes in its sentences bare.
  const commonVoice = delimiter === '\t' && headings[layout.speaker ?? -1] === 'client_id';
  const records = parseRecords(file, header, commonVoice);
  const paths = { length: records.length, at: (index: number) => records.at(index)[layout.path ?? 0] };
  const locate = commonVoice ? commonVoiceReader(file.folder, paths) : pathReader(file.folder, paths);
  let sheet: Sheet;
  try {
    sheet = new Sheet(headings.map(unguardCell), { required, locate, decimalComma: delimiter === ';' });
  } catch (error) {
    throw lineError(file, header.line, error);
  }
  const items: T[] = [];
  for (let index = 0; index < records.length; index++) {
    const cells = records.at(index);
    // Tables that were joined end to end repeat their header.
    if (cells.every((cell, at) => cell === '' || cell === headings[at])) continue;
    try {
      checkCells(cells, header);
      items.push(convert(new Row(sheet, cells.map(unguardCell))));
    } catch (error) {
      if (!commonVoice || !onOdd) throw lineError(file, records.lineOf(index), error);
      items.push(onOdd(records.lineOf(index), error));
    }
  }
  return items;
}

function checkCells(cells: string[], { headings, delimiter }: Header): void {
  if (cells.length > headings.length && cells.slice(headings.length).some(Boolean)) {
    throw new Error(`the row has more cells than the header; put quotes around text that holds "${delimiter}"`);
  }
  if (delimiter === '\t' && cells.some((cell) => cell.includes('\t') && /[\r\n].*\t/s.test(cell))) {
    throw new Error(`a quote here takes in the rows below it; ${QUOTING}`);
  }
}

/** Scripted speech lies in `clips/` and spontaneous speech in `audios/`. Early releases list names with no extension. */
function commonVoiceReader(folder: string, paths: Listed): (written: string) => string {
  const home = ['clips', 'audios'].map((name) => join(folder, name)).find(existsSync);
  const locate = home ? pathReader(home, paths, folder) : pathReader(folder, paths);
  return (written) => locate(extname(written) || existsSync(locate(written)) ? written : `${written}.mp3`);
}
