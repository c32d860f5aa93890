// The rows and columns of the vectors, as the back end takes them.
import { type Matrix, row } from '../numeric/matrix.js';
import { copy } from '../numeric/signal.js';
import { normaliseRows } from '../numeric/vector.js';
import { mix } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Block } from '../runtime/task.js';

const MOST_ROWS = 2 ** 24;

/** Shuffles rows by a hash of their values, so that neither the order nor the names of clips can decide a tie. */
export function inOwnOrder({ cols, data }: Matrix, rows: Int32Array): Int32Array {
  const bits = new Int32Array(data.buffer, data.byteOffset, data.length);
  const keys = new Float64Array(rows.length);
  for (let place = 0; place < rows.length; place++) {
    let hash = 0;
    for (let at = rows[place] * cols, end = at + Math.min(cols, 32); at < end; at++)
      hash = (Math.imul(hash, 31) + bits[at]) | 0;
    keys[place] = (mix(hash) >>> 3) * MOST_ROWS + place;
  }
  keys.sort();
  return rows.map((_, i) => rows[keys[i] % MOST_ROWS]);
}

export const paddedWidth = ({ from, to }: Block): number => 8 * Math.ceil((to - from) / 8);

export function unitRows(arena: Arena, vectors: Matrix, rows: Int32Array, view: Block): Matrix {
  const out = arena.matrix(rows.length, paddedWidth(view));
  for (let i = 0; i < rows.length; i++) copy(arena, row(vectors, rows[i]).subarray(view.from, view.to), row(out, i));
  normaliseRows(arena, out);
  return out;
}
