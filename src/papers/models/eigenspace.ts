// Principal components of a set of vectors: Tsai et al., eq. 3–4.

import { symmetricEigen } from '../../numeric/eigen.js';
import { type Matrix, row } from '../../numeric/matrix.js';
import { lowerGram, rowProducts } from '../../numeric/products.js';
import { scale } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { blocks, defineTask } from '../../runtime/task.js';

export interface Eigenspace {
  /** Vectors × axes. There are as many axes as vectors or dimensions, whichever is fewer. */
  coordinates: Matrix;
  /** Of the coordinates along each axis, falling. */
  variances: Float64Array;
}

/**
 * The rows of `centred` have mean 0. With fewer rows than columns, the small Gram matrix stands in for the covariance.
 */
export async function eigenspace(engine: Engine, arena: Arena, centred: Matrix): Promise<Eigenspace> {
  const few = centred.rows <= centred.cols;
  return arena.scopeAsync(async (scratch) => {
    const matrix = await scratch.scopeAsync((inner) =>
      lowerGram(engine, scratch, few ? centred : transpose(inner, centred)),
    );
    // On a worker, so that a long decomposition can be aborted.
    const values = (await engine.run(diagonalise, matrix)).map((value) => Math.max(value, 0));
    const variances = values.map((value) => value / centred.rows);
    if (!few) return { variances, coordinates: await rowProducts(engine, arena, centred, matrix) };
    for (const [axis, value] of values.entries()) scale(scratch, row(matrix, axis), Math.sqrt(value));
    return { variances, coordinates: transpose(arena, matrix) };
  });
}

/** Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues. */
export const diagonalise = defineTask<Matrix, Float64Array>('diagonalise', ({ scratch }, matrix) => {
  const { values, vectors } = symmetricEigen(scratch, matrix);
  matrix.data.set(vectors.data);
  return values;
});

function transpose(arena: Arena, { rows, cols, data }: Matrix): Matrix {
  const out = arena.f32(rows * cols);
  for (const { from, to } of blocks(rows, 16)) {
    for (let j = 0; j < cols; j++) for (let i = from; i < to; i++) out[j * rows + i] = data[i * cols + j];
  }
  return { rows: cols, cols: rows, data: out };
}
