import { type Cholesky, solveForward } from '../numeric/cholesky.js';
import { type Matrix, row, rowRange } from '../numeric/matrix.js';
import { addToRow, normaliseRows } from '../numeric/vector.js';
import type { Runner } from '../runtime/runner.js';
import { blocks, defineTask } from '../runtime/task.js';

/** A point is `vector − share · mean`, whitened and brought to length 1. */
export interface Adaptation {
  mean: Matrix;
  share: number;
  whitening?: Cholesky;
}

const BLOCK = 8192;

export const adaptRows = defineTask<Adaptation & { vectors: Matrix; points: Matrix }, void>(
  'adaptRows',
  ({ scratch }, { vectors, points, mean, share, whitening }) => {
    for (let i = 0; i < points.rows; i++) {
      addToRow(scratch, points, i, vectors, i, 1, 0);
      addToRow(scratch, points, i, mean, 0, -share);
      if (whitening) solveForward(scratch, whitening, row(points, i));
    }
    normaliseRows(scratch, points);
  },
);

/** Writes the adapted `vectors` to `points`, which may be the same matrix. */
export async function adapt(engine: Runner, points: Matrix, vectors: Matrix, adaptation: Adaptation): Promise<void> {
  const jobs = blocks(points.rows, BLOCK).map(({ from, to }) => ({
    ...adaptation,
    vectors: rowRange(vectors, from, to),
    points: rowRange(points, from, to),
  }));
  await engine.map(adaptRows, jobs);
}
