import { lines } from './chunks.js';

export type Cell = string | number | undefined;

/** What a spreadsheet would run, behind any number of the apostrophes that guard it. */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** Puts an apostrophe before text that a spreadsheet would take for a formula. */
export function guardCell(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unguardCell(text: string): string {
  return text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
}

/** A CSV table in pieces, for `writeAtomically`. No cell starts a formula, and `readTable` gives the same text back. */
export function* csvTable<T>(
  header: string[],
  items: readonly T[],
  cellsOf: (item: T) => Cell[],
  delimiter = ',',
): Generator<string> {
  yield `${header.map(formatCell).join(delimiter)}\n`;
  yield* lines(items, (item) => cellsOf(item).map(formatCell).join(delimiter));
}

function formatCell(cell: Cell = ''): string {
  if (typeof cell === 'number') return String(cell);
  const text = guardCell(cell);
  // Some locales split at semicolons and tabs too, and readers trim what is not quoted.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
