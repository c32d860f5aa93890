// Who speaks in each step, given the speakers' mean embeddings: forward–backward on a hidden Markov model with one
// state per speaker, as in VBx (Landini et al., 2022). Unlike there, a change is likelier after a pause, and a speaker's
// mean is a point estimate.
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { dotRows, packRows } from '../numeric/quantised.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';

export interface Model {
  /** Speakers × dimensions. */
  means: Matrix;
  /** The share of the steps that each speaker has. */
  shares: Float64Array;
  /** The log-likelihood is this times half the squared distance to a mean, negated. */
  sharpness: number;
  /** Per step, the probability that its speaker is drawn anew. */
  changes: Float64Array;
}

/** One entry per step. */
export interface Alignment {
  labels: Int32Array;
  posteriors: Float32Array;
}

/** Longer runs are aligned piece by piece, so that memory does not grow with steps × speakers. */
const PIECE = 2048;
/** No one window rules a speaker out. */
const LEAST = 1e-6;
const NEGLIGIBLE = Math.log(LEAST / 100);

/** Turns steps × speakers likelihoods into posteriors, in place. */
export function forwardBackward({ rows, cols, data }: Matrix, shares: Float64Array, changes: Float64Array): void {
  const forward = new Float64Array(rows * cols);
  for (let t = 0, at = 0; t < rows; t++, at += cols) {
    const change = t === 0 ? 1 : changes[t];
    let sum = 0;
    for (let s = 0; s < cols; s++) {
      const stay = t === 0 ? 0 : (1 - change) * forward[at - cols + s];
      forward[at + s] = (stay + change * shares[s]) * data[at + s];
      sum += forward[at + s];
    }
    for (let s = 0; s < cols; s++) forward[at + s] /= sum;
  }
  const backward = new Float64Array(cols).fill(1);
  for (let t = rows - 1, at = t * cols; t >= 0; t--, at -= cols) {
    let [sum, anew] = [0, 0];
    for (let s = 0; s < cols; s++) sum += forward[at + s] * backward[s];
    for (let s = 0; s < cols; s++) {
      const posterior = (forward[at + s] * backward[s]) / sum;
      backward[s] *= data[at + s];
      anew += shares[s] * backward[s];
      data[at + s] = posterior;
    }
    for (let s = 0; s < cols; s++) backward[s] = ((1 - changes[t]) * backward[s]) / anew + changes[t];
  }
}

export function align(arena: Arena, embeddings: Matrix, { means, shares, sharpness, changes }: Model): Alignment {
  const labels = new Int32Array(embeddings.rows);
  const posteriors = new Float32Array(embeddings.rows);
  const halves = shares.map((_, s) => dotOfRows(arena, means, s, means, s) / 2);
  const packed = packRows(arena, means);
  for (const { from, to } of blocks(embeddings.rows, PIECE)) {
    arena.scope((scratch) => {
      const scores = dotRows(scratch, rowRange(embeddings, from, to), packed);
      const { cols, data } = scores;
      for (let at = 0; at < data.length; at += cols) {
        let best = -Infinity;
        for (let s = 0; s < cols; s++) best = Math.max(best, data[at + s] - halves[s]);
        for (let s = 0; s < cols; s++) {
          const log = sharpness * (data[at + s] - halves[s] - best);
          data[at + s] = log < NEGLIGIBLE ? LEAST : LEAST + Math.exp(log);
        }
      }
      forwardBackward(scores, shares, changes.subarray(from));
      for (let t = from, at = 0; t < to; t++, at += cols) {
        for (let s = 1; s < cols; s++) if (data[at + s] > data[at + labels[t]]) labels[t] = s;
        posteriors[t] = data[at + labels[t]];
      }
    });
  }
  return { labels, posteriors };
}
