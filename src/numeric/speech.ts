import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** The index of the first largest value from `from` up to `to`. */
export function argmax(arena: Arena, x: Float32Array, from = 0, to = x.length): number {
  return from + arena.kernels.argmax_f32(pointer(x) + 4 * from, to - from);
}

/** Entry `i` is the number of values above `top − (i + 1)·step`. No value is above `top`. */
export function countAbove(arena: Arena, x: Float32Array, top: number, step: number, steps: number): Int32Array {
  const counts = arena.i32(steps);
  arena.kernels.count_above_f32(pointer(x), x.length, top, step, pointer(counts), steps);
  return counts;
}

/** The indices within `margin` of a value that reaches `threshold`, and the mean of those values. */
export function selectAbove(
  arena: Arena,
  x: Float32Array,
  threshold: number,
  margin: number,
): { indices: Int32Array; mean: number } {
  const indices = arena.i32(x.length);
  const mean = arena.f32(1);
  const count = arena.kernels.select_above_f32(
    pointer(x),
    x.length,
    threshold,
    margin,
    pointer(indices),
    pointer(mean),
  );
  return { indices: indices.subarray(0, count), mean: mean[0] };
}

/**
 * Bands × spectra: the power of four columns at a time from `first` on, each relative to its mean over the spectra.
 * Bands that stay below `floor` are left out.
 */
export function whitenBands(arena: Arena, spectra: Matrix, first: number, bands: number, floor: number): Matrix {
  const { rows, cols } = spectra;
  const data = arena.f32(bands * rows);
  const count = arena.kernels.whiten_bands_f32(
    pointer(spectra.data) + 4 * first,
    4 * cols,
    rows,
    bands,
    floor,
    pointer(data),
  );
  return { rows: count, cols: rows, data: data.subarray(0, count * rows) };
}

/** The variance that neither a value per row nor a value per column explains. */
export function residualVariance(arena: Arena, { rows, cols, data }: Matrix): number {
  return rows < 2 || cols < 2
    ? 0
    : arena.kernels.interaction_f32(pointer(data), rows, cols) / ((rows - 1) * (cols - 1));
}
