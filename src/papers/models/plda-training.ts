// EM for the model in plda.ts.
import { CholeskyDecomposition, Matrix as Dense, inverse } from 'ml-matrix';
import { type Matrix, multiply, rowRange, transposed } from '../../numeric/matrix.js';
import { meanRow, subtractFromRows } from '../../numeric/vector.js';
import type { Random } from '../../random.js';
import type { Arena } from '../../runtime/arena.js';
import { type Evidence, fromDense, type Plda, weighEvidence } from './plda.js';

export interface PldaSize {
  speakerDirections: number;
  withinDirections: number;
}

interface Posteriors {
  /** Of [h, w], a row for each vector. */
  means: Dense;
  /** The expected [h, w]ᵀ·[h, w], summed over the vectors. */
  moments: Dense;
  /** The expected hᵀ·h, averaged over the speakers. */
  speakerMoments: Dense;
}

/** The least noise, as a share of the mean variance. With fewer vectors than dimensions it could otherwise reach 0. */
const NOISE_FLOOR = 1e-3;

/** Holds labelled vectors, and improves models of them. */
export class PldaTrainer {
  private readonly mean: Float32Array;
  private readonly centred: Matrix;
  private readonly variances: Float64Array;
  private readonly floor: number;
  /** The rows of each speaker. */
  private readonly speakers: number[][];

  constructor(
    private readonly arena: Arena,
    vectors: Matrix,
    labels: ArrayLike<string | number>,
  ) {
    const { rows, cols, data } = vectors;
    this.mean = meanRow(arena, vectors);
    this.centred = arena.matrix(rows, cols, data);
    subtractFromRows(arena, this.centred, this.mean);
    this.variances = new Float64Array(cols);
    for (let at = 0; at < data.length; at++) this.variances[at % cols] += this.centred.data[at] ** 2 / rows;
    this.floor = (NOISE_FLOOR * this.variances.reduce((sum, variance) => sum + variance)) / cols || NOISE_FLOOR;
    const speakers = new Map<string | number, number[]>();
    for (let i = 0; i < rows; i++) if (!speakers.get(labels[i])?.push(i)) speakers.set(labels[i], [i]);
    this.speakers = [...speakers.values()];
  }

  /** F starts as random blends of the speakers' means, and G as random blends of the clips. */
  start({ speakerDirections, withinDirections }: PldaSize, random: Random): Plda {
    const { rows } = this.centred;
    const directions = speakerDirections + withinDirections;
    const blend = Dense.random(rows, directions, {
      random: () => random.normal() / Math.sqrt(rows * withinDirections),
    });
    for (const members of this.speakers) {
      for (let k = 0; k < speakerDirections; k++) {
        const weight = random.normal() / (members.length * Math.sqrt(this.speakers.length * speakerDirections));
        for (const i of members) blend.set(i, k, weight);
      }
    }
    return this.model(this.blend(blend), speakerDirections, this.variances);
  }

  /** One round of EM. */
  improve(plda: Plda): Plda {
    const { rows, cols } = this.centred;
    const { means, moments, speakerMoments } = this.posteriors(weighEvidence(this.arena, plda, this.centred));
    // With moments = L·Lᵀ, the least-squares bases are L⁻ᵀ·whitened.
    const lower = choleskyOf(moments);
    const weights = means.mmul(inverse(lower).transpose());
    const whitened = this.blend(weights);
    const noise = this.variances.slice();
    for (let at = 0; at < whitened.data.length; at++) noise[at % cols] -= whitened.data[at] ** 2 / rows;
    // The priors of h, and of w given h, are fitted too and folded into the bases. Without that, variation that starts
    // in the wrong one of F and G takes hundreds of rounds to cross over.
    const last = speakerMoments.rows - 1;
    const priors = Dense.eye(moments.rows).div(Math.sqrt(rows));
    priors.setSubMatrix(inverse(lower.subMatrix(0, last, 0, last)).mmul(choleskyOf(speakerMoments)), 0, 0);
    return this.model(this.blend(weights.mmul(priors)), plda.between.rows, noise);
  }

  /** Of all the vectors, with each speaker's sharing one h. */
  logLikelihood(plda: Plda): number {
    const { speaker, speakerGain, clip, clipGain } = weighEvidence(this.arena, plda, this.centred);
    let perVector = 0;
    for (const [d, noise] of plda.noise.entries())
      perVector += Math.log(2 * Math.PI * noise) + this.variances[d] / noise;
    for (const [k, square] of Dense.pow(clip, 2).mean('column').entries()) {
      perVector += Math.log(1 + clipGain[k]) - square * (1 + clipGain[k]);
    }
    let total = this.centred.rows * perVector;
    for (const members of this.speakers) {
      for (const [k, sum] of speaker.subMatrixRow(members).sum('column').entries()) {
        const precision = 1 + members.length * speakerGain[k];
        total += Math.log(precision) - sum ** 2 / precision;
      }
    }
    return -total / 2;
  }

  private posteriors({ speaker, speakerGain, clip, clipGain, overlap }: Evidence): Posteriors {
    const { rows, columns: directions } = speaker;
    const h = new Dense(rows, directions);
    const spread = speakerGain.map(() => 0);
    const speakerMoments = new Dense(directions, directions);
    for (const members of this.speakers) {
      const variances = speakerGain.map((gain) => 1 / (1 + members.length * gain));
      const mean = speaker
        .subMatrixRow(members)
        .sum('column')
        .map((sum, k) => sum * variances[k]);
      for (const i of members) h.setRow(i, mean);
      for (const [k, variance] of variances.entries()) spread[k] += members.length * variance;
      speakerMoments.add(Dense.columnVector(mean).mmul(Dense.rowVector(mean))).add(Dense.diag(variances));
    }
    // [h, w] = h · link + [0, clip] + noise in w alone.
    const link = Dense.eye(directions, directions + clipGain.length).setSubMatrix(
      Dense.mul(overlap, -1),
      0,
      directions,
    );
    const means = h.mmul(link).add(new Dense(rows, link.columns).setSubMatrix(clip, 0, directions));
    const moments = Dense.diag([...spread.map(() => 0), ...clipGain.map((gain) => rows / (1 + gain))])
      .add(link.transpose().mmul(Dense.diag(spread)).mmul(link))
      .add(means.transpose().mmul(means));
    return { means, moments, speakerMoments: speakerMoments.div(this.speakers.length) };
  }

  /** weightsᵀ · the centred vectors, outside the arena. */
  private blend(weights: Dense): Matrix {
    return this.arena.scope((scratch) => {
      const product = multiply(scratch, transposed(fromDense(scratch, weights)), this.centred);
      return { ...product, data: product.data.slice() };
    });
  }

  private model(bases: Matrix, speakerDirections: number, noise: Float64Array): Plda {
    return {
      mean: this.mean.slice(),
      between: rowRange(bases, 0, speakerDirections),
      within: rowRange(bases, speakerDirections, bases.rows),
      noise: Float32Array.from(noise, (variance) => Math.max(variance, this.floor)),
    };
  }
}

/** ml-matrix insists on exact symmetry, which rounding breaks. */
function choleskyOf(moments: Dense): Dense {
  return new CholeskyDecomposition(Dense.add(moments, moments.transpose()).div(2)).lowerTriangularMatrix;
}
