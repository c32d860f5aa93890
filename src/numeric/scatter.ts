import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { symmetricEigen } from './eigen.js';
import { type Matrix, multiplyInto, row, rowRange, transposed } from './matrix.js';
import { scale } from './vector.js';

/** aᵀb for two tall matrices, in blocks that stay in the cache. */
export function scatter(arena: Arena, a: Matrix, b = a): Matrix {
  const out = arena.matrix(a.cols, b.cols);
  for (const { from, to } of blocks(a.rows, 256)) {
    multiplyInto(arena, out, transposed(rowRange(a, from, to)), rowRange(b, from, to), true);
  }
  return out;
}

/** The leading eigenvectors of a symmetric matrix as rows, each times `weight` of its eigenvalue. */
export function weightedAxes(
  arena: Arena,
  matrix: Matrix,
  weight: (value: number) => number,
  count = matrix.rows,
): Matrix {
  const { values, vectors } = symmetricEigen(arena, matrix, count);
  for (let i = 0; i < count; i++) scale(arena, row(vectors, i), weight(Math.max(0, values[i])));
  return vectors;
}
