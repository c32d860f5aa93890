// Probabilistic LDA as in Mehrabani and Hansen, eq. 1–2:  x = μ + F·h + G·w + ε,  with h per speaker and w per clip
// standard normal, and ε normal with diagonal covariance Σ. Nothing of dims × dims is ever formed.
import { Matrix as Dense, EigenvalueDecomposition } from 'ml-matrix';
import { type Matrix, multiply, row, transposed } from '../../numeric/matrix.js';
import { subtractFromRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';

/** The arrays may live anywhere. */
export interface Plda {
  /** μ. */
  mean: Float32Array;
  /** Fᵀ and Gᵀ: a row of dims values for each direction. */
  between: Matrix;
  within: Matrix;
  /** The diagonal of Σ. */
  noise: Float32Array;
}

/**
 * What some vectors say of their hidden variables. F and G are rotated, which leaves the model as it is, so that every
 * posterior has a diagonal precision. Given n vectors of one speaker, h has precision 1 + n·speakerGain, and its mean
 * is the sum of their `speaker` rows over that. Given h, w has precision 1 + clipGain and mean `clip` − h · `overlap`.
 */
export interface Evidence {
  speaker: Dense;
  speakerGain: number[];
  clip: Dense;
  clipGain: number[];
  overlap: Dense;
}

export function toDense({ rows, cols, data }: Matrix): Dense {
  return Dense.from1DArray(rows, cols, data);
}

export function fromDense(arena: Arena, dense: Dense): Matrix {
  return arena.matrix(dense.rows, dense.columns, dense.to1DArray());
}

/** `centred` holds vectors less μ. */
export function weighEvidence(arena: Arena, { between, within, noise }: Plda, centred: Matrix): Evidence {
  return arena.scope((scratch) => {
    const own = ({ rows, cols, data }: Matrix): Matrix => scratch.matrix(rows, cols, data);
    const overNoise = (basis: Matrix): Matrix =>
      own({ ...basis, data: basis.data.map((value, at) => value / noise[at % noise.length]) });
    const [f, g] = [overNoise(between), overNoise(within)];
    const product = (a: Matrix, b: Matrix): Dense => toDense(multiply(scratch, a, transposed(b)));

    const clipAxes = diagonalise(product(own(within), g));
    const clipPrecision = clipAxes.gains.map((gain) => 1 + gain);
    const crossed = product(own(between), g).mmul(clipAxes.rotation);
    const overlap = crossed.clone().divRowVector(clipPrecision);
    const clip = product(centred, g).mmul(clipAxes.rotation).divRowVector(clipPrecision);
    // What G can explain is no evidence of the speaker.
    const speakerAxes = diagonalise(product(own(between), f).sub(overlap.mmul(crossed.transpose())));
    return {
      speaker: product(centred, f).sub(clip.mmul(crossed.transpose())).mmul(speakerAxes.rotation),
      speakerGain: speakerAxes.gains,
      clip,
      clipGain: clipAxes.gains,
      overlap: speakerAxes.rotation.transpose().mmul(overlap),
    };
  });
}

function diagonalise(symmetric: Dense): { gains: number[]; rotation: Dense } {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true });
  return { gains: realEigenvalues.map((value) => Math.max(value, 0)), rotation: eigenvectorMatrix };
}

export interface PldaScores {
  /** Each vector in the speaker subspace. */
  points: Matrix;
  /** Eq. 2 for every pair. */
  ratios: Matrix;
}

/** The ratio of vectors i and j is points[i] · points[j] + own[i] + own[j], so one matrix product gives them all. */
export function scorePairs(arena: Arena, plda: Plda, vectors: Matrix): PldaScores {
  return arena.scope((scratch) => {
    const centred = scratch.matrix(vectors.rows, vectors.cols, vectors.data);
    subtractFromRows(scratch, centred, scratch.matrix(1, vectors.cols, plda.mean).data);
    const { speaker, speakerGain } = weighEvidence(scratch, plda, centred);
    const points = fromDense(arena, speaker.clone().divRowVector(speakerGain.map((gain) => Math.sqrt(1 + 2 * gain))));
    const left = scratch.matrix(points.rows, points.cols + 2);
    const right = scratch.matrix(points.rows, points.cols + 2);
    for (let i = 0; i < points.rows; i++) {
      const own = speakerGain.reduce((sum, gain, k) => sum + ownTerm(speaker.get(i, k), gain), 0);
      row(left, i).set([...row(points, i), own, 1]);
      row(right, i).set([...row(points, i), 1, own]);
    }
    return { points, ratios: multiply(arena, left, transposed(right)) };
  });
}

function ownTerm(evidence: number, gain: number): number {
  const [alone, together] = [1 + gain, 1 + 2 * gain];
  return (evidence ** 2 * (1 / together - 1 / alone) + Math.log(alone) - Math.log(together) / 2) / 2;
}
