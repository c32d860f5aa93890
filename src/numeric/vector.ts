import { type Arena, type Matrix, pointer } from '../runtime/arena.js';

export function dot(arena: Arena, x: Float32Array, y: Float32Array): number {
  return arena.kernels.dot_f32(pointer(x), pointer(y), x.length);
}

/** y = a·x + b·y. */
export function addScaled(arena: Arena, y: Float32Array, x: Float32Array, a = 1, b = 1): void {
  arena.kernels.axpby_f32(a, pointer(x), b, pointer(y), y.length);
}

/** Row i of `a` · row j of `b`, without the cost of making views. */
export function dotOfRows(arena: Arena, a: Matrix, i: number, b: Matrix, j: number): number {
  return arena.kernels.dot_f32(pointer(a.data) + 4 * i * a.cols, pointer(b.data) + 4 * j * b.cols, a.cols);
}

/** Row i of `y` = a · row j of `x` + b · itself. */
export function addToRow(arena: Arena, y: Matrix, i: number, x: Matrix, j: number, a = 1, b = 1): void {
  const cols = Math.min(x.cols, y.cols);
  arena.kernels.axpby_f32(a, pointer(x.data) + 4 * j * x.cols, b, pointer(y.data) + 4 * i * y.cols, cols);
}

export function scale(arena: Arena, x: Float32Array, factor: number): void {
  addScaled(arena, x, x, factor, 0);
}

/** Zeroes an array whose length is a multiple of 4. */
export function clear(arena: Arena, x: Float32Array): void {
  arena.kernels.zero_u8(pointer(x), x.byteLength);
}

/** Scales every row to length 1, in place. Rows of zeros stay. */
export function normaliseRows(arena: Arena, matrix: Matrix): void {
  for (let i = 0; i < matrix.rows; i++) {
    const length = Math.sqrt(dotOfRows(arena, matrix, i, matrix, i));
    if (length > 0) addToRow(arena, matrix, i, matrix, i, 1 / length, 0);
  }
}

/** The mean row, summed in float64. */
export function meanRow(arena: Arena, { rows, cols, data }: Matrix): Float32Array {
  const sums = new Float64Array(cols);
  for (let i = 0, at = 0; i < rows; i++) for (let j = 0; j < cols; j++) sums[j] += data[at++];
  const mean = arena.f32(cols);
  mean.set(sums.map((sum) => sum / Math.max(rows, 1)));
  return mean;
}

export function subtractFromRows(arena: Arena, matrix: Matrix, x: Float32Array): void {
  const only = { rows: 1, cols: matrix.cols, data: x };
  for (let i = 0; i < matrix.rows; i++) addToRow(arena, matrix, i, only, 0, -1);
}
