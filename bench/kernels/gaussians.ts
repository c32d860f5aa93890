import { pooledLogDeterminants, softmaxRows } from '#dist/numeric/gaussians.js';
import { addFrames, createScorer, emptyStatistics, type Gmm, meanLogLikelihood } from '#dist/numeric/gmm.js';
import { type Matrix, pack, row, transposed } from '#dist/numeric/matrix.js';
import type { Arena } from '#dist/runtime/arena.js';
import { plainDot } from './algebra.js';
import { type Case, noise } from './case.js';

const [FRAMES, COMPONENTS, DIMS] = [1024, 128, 24];
const PAIRS = 256;
const SCORING = FRAMES * COMPONENTS * (4 * DIMS + 5);

function randomGmm(arena: Arena): Gmm {
  const variances = arena.matrix(COMPONENTS, DIMS);
  variances.data.fill(1);
  return {
    weights: new Float32Array(COMPONENTS).fill(1 / COMPONENTS),
    means: noise(arena, COMPONENTS, DIMS, 1),
    variances,
  };
}

function plainSoftmax(x: Float32Array): number {
  let [peak, sum] = [Number.NEGATIVE_INFINITY, 0];
  for (let c = 0; c < x.length; c++) peak = Math.max(peak, x[c]);
  for (let c = 0; c < x.length; c++) {
    x[c] = Math.exp(x[c] - peak);
    sum += x[c];
  }
  for (let c = 0; c < x.length; c++) x[c] /= sum;
  return peak + Math.log(sum);
}

/** Returns the log-likelihood, and adds to the first-order `sums` if they are given. */
function plainScore({ means, variances }: Gmm, frames: Matrix, sums?: Float32Array): number {
  const precisions = variances.data.map((variance) => 1 / variance);
  const scores = new Float32Array(COMPONENTS);
  let total = 0;
  for (let i = 0; i < FRAMES; i++) {
    const frame = row(frames, i);
    for (let c = 0, at = 0; c < COMPONENTS; c++) {
      let distance = 0;
      for (let d = 0; d < DIMS; d++, at++)
        distance += (frame[d] - means.data[at]) * (frame[d] - means.data[at]) * precisions[at];
      scores[c] = -distance / 2;
    }
    total += plainSoftmax(scores);
    for (let c = 0; sums && c < COMPONENTS; c++) {
      if (scores[c] > 1e-3) for (let d = 0; d < DIMS; d++) sums[c * DIMS + d] += scores[c] * frame[d];
    }
  }
  return total;
}

/** Replaces a lower triangle, stored row by row, by its Cholesky factor. */
export function plainLogDeterminant(triangle: Float32Array, size: number): number {
  let product = 1;
  for (let i = 0, own = 0; i < size; own += ++i) {
    for (let j = 0, other = 0; j <= i; other += ++j) {
      const rest = triangle[own + j] - plainDot(triangle, own, triangle, other, j);
      triangle[own + j] = j < i ? rest / triangle[other + j] : Math.sqrt(rest);
    }
    product *= triangle[own + i];
  }
  return 2 * Math.log(product);
}

export const GAUSSIANS: Case[] = [
  {
    name: 'softmax',
    operations: 5 * FRAMES * COMPONENTS,
    items: [FRAMES, 'frames'],
    prepare(arena) {
      const scores = noise(arena, FRAMES, COMPONENTS);
      const [bias, peaks, sums] = [arena.f32(COMPONENTS), arena.f32(FRAMES), arena.f32(FRAMES)];
      const plain = (): void => {
        for (let i = 0; i < FRAMES; i++) peaks[i] = plainSoftmax(row(scores, i));
      };
      return { kernel: () => softmaxRows(arena, scores, bias, peaks, sums), plain };
    },
  },
  {
    name: 'gmm-likelihood',
    operations: SCORING,
    items: [FRAMES, 'frames'],
    prepare(arena) {
      const [gmm, frames] = [randomGmm(arena), noise(arena, FRAMES, DIMS)];
      const scorer = createScorer(arena, gmm);
      return { kernel: () => meanLogLikelihood(arena, scorer, frames), plain: () => plainScore(gmm, frames) };
    },
  },
  {
    name: 'gmm-statistics',
    operations: SCORING,
    items: [FRAMES, 'frames'],
    prepare(arena) {
      const [gmm, frames] = [randomGmm(arena), noise(arena, FRAMES, DIMS)];
      const scorer = createScorer(arena, gmm);
      const statistics = emptyStatistics(arena, scorer, 1);
      return {
        kernel: () => addFrames(arena, statistics, scorer, frames),
        plain: () => plainScore(gmm, frames, statistics.sums.data),
      };
    },
  },
  {
    name: 'glr-determinant',
    operations: (PAIRS * (DIMS + 1) ** 3) / 3,
    items: [PAIRS, 'pairs'],
    prepare(arena) {
      const size = DIMS + 1;
      const moments = noise(arena, PAIRS, (size * (size + 1)) / 2);
      for (let i = 0; i < PAIRS; i++) for (let k = 1; k <= size; k++) row(moments, i)[(k * (k + 1)) / 2 - 1] = 100;
      const [first, others] = [row(moments, 0), pack(arena, transposed(moments))];
      const pooled = new Float32Array(moments.cols);
      const plain = (): void => {
        for (let i = 0, at = 0; i < PAIRS; i++) {
          for (let k = 0; k < pooled.length; k++) pooled[k] = first[k] + moments.data[at++];
          plainLogDeterminant(pooled, size);
        }
      };
      return { kernel: () => pooledLogDeterminants(arena, first, others, size), plain };
    },
  },
];
