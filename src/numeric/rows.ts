// For matrices of many short rows, where making a view of each row would cost more than the work on it.
import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** Row i of `out` becomes row rows[i] of `source`. Within one matrix, rows may only move up. */
export function gatherRows(arena: Arena, out: Matrix, source: Matrix, rows: ArrayLike<number>): void {
  const [from, to, bytes] = [pointer(source.data), pointer(out.data), 4 * source.cols];
  for (let i = 0; i < rows.length; i++) arena.kernels.copy_f32(from + rows[i] * bytes, source.cols, to + i * bytes);
}

/** Takes the mean row off every row. Rows that are all the same become exactly 0. */
export function centreRows(arena: Arena, { rows, cols, data }: Matrix): void {
  arena.scope((scratch) => scratch.kernels.centre_f32(pointer(data), rows, cols, pointer(scratch.f32(cols))));
}
