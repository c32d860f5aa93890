// Blind relevance feedback: Tsai et al., eq. 7.

import { argminOfRow } from '../../numeric/argmin.js';
import { type Matrix, row } from '../../numeric/matrix.js';
import { dotRows, quantisedRange } from '../../numeric/quantised.js';
import { addScaled, scale } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { type Block, blocks, defineTask } from '../../runtime/task.js';
import { type UnitRows, unitRows } from './similarity.js';

const BAND = 128;
/** The sum stops at this weight, which is about the precision of the cosines. */
const LEAST_WEIGHT = 1e-5;

/**
 * Each vector becomes the sum of all vectors, weighted by θ to the power of their rank in cosine to it. It ranks first
 * itself.
 */
export async function rankFeedback(engine: Engine, arena: Arena, vectors: Matrix, theta: number): Promise<Matrix> {
  if (theta === 0) return vectors;
  const out = arena.matrix(vectors.rows, vectors.cols);
  await arena.scopeAsync((scratch) => {
    const units = unitRows(scratch, vectors);
    return engine.map(
      feedBand,
      blocks(vectors.rows, BAND).map((band) => ({ units, vectors, out, theta, band })),
    );
  });
  return out;
}

export const feedBand = defineTask<{ units: UnitRows; vectors: Matrix; out: Matrix; theta: number; band: Block }, void>(
  'feedBand',
  ({ scratch }, { units, vectors, out, theta, band: { from, to } }) => {
    const distances = dotRows(scratch, quantisedRange(units.left, from, to), units.right);
    scale(scratch, distances.data, -1);
    for (let i = from; i < to; i++) {
      const sum = row(out, i);
      const left = row(distances, i - from);
      for (let rank = 0, weight = 1; rank < vectors.rows && weight >= LEAST_WEIGHT; rank++, weight *= theta) {
        const next = rank === 0 ? i : argminOfRow(scratch, distances, i - from);
        addScaled(scratch, sum, row(vectors, next), weight);
        left[next] = Number.POSITIVE_INFINITY;
      }
    }
  },
);
