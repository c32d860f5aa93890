// Estimates the i-vector model's T by EM. One draw from each clip's posterior stands in for its covariance, which
// saves inverting a matrix per clip.

import {
  type Cholesky,
  factorise,
  packTriangle,
  solve,
  solveBackward,
  triangleLength,
} from '../../../numeric/cholesky.js';
import { type Matrix, multiply, multiplyInto, row, rowRange, transposed } from '../../../numeric/matrix.js';
import { type PackedRows, quantise } from '../../../numeric/quantised.js';
import { scatter, weightedAxes } from '../../../numeric/scatter.js';
import { addScaled } from '../../../numeric/vector.js';
import { Random } from '../../../random.js';
import type { Arena } from '../../../runtime/arena.js';
import type { Engine } from '../../../runtime/engine.js';
import { blocks, defineTask } from '../../../runtime/task.js';
import { ivectors, packSubspace, type Statistics, type Subspace, statisticsRange } from '../ivector.js';

/** Frames' worth of belief that T is zero. It keeps the estimate defined when clips are few. */
const RIDGE = 5;
const START_SCALE = 0.02;
const BLOCK = 256;

interface Expectation {
  subspace: Subspace<PackedRows>;
  statistics: Statistics;
  /** Two rows per clip: its posterior mean, and a draw of its deviation from that. */
  latents: Matrix;
  seed: number;
}

export const subspaceExpectation = defineTask<Expectation, void>(
  'subspaceExpectation',
  ({ scratch }, { subspace, statistics, latents, seed }) => {
    const random = new Random(seed);
    const means = ivectors(scratch, subspace, statistics, (clip, precision) => {
      const deviation = row(latents, 2 * clip + 1);
      for (let i = 0; i < deviation.length; i++) deviation[i] = random.next() < 0.5 ? -1 : 1;
      solveBackward(scratch, precision, deviation);
    });
    for (let clip = 0; clip < means.rows; clip++) row(latents, 2 * clip).set(row(means, clip));
  },
);

interface Maximisation {
  gaussian: number;
  statistics: Statistics;
  latents: Matrix;
  /** Maps the latents' second moment back to the identity, which speeds EM up. */
  restore: Matrix;
  /** T꜀ᵀ: rank × measured features. */
  loadings: Matrix;
}

export const subspaceMaximisation = defineTask<Maximisation, void>(
  'subspaceMaximisation',
  ({ scratch }, { gaussian, statistics: { counts, sums }, latents, restore, loadings }) => {
    const { rows: rank, cols: size } = loadings;
    const weighted = scratch.matrix(latents.rows, rank);
    const means = scratch.matrix(counts.rows, rank);
    const observed = scratch.matrix(counts.rows, size);
    let used = 0;
    for (let clip = 0; clip < counts.rows; clip++) {
      const count = counts.data[clip * counts.cols + gaussian];
      if (count === 0) continue;
      const pair = rowRange(latents, 2 * clip, 2 * clip + 2);
      addScaled(scratch, rowRange(weighted, 2 * used, 2 * used + 2).data, pair.data, Math.sqrt(count));
      addScaled(scratch, row(means, used), row(pair, 0));
      addScaled(scratch, row(observed, used++), row(sums, clip).subarray(gaussian * size));
    }
    const moments = packTriangle(scratch, scatter(scratch, rowRange(weighted, 0, 2 * used)));
    const factor = factorise(scratch, moments, rank, RIDGE);
    const solved = scatter(scratch, rowRange(observed, 0, used), rowRange(means, 0, used));
    for (let i = 0; i < size; i++) solve(scratch, factor, row(solved, i));
    multiplyInto(scratch, loadings, restore, transposed(solved));
  },
);

export function subspaceOf(arena: Arena, loadings: readonly Matrix[], covariances: readonly Cholesky[]): Subspace {
  const { rows: rank, cols: size } = loadings[0];
  return arena.scope((scratch) => {
    const projection = scratch.matrix(rank, loadings.length * size);
    const precisions = scratch.matrix(triangleLength(rank), loadings.length);
    for (const [c, own] of loadings.entries()) {
      const weighted = scratch.matrix(rank, size, own.data);
      for (let i = 0; i < rank; i++) {
        solve(scratch, covariances[c], row(weighted, i));
        row(projection, i).set(row(weighted, i), c * size);
      }
      const triangle = packTriangle(scratch, multiply(scratch, weighted, transposed(own)));
      for (let i = 0; i < triangle.length; i++) precisions.data[i * precisions.cols + c] = triangle[i];
    }
    return { projection: quantise(arena, projection), precisions: quantise(arena, precisions) };
  });
}

/** `statistics` are centred. */
export async function trainSubspace(
  engine: Engine,
  arena: Arena,
  statistics: Statistics,
  covariances: readonly Cholesky[],
  { rank, rounds, seed }: { rank: number; rounds: number; seed: number },
): Promise<Subspace> {
  const random = new Random(seed);
  const clips = statistics.counts.rows;
  const loadings = covariances.map(({ inverse }) => {
    const start = arena.matrix(rank, inverse.length);
    for (let i = 0; i < start.data.length; i++)
      start.data[i] = (START_SCALE * random.normal()) / inverse[i % start.cols];
    return start;
  });
  for (let round = 0; round < rounds; round++) {
    await arena.scopeAsync(async (scratch) => {
      const subspace = packSubspace(scratch, subspaceOf(scratch, loadings, covariances));
      const latents = scratch.matrix(2 * clips, rank);
      const parts = blocks(clips, BLOCK).map(({ from, to }) => ({
        subspace,
        statistics: statisticsRange(statistics, from, to),
        latents: rowRange(latents, 2 * from, 2 * to),
        seed: random.below(2 ** 31),
      }));
      await engine.map(subspaceExpectation, parts);
      const restore = weightedAxes(scratch, scatter(scratch, latents), (value) => Math.sqrt((value + 1) / (clips + 1)));
      await engine.map(
        subspaceMaximisation,
        loadings.map((own, gaussian) => ({ gaussian, statistics, latents, restore, loadings: own })),
      );
    });
    engine.progress(round + 1, rounds);
  }
  return subspaceOf(arena, loadings, covariances);
}
