import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** From one index up to another. */
export type Range = [from: number, to: number];

/** For each row with one `lag` rows on: the sum of their absolute differences, as a share of the sum of both. */
export function rowChange(arena: Arena, { rows, cols, data }: Matrix, lag: number): Float32Array {
  const out = arena.f32(Math.max(0, rows - lag));
  arena.kernels.row_change_f32(pointer(data), rows, cols, lag, pointer(out));
  return out;
}

/** The runs of at least `least` values under `limit`. `least` is 1 or more. */
export function runsBelow(arena: Arena, x: Float32Array, limit: number, least: number): Range[] {
  const out = arena.i32(2 * Math.ceil(x.length / least));
  const length = arena.kernels.runs_below_f32(pointer(x), x.length, limit, least, pointer(out));
  return Array.from({ length }, (_, i) => [out[2 * i], out[2 * i + 1]]);
}

/** The runs of at least `least` rows in which a column stays within `ratio` of the largest value of a `stride`-th row. */
export function steadyColumns(
  arena: Arena,
  { rows, cols, data }: Matrix,
  { ratio, least, stride }: Record<'ratio' | 'least' | 'stride', number>,
): { range: Range; column: number }[] {
  const out = arena.i32(3 * Math.ceil(rows / least));
  const length = arena.kernels.steady_columns_f32(pointer(data), rows, cols, ratio, least, stride, pointer(out));
  return Array.from({ length }, (_, i) => ({ range: [out[3 * i], out[3 * i + 1]], column: out[3 * i + 2] }));
}

/**
 * Adds each frame's sum and sum of squares to a pair in `out`, and returns the number of frames that ended. Frames are
 * `step` samples long, and the first ends after `first`. Both may be fractions.
 */
export function addFrameSums(arena: Arena, out: Float32Array, x: Float32Array, first: number, step: number): number {
  return arena.kernels.frame_sums_f32(pointer(x), x.length, first, step, pointer(out));
}
