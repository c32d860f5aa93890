import { resolve } from 'node:path';
import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { distinctRows } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';

/** The path of a result, or the rows that `cluster` returned. */
export type ResultTable = string | readonly ResultRow[];

export interface Assigned {
  /** The rows that have a speaker, with absolute paths. */
  rows: ResultRow[];
  /** How many have none. */
  unassigned: number;
  /** What errors call the table. */
  source: string;
}

export async function loadAssigned(table: ResultTable): Promise<Assigned> {
  const source = typeof table === 'string' ? table : 'the result';
  const listed =
    typeof table === 'string'
      ? (await import('../formats/read-results.js')).readResult(table)
      : table.map((row) => ({ ...row, path: isNumbered(row.path) ? row.path : resolve(row.path) }));
  const all = distinctRows(listed, source);
  const rows = all.filter(({ speaker }) => speaker);
  if (rows.length === 0) throw new VoicesortError(`${source} has no row with a speaker`);
  const odd = rows.find(({ confidence = 1 }) => confidence > 1);
  if (odd) throw new VoicesortError(`${source} gives ${odd.path} a confidence of ${odd.confidence}; the most is 1`);
  return { rows, unassigned: all.length - rows.length, source };
}
