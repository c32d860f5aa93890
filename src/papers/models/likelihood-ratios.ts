// The two ways in which Tsai et al.'s baselines compare clips.

import { pooledLogDeterminants } from '../../numeric/gaussians.js';
import { adaptedGmm, createScorer, type Gmm, meanLogLikelihood } from '../../numeric/gmm.js';
import { type Matrix, multiply, type Packed, pack, packedRange, row, transposed } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { type Block, blocks, defineTask } from '../../runtime/task.js';
import type { ExtractorFactory } from '../../speech/scan/extractor.js';
import { type CepstralSettings, cepstralExtractor } from './clip-cepstra.js';

const BAND = 32;
/** Added to each variance, so that a short or constant clip still has a determinant. */
const RIDGE = 0.01;

/** Gives the lower triangle of Σ [1, x]·[1, x]ᵀ over a clip's frames: its count, sums and sums of products. */
export const momentExtractor: ExtractorFactory<CepstralSettings, Float32Array> = (arena, settings) =>
  cepstralExtractor(arena, settings, (scratch, frames) => {
    const { rows, cols } = frames;
    const products = multiply(scratch, transposed(frames), frames);
    const sums = multiply(scratch, scratch.matrix(1, rows, new Float32Array(rows).fill(1)), frames);
    const triangle = [rows];
    for (let i = 0; i < cols; i++) {
      products.data[i * cols + i] += RIDGE * rows;
      triangle.push(sums.data[i], ...row(products, i).subarray(0, i + 1));
    }
    return Float32Array.from(triangle);
  });

/**
 * −log of the generalised likelihood ratio for every pair of rows of `moments`: what is lost when one full-covariance
 * Gaussian has to explain both clips. Moments add up, and divided by their count they have the covariance's
 * determinant.
 */
export async function glrDistances(engine: Engine, arena: Arena, moments: Matrix, dims: number): Promise<Matrix> {
  const { rows } = moments;
  const out = arena.matrix(rows, rows);
  await arena.scopeAsync((scratch) => {
    const others = pack(scratch, transposed(moments));
    return engine.map(
      poolBand,
      blocks(rows, BAND)
        .reverse()
        .map((band) => ({ moments, others, dims, band, out })),
    );
  });
  // The diagonal holds each clip pooled with itself, which has the clip's own covariance.
  const counts = Float32Array.from({ length: rows }, (_, i) => row(moments, i)[0]);
  const own = counts.map((_, i) => out.data[i * rows + i]);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j <= i; j++) {
      const pooled = out.data[i * rows + j];
      out.data[i * rows + j] = (counts[i] * (pooled - own[i]) + counts[j] * (pooled - own[j])) / 2;
      out.data[j * rows + i] = out.data[i * rows + j];
    }
  }
  return out;
}

export const poolBand = defineTask<{ moments: Matrix; others: Packed; dims: number; band: Block; out: Matrix }, void>(
  'poolBand',
  ({ scratch }, { moments, others, dims, band, out }) => {
    for (let i = band.from; i < band.to; i++) {
      row(out, i).set(pooledLogDeterminants(scratch, row(moments, i), packedRange(others, 0, i + 1), dims + 1));
    }
  },
);

/** out[i][j] is the mean log-likelihood of clip i's frames under clip j's adapted model. */
export async function crossLikelihoods(
  engine: Engine,
  arena: Arena,
  clips: Matrix[],
  ubm: Gmm,
  supervectors: Matrix,
): Promise<Matrix> {
  const { rows } = supervectors;
  const out = arena.matrix(rows, rows);
  await engine.forEach(clips, async (_, j) => {
    const scores = await engine.run(scoreClips, { gmm: adaptedGmm(ubm, row(supervectors, j)), clips });
    for (const [i, score] of scores.entries()) out.data[i * rows + j] = score;
    engine.progress(j + 1, rows);
  });
  return out;
}

export const scoreClips = defineTask<{ gmm: Gmm; clips: Matrix[] }, number[]>(
  'scoreClips',
  ({ scratch }, { gmm, clips }) => {
    const scorer = createScorer(scratch, gmm);
    return clips.map((frames) => meanLogLikelihood(scratch, scorer, frames));
  },
);
