// Tables on their way out, as CSV or JSON Lines.
import type { Clip, ResultRow } from '../clip.js';
import { isPart } from '../files/identity.js';
import { carriedHeadings } from './carried.js';
import { lines } from './chunks.js';
import { type Cell, csvTable } from './csv.js';

/** A table's headings, each with the way to get its cell. */
export type Columns<T> = Record<string, (item: T) => unknown>;

/** `start`, `end`, `channel` and `id`, where any of the clips needs them. */
export function partColumns(clips: readonly Clip[]): Columns<Clip> {
  const parts: Columns<Clip> = {
    start: (clip) => clip.start,
    end: (clip) => clip.end,
    channel: (clip) => clip.channel,
  };
  return { ...(clips.some(isPart) && parts), ...(clips.some(({ id }) => id) && { id: (clip: Clip) => clip.id }) };
}

export const TURN_COLUMNS: Columns<Pick<ResultRow, 'overlap' | 'possibleChanges'>> = {
  overlap: (turn) => turn.overlap,
  possible_changes: (turn) => turn.possibleChanges?.join(' '),
};

/** What a result has after its fixed columns. */
export function furtherColumns(rows: readonly ResultRow[]): Columns<ResultRow> {
  return withCarried<ResultRow>(rows.some(({ overlap }) => overlap !== undefined) ? TURN_COLUMNS : {}, rows);
}

/** The `own` columns, and after them those that the items carry from their list. One whose name is taken gets `_2`. */
export function withCarried<T extends Pick<Clip, 'extra'>>(own: Columns<T>, items: readonly T[]): Columns<T> {
  const columns = new Map(Object.entries(own));
  for (const heading of carriedHeadings(items)) {
    // An object puts a key that is a number before all others.
    let free = /^\d+$/.test(heading) ? `column_${heading}` : heading;
    for (let number = 2; columns.has(free); number++) free = `${heading}_${number}`;
    columns.set(free, ({ extra = {} }) => (Object.hasOwn(extra, heading) ? extra[heading] : undefined));
  }
  return Object.fromEntries(columns);
}

export function csvOf<T>(columns: Columns<T>, items: readonly T[], delimiter?: string): Generator<string> {
  const getters = Object.values(columns);
  return csvTable(Object.keys(columns), items, (item) => getters.map((get) => cellOf(get(item))), delimiter);
}

export function cellOf(value: unknown): Cell {
  return typeof value === 'string' || typeof value === 'number' || value === undefined ? value : JSON.stringify(value);
}

/** Empty cells are written as `empty`, or left out if that is `undefined`. */
export function jsonLinesOf<T>(columns: Columns<T>, items: readonly T[], empty?: null): Generator<string> {
  const getters = Object.entries(columns);
  return lines(items, (item) =>
    JSON.stringify(Object.fromEntries(getters.map(([key, get]) => [key, get(item) ?? empty]))),
  );
}
