// The symmetric eigen-decomposition, in float64: Householder reduction, QR for the values, inverse iteration for the
// vectors. Only the reduction and its undoing cost n³.
import { Random } from '../random.js';
import { type Arena, pointer } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { type Matrix, row } from './matrix.js';

export interface Eigen {
  /** All of them, falling. */
  values: Float64Array;
  /** Row i is the unit eigenvector of values[i]. */
  vectors: Matrix;
}

/** A matrix of `size` rows, of which only the lower triangle is read. The data may live anywhere. */
export interface Symmetric {
  rows: number;
  data: Float32Array | Float64Array;
}

interface Tridiagonal {
  size: number;
  /** Values per row of `reflectors`; even. */
  stride: number;
  reflectors: Float64Array;
  diagonal: Float64Array;
  beside: Float64Array;
  /** The rounding error of an eigenvalue. */
  tiny: number;
}

/** In units of `tiny`. A shift just off the eigenvalue magnifies all the vectors of a repeated one alike. */
const SHIFT = 100;
/** In units of `tiny`. Vectors of closer eigenvalues than this are made orthogonal explicitly. */
const CLOSE = 1e8;
const INVERSE_ITERATIONS = 2;

/** Every eigenvalue, and the eigenvectors of the `count` largest. */
export function symmetricEigen(arena: Arena, matrix: Symmetric, count = matrix.rows): Eigen {
  const vectors = arena.matrix(count, matrix.rows);
  return arena.scope((scratch) => {
    const unit = largestValue(matrix) || 1;
    const form = tridiagonalise(scratch, matrix, unit);
    const values = eigenvalues(scratch, form);
    undoReduction(scratch, form, eigenvectors(scratch, form, values.subarray(0, count)), vectors);
    return { values: values.map((value) => value * unit), vectors };
  });
}

function largestValue({ rows, data }: Symmetric): number {
  let largest = 0;
  for (let i = 0; i < rows; i++) for (let j = 0; j <= i; j++) largest = Math.max(largest, Math.abs(data[i * rows + j]));
  if (!Number.isFinite(largest)) throw new RangeError('cannot decompose a matrix that holds NaN or infinity');
  return largest;
}

function tridiagonalise(arena: Arena, { rows: size, data }: Symmetric, unit: number): Tridiagonal {
  const stride = size + (size % 2);
  const reflectors = arena.f64((size + 1) * stride);
  for (let i = 0; i < size; i++) {
    const start = pointer(reflectors) + 8 * i * stride;
    reflectors.set(data.subarray(i * size, i * size + i + 1), i * stride);
    arena.kernels.axpby_f64(1 / unit, start, 0, start, i + 1);
  }
  const diagonal = arena.f64(size);
  const beside = arena.f64(size + 1);
  let [due, next] = [pointer(arena.f64(size)), pointer(arena.f64(size))];
  for (let k = size - 1; k >= 0; k--) {
    arena.kernels.tridiagonalise_f64_2x2(
      pointer(reflectors),
      8 * stride,
      k,
      due,
      next,
      pointer(diagonal),
      pointer(beside),
    );
    [due, next] = [next, due];
  }
  const norm = diagonal.reduce(
    (most, d, i) => Math.max(most, Math.abs(d) + Math.abs(beside[i]) + Math.abs(beside[i + 1])),
    1,
  );
  return { size, stride, reflectors, diagonal, beside, tiny: Number.EPSILON * norm };
}

function eigenvalues(arena: Arena, { size, diagonal, beside, tiny }: Tridiagonal): Float64Array {
  const values = arena.f64(size);
  const rest = arena.f64(size + 1);
  values.set(diagonal);
  rest.set(beside);
  for (let last = size - 1; last > 0; last--) arena.kernels.deflate_f64(pointer(values), pointer(rest), last, tiny);
  return values.toSorted().reverse();
}

/** Of the tridiagonal form: one row per value. */
function eigenvectors(
  arena: Arena,
  { size, stride, diagonal, beside, tiny }: Tridiagonal,
  values: Float64Array,
): Float64Array {
  const { axpby_f64, dot_f64, solve_f64 } = arena.kernels;
  const z = arena.f64(values.length * stride);
  const rowAt = (i: number): number => pointer(z) + 8 * i * stride;
  const factors = pointer(arena.f64(2 * size));
  const random = new Random(0);
  // Each vector starts from its own window of this noise.
  const noise = Float64Array.from({ length: 2 * size }, () => random.between(-1, 1));
  for (let i = 0, firstClose = 0; i < values.length; i++) {
    while (values[firstClose] - values[i] > CLOSE * tiny) firstClose++;
    const x = rowAt(i);
    z.set(noise.subarray(i, i + size), i * stride);
    for (let round = 0; round < INVERSE_ITERATIONS; round++) {
      solve_f64(pointer(diagonal), pointer(beside), size, values[i] + SHIFT * tiny, tiny, x, factors);
      for (let j = firstClose; j < i; j++) axpby_f64(-dot_f64(x, rowAt(j), size), rowAt(j), 1, x, size);
      axpby_f64(1 / Math.sqrt(dot_f64(x, x, size)), x, 0, x, size);
    }
  }
  return z;
}

/** Reflections do not magnify errors, so float32, at twice the speed, is enough for a float32 result. */
function undoReduction(arena: Arena, { size, stride, reflectors }: Tridiagonal, z: Float64Array, out: Matrix): void {
  const width = 4 * Math.ceil(size / 4);
  const rounded = arena.f32((size + 1) * width);
  for (let i = 1; i < size; i++) rounded.set(reflectors.subarray(i * stride, i * stride + i), i * width);
  const four = arena.f32(4 * width);
  for (const { from, to } of blocks(out.rows, 4)) {
    for (let i = from; i < to; i++) four.set(z.subarray(i * stride, i * stride + size), (i - from) * width);
    arena.kernels.reflect_f32_4x4(pointer(rounded), 4 * width, size, pointer(four));
    for (let i = from; i < to; i++) row(out, i).set(four.subarray((i - from) * width, (i - from) * width + size));
  }
}
