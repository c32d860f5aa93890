// The Gaussians of one band.

import { type Cholesky, factorise, packTriangle } from '../../../numeric/cholesky.js';
import { createScorer, posteriorBlocks } from '../../../numeric/gmm.js';
import { trainGmm } from '../../../numeric/gmm-training.js';
import { type Matrix, row, selectRows } from '../../../numeric/matrix.js';
import { scatter } from '../../../numeric/scatter.js';
import { addScaled, meanRow, scale, subtractFromRows } from '../../../numeric/vector.js';
import type { Arena } from '../../../runtime/arena.js';
import type { Engine } from '../../../runtime/engine.js';
import type { BandFeatures } from '../features.js';
import type { Background } from '../ivector.js';

/** Each Gaussian's full covariance is drawn toward the pooled one as if by this many frames. */
const PRIOR_FRAMES = 30;
const RIDGE = 1e-4;

export interface TrainedBackground extends Background {
  /** Σ꜀ over the measured features. */
  covariances: Cholesky[];
}

export async function trainBackground(
  engine: Engine,
  arena: Arena,
  { aligned, measured }: BandFeatures,
  components: number,
  seed: number,
): Promise<TrainedBackground> {
  const gmm = await trainGmm(engine, aligned, { components, iterations: 12, seed });
  const members = Array.from({ length: components }, (): { frames: number[]; weights: number[] } => ({
    frames: [],
    weights: [],
  }));
  let frame = 0;
  posteriorBlocks(arena, createScorer(arena, gmm), aligned, ({ posteriors }) => {
    for (let i = 0; i < posteriors.rows; i++, frame++) {
      for (const [c, weight] of row(posteriors, i).entries()) {
        if (weight < 0.01) continue;
        members[c].frames.push(frame);
        members[c].weights.push(weight);
      }
    }
  });

  const size = measured.cols;
  const means = arena.matrix(components, size);
  const pooled = arena.matrix(size, size);
  const overall = meanRow(arena, measured);
  const scatters = members.map(({ frames, weights }, c) => {
    // One frame's worth of the overall mean keeps an unused Gaussian defined.
    const count = weights.reduce((sum, weight) => sum + weight, 1);
    const mean = row(means, c);
    addScaled(arena, mean, overall, 1 / count);
    const sum: Matrix = arena.scope((scratch) => {
      const own = selectRows(scratch, measured, frames);
      for (const [i, weight] of weights.entries()) addScaled(scratch, mean, row(own, i), weight / count);
      subtractFromRows(scratch, own, mean);
      for (const [i, weight] of weights.entries()) scale(scratch, row(own, i), Math.sqrt(weight));
      return scatter(arena, own);
    });
    addScaled(arena, pooled.data, sum.data, 1 / measured.rows);
    return { sum, count };
  });
  const covariances = scatters.map(({ sum, count }) => {
    addScaled(arena, sum.data, pooled.data, PRIOR_FRAMES / (count + PRIOR_FRAMES), 1 / (count + PRIOR_FRAMES));
    return factorise(arena, packTriangle(arena, sum), size, RIDGE);
  });
  return { gmm, means, covariances };
}
