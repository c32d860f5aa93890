// Gaussian mixtures with diagonal covariances. A log-density is linear in [z, z²], so one matrix product scores a
// block of frames against every component. z is the frame standardised by the whole mixture's mean and deviation,
// which keeps the int16 product accurate whatever the frames' units.
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { accumulate, momentsInto, softmaxRows } from './gaussians.js';
import { type Matrix, rowRange } from './matrix.js';
import { dotRowsInto, type PackedRows, packRows } from './quantised.js';

/** `means` and `variances` are components × dims. The arrays may live anywhere. */
export interface Gmm {
  weights: Float32Array;
  means: Matrix;
  variances: Matrix;
}

/** A mixture laid out for scoring. Dims are padded to a multiple of 4 and components to one of 8. */
export interface GmmScorer {
  gmm: Gmm;
  /** z = (frame − centre) · scale. */
  centre: Float32Array;
  scale: Float32Array;
  /** Per component, the coefficients of [z, z²] and the constant term. */
  coefficients: PackedRows;
  bias: Float32Array;
}

/** Posterior-weighted totals per component, padded like the scorer: of 1, and of z or of [z, z²]. */
export interface GmmStatistics {
  counts: Float32Array;
  sums: Matrix;
}

/** A block's scores stay in the first-level cache. */
const BLOCK = 64;
/** Smaller posteriors are left out of statistics. */
const LEAST_POSTERIOR = 1e-3;
const NEVER = -1e30;

const roundUp = (count: number, step: number): number => step * Math.ceil(count / step);

export function createScorer(arena: Arena, gmm: Gmm): GmmScorer {
  const { weights, means, variances } = gmm;
  const { rows: components, cols: dims } = means;
  const width = roundUp(dims, 4);
  const centre = arena.f32(width);
  const scale = arena.f32(width);
  for (let d = 0; d < dims; d++) {
    let mean = 0;
    let variance = 0;
    for (let c = 0; c < components; c++) mean += weights[c] * means.data[c * dims + d];
    for (let c = 0, at = d; c < components; c++, at += dims) {
      variance += weights[c] * (variances.data[at] + (means.data[at] - mean) ** 2);
    }
    centre[d] = mean;
    scale[d] = 1 / Math.sqrt(variance);
  }
  const bias = arena.f32(roundUp(components, 8)).fill(NEVER);
  const coefficients = arena.scope((scratch) => {
    const plain = scratch.matrix(bias.length, 2 * width);
    for (let c = 0; c < components; c++) {
      let constant = Math.log(weights[c]);
      for (let d = 0; d < dims; d++) {
        const variance = variances.data[c * dims + d];
        const mean = (means.data[c * dims + d] - centre[d]) * scale[d];
        const precision = 1 / (variance * scale[d] ** 2);
        plain.data[c * plain.cols + d] = mean * precision;
        plain.data[c * plain.cols + width + d] = -precision / 2;
        constant -= (mean * mean * precision + Math.log(2 * Math.PI * variance)) / 2;
      }
      bias[c] = Math.max(constant, NEVER);
    }
    return packRows(arena, plain);
  });
  return { gmm, centre, scale, coefficients, bias };
}

/** A run of frames, scored. A frame's log-likelihood is peaks[i] + log(sums[i]). */
interface ScoredBlock {
  moments: Matrix;
  posteriors: Matrix;
  peaks: Float32Array;
  sums: Float32Array;
}

export function posteriorBlocks(
  arena: Arena,
  scorer: GmmScorer,
  frames: Matrix,
  visit: (block: ScoredBlock) => void,
): void {
  arena.scope((scratch) => {
    const allMoments = scratch.blankMatrix(BLOCK, 2 * scorer.scale.length);
    const allScores = scratch.blankMatrix(BLOCK, scorer.bias.length);
    const peaks = scratch.f32(BLOCK);
    const sums = scratch.f32(BLOCK);
    for (const { from, to } of blocks(frames.rows, BLOCK)) {
      const moments = rowRange(allMoments, 0, to - from);
      const posteriors = rowRange(allScores, 0, to - from);
      momentsInto(scratch, moments, rowRange(frames, from, to), scorer.centre, scorer.scale);
      dotRowsInto(scratch, posteriors, moments, scorer.coefficients);
      softmaxRows(scratch, posteriors, scorer.bias, peaks, sums);
      visit({ moments, posteriors, peaks, sums });
    }
  });
}

/** The mean over `frames` of log p(frame). */
export function meanLogLikelihood(arena: Arena, scorer: GmmScorer, frames: Matrix): number {
  let total = 0;
  posteriorBlocks(arena, scorer, frames, ({ posteriors, peaks, sums }) => {
    // Each sum is at most the number of components, so a block's product cannot overflow.
    let product = 1;
    for (let i = 0; i < posteriors.rows; i++) {
      total += peaks[i];
      product *= sums[i];
    }
    total += Math.log(product);
  });
  return total / frames.rows;
}

/** First-order statistics are enough to adapt means; training needs the second order. */
export function emptyStatistics(arena: Arena, { bias, scale }: GmmScorer, order: 1 | 2): GmmStatistics {
  return { counts: arena.f32(bias.length), sums: arena.matrix(bias.length, order * scale.length) };
}

export function addFrames(arena: Arena, { counts, sums }: GmmStatistics, scorer: GmmScorer, frames: Matrix): void {
  posteriorBlocks(arena, scorer, frames, ({ moments, posteriors }) => {
    accumulate(arena, counts, sums, posteriors, moments, LEAST_POSTERIOR);
  });
}

/**
 * MAP adaptation of the means (Reynolds, Quatieri and Dunn, 2000). Returns the supervector: how far each mean moves,
 * in units of its component's standard deviation (components × dims, row by row).
 */
export function adaptMeans(scorer: GmmScorer, { counts, sums }: GmmStatistics, relevance: number): Float32Array {
  const { gmm, centre, scale } = scorer;
  const { rows: components, cols: dims, data: means } = gmm.means;
  const variances = gmm.variances.data;
  const offsets = new Float32Array(components * dims);
  for (let c = 0, at = 0; c < components; c++) {
    for (let d = 0; d < dims; d++, at++) {
      const deviations = sums.data[c * sums.cols + d] / scale[d] + counts[c] * (centre[d] - means[at]);
      offsets[at] = deviations / ((counts[c] + relevance) * Math.sqrt(variances[at]));
    }
  }
  return offsets;
}

/** The mixture that a supervector from `adaptMeans` stands for. */
export function adaptedGmm(gmm: Gmm, supervector: Float32Array): Gmm {
  const data = gmm.means.data.map((mean, at) => mean + supervector[at] * Math.sqrt(gmm.variances.data[at]));
  return { ...gmm, means: { ...gmm.means, data } };
}
