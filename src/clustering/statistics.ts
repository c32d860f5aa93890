// What a collection says of itself.

import { type Cholesky, factorise, packTriangle } from '../numeric/cholesky.js';
import { type Matrix, row, rowRange } from '../numeric/matrix.js';
import { dotRows, packRows } from '../numeric/quantised.js';
import { scatter } from '../numeric/scatter.js';
import { addScaled, addToRow, dot, normaliseRows, scale } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { beatsChance } from './evidence.js';
import { sumsOf } from './groups.js';
import { sizesOf } from './members.js';
import { TUNING } from './tuning.js';

/** A group counts as this many clips at most, so that a talkative speaker does not stand for the whole collection. */
const FULL_VOICE = 8;
const PRIOR_CLIPS = 10;
/** Two unrelated vectors of most voice models have a cosine whose deviation is in this range. */
const USUAL_NOISE = [0.075, 0.115];
const NOISE_SAMPLE = 128;
const COPY = 0.98;
const COVARIANCE_SAMPLE = 8192;
/** The degrees of freedom at which the covariance is first used, and at which it gets half its weight. */
const LEAST_FREEDOM = 100;
const HALF_FREEDOM = 300;
const LEAST_CROWD = 20;
const MOST_WHITENED = 1024;

export interface Statistics {
  /** One row: the mean of the voices. */
  mean: Matrix;
  /** Its squared length, and the variance of the groups around it. */
  square: number;
  spread: number;
  /** How many voices there are, in effect: rare ones count less. */
  voices: number;
  /** The same without each group's first clip, if all the clips may be one voice. */
  repeated: number;
  /** The share of clips that are alone in their group. */
  lone: number;
  /** The share of groups that have few clips. */
  rare: number;
}

/** The number of equal shares that would be as concentrated as these. */
export function effectiveCount(shares: Int32Array): number {
  const sum = shares.reduce((total, share) => total + share, 0);
  return sum && sum ** 2 / shares.reduce((total, share) => total + share ** 2, 0);
}

/**
 * `labels` have no gaps. The mean of one voice's clips has a squared length of `leastOfOne` or more. From `sittings.least`
 * on, groups that may be one person's sittings count as fewer voices; `sittings.offset` is the channel's part.
 */
export function statisticsOf(
  arena: Arena,
  vectors: Matrix,
  labels: Int32Array,
  leastOfOne = 0,
  sittings?: { least: number; offset: number },
): Statistics {
  const sizes = sizesOf(labels);
  const weights = sizes.map((size) => Math.min(size, FULL_VOICE));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = arena.matrix(1, vectors.cols);
  for (let i = 0; i < labels.length; i++)
    addToRow(arena, mean, 0, vectors, i, weights[labels[i]] / sizes[labels[i]] / total);
  const square = dot(arena, mean.data, mean.data);
  const spread = typicalSimilarity(arena, vectors, labels, 1) - square;
  // One voice, once centred, falls into chance groups, or into a few sessions and many splinters. Both pass for many
  // voices, but leave a long mean.
  const mayBeOne = square > leastOfOne;
  const isChance =
    mayBeOne &&
    spread < (square > TUNING.oneVoice ? 1 : TUNING.distinct) * square &&
    !beatsChance(sizes, spread / (1 - square), vectors.cols);
  // One person's sittings are real groups, but differ less than people do.
  const people =
    sittings && square > sittings.least
      ? Math.min(1, Math.max(0, spread) / Math.max(1e-9, square - sittings.offset) / TUNING.sittings) ** 2
      : 1;
  const most = isChance
    ? 1
    : Math.max(1, people * effectiveCount(sizes) * Math.max(1, (TUNING.coherent / square) ** 2));
  return {
    mean,
    square,
    spread,
    voices: Math.min(most, effectiveCount(weights)),
    repeated: Math.min(most, effectiveCount(weights.map((weight) => weight - Number(mayBeOne)))),
    lone: sizes.filter((size) => size === 1).length / labels.length,
    rare: sizes.filter((size) => size < FULL_VOICE).length / sizes.length,
  };
}

/** The mean similarity of a clip to the others in its group, drawn toward the usual by `prior` clips. */
export function typicalSimilarity(arena: Arena, points: Matrix, labels: Int32Array, prior = PRIOR_CLIPS): number {
  const sizes = sizesOf(labels);
  let [sum, clips] = [prior * TUNING.typical, prior];
  arena.scope((scratch) => {
    const sums = sumsOf(scratch, points, labels, sizes.length);
    for (const [group, size] of sizes.entries()) {
      if (size < 2) continue;
      sum += (dot(scratch, row(sums, group), row(sums, group)) - size) / (size - 1);
      clips += size;
    }
  });
  return Math.max(0.01, sum / clips);
}

/**
 * The squared length that a shared channel adds to every vector. Such a channel makes one speaker's clips more alike
 * than the model has them elsewhere, and a talkative speaker does not. `cores` are the surest groups.
 */
export function offsetOf(arena: Arena, vectors: Matrix, cores: Int32Array, expected: number): number {
  const similarity = typicalSimilarity(arena, vectors, cores, 1);
  return Math.max(0, (similarity - expected) / (1 - expected));
}

/**
 * The share of the mean to take off. The mean of one voice is that voice, and stays. The mean of many is their channel,
 * and half of it goes at `half` voices. However few they are, the `offset` goes.
 */
export function centringOf({ square }: Statistics, voices: number, half: number, offset = 0): number {
  const byOffset = 1 - Math.sqrt(Math.max(TUNING.leastKept, 1 - offset / Math.max(square, 1e-9)));
  return Math.max(voices ** 3 / (voices ** 3 + half ** 3), byOffset);
}

/**
 * How much more alike by chance these points are than usual: above 1 when they span few dimensions. It is measured
 * on the steps from points to their nearest neighbours, which hold little of the voices. The rows are in random order.
 */
export function noiseOf(arena: Arena, points: Matrix): number {
  return arena.scope((scratch) => {
    const sample = rowRange(points, 0, Math.min(points.rows, NOISE_SAMPLE));
    const cosines = dotRows(scratch, sample, packRows(scratch, sample));
    const steps = scratch.matrix(sample.rows, sample.cols);
    let count = 0;
    for (let i = 1; i < sample.rows; i++) {
      // Looking back only, so that no step is taken twice.
      const earlier = row(cosines, i).subarray(0, i);
      const nearest = earlier.indexOf(
        earlier.reduce((best, cosine) => (cosine < COPY ? Math.max(best, cosine) : best), -2),
      );
      if (nearest < 0) continue;
      addToRow(scratch, steps, count, sample, i);
      addToRow(scratch, steps, count++, sample, nearest, -1);
    }
    if (count < 8) return 1;
    const taken = rowRange(steps, 0, count);
    normaliseRows(scratch, taken);
    const magnitudes = dotRows(scratch, taken, packRows(scratch, taken)).data.slice().map(Math.abs).sort();
    // The median leaves out the count's share of 1s on the diagonal, and 1.48 turns it into a deviation.
    const deviation = 1.48 * magnitudes[(count * (count - 1)) >> 1];
    const excess = deviation / Math.min(Math.max(deviation, USUAL_NOISE[0]), USUAL_NOISE[1]);
    return Math.max(0.1, excess) ** (count / (count + 10));
  });
}

/** The scatter of some rows, at a trace of `weight`. */
function scatterAt(arena: Arena, rows: Matrix, weight: number): Matrix {
  const sum = scatter(arena, rows);
  scale(arena, sum.data, weight / (dot(arena, rows.data, rows.data) + 1e-3));
  return sum;
}

/**
 * Damps the directions in which this collection's clips differ within a voice: its words, moods or noises. Among many
 * voices it also damps those that set whole crowds of them apart, such as sex, by which strangers would seem alike.
 */
export function whiteningOf(
  arena: Arena,
  vectors: Matrix,
  labels: Int32Array,
  { mean, voices, spread, square }: Statistics,
  reliability: number,
): Cholesky | undefined {
  const sizes = sizesOf(labels);
  const freedom = labels.length - sizes.length;
  if ((freedom < LEAST_FREEDOM && voices < LEAST_CROWD) || vectors.cols > MOST_WHITENED) return undefined;
  const covariance = arena.scope((scratch) => {
    const sums = sumsOf(scratch, vectors, labels, sizes.length);
    const residuals = scratch.matrix(Math.min(labels.length, COVARIANCE_SAMPLE), vectors.cols);
    for (let i = 0; i < residuals.rows; i++) {
      addToRow(scratch, residuals, i, vectors, i);
      addToRow(scratch, residuals, i, sums, labels[i], -1 / sizes[labels[i]]);
    }
    const centres = rowRange(sums, 0, Math.min(sums.rows, COVARIANCE_SAMPLE));
    for (let group = 0; group < centres.rows; group++) {
      const weight = Math.sqrt(Math.min(sizes[group], FULL_VOICE));
      addToRow(scratch, centres, group, mean, 0, -weight, weight / sizes[group]);
    }
    const within = freedom < LEAST_FREEDOM ? 0 : (TUNING.whitening * freedom) / (freedom + HALF_FREEDOM);
    const sum = scatterAt(scratch, residuals, within);
    // Loose groups, and those of short clips, are splinters as often as voices.
    const trust = Math.min(reliability, (spread + square) / TUNING.tight);
    const between =
      (TUNING.crowdWhitening * trust ** TUNING.crowdPower) / (1 + (TUNING.halfCrowd / Math.max(1, voices)) ** 2);
    addScaled(scratch, sum.data, scatterAt(scratch, centres, between).data);
    return packTriangle(arena, sum);
  });
  return factorise(arena, covariance, vectors.cols, 1);
}
