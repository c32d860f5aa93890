// The i-vector (Dehak et al., 2011): a clip moves the mean of each Gaussian c by T꜀w, with w standard normal, and its
// i-vector is the posterior mean of w. This is the eigenvoice model with the frame counts taken into account.
// Unlike in that paper, frames are aligned on fewer features than they are measured on.

import { type Cholesky, factorise, solve } from '../../numeric/cholesky.js';
import { accumulate } from '../../numeric/gaussians.js';
import { createScorer, type Gmm, type GmmScorer, posteriorBlocks } from '../../numeric/gmm.js';
import { type Matrix, row, rowRange } from '../../numeric/matrix.js';
import { dotRows, type PackedRows, packRows, type Quantised } from '../../numeric/quantised.js';
import { addToRow } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import { blocks } from '../../runtime/task.js';
import type { BandFeatures } from './features.js';

/** One band's Gaussians: `gmm` over the aligned features, and their `means` over the measured ones. */
export interface Background {
  gmm: Gmm;
  means: Matrix;
}

export interface Aligner {
  scorer: GmmScorer;
  means: Matrix;
}

/** The two products of T that extraction needs. */
export interface Subspace<Rows = Quantised> {
  /** TᵀΣ⁻¹: rank × (Gaussians · measured features). */
  projection: Rows;
  /** The triangle of T꜀ᵀΣ꜀⁻¹T꜀ in column c. */
  precisions: Rows;
}

/** One row per clip: its frame count for each Gaussian, and its sums of those frames. */
export interface Statistics {
  counts: Matrix;
  sums: Matrix;
}

const LEAST_POSTERIOR = 0.01;
/** So many clips' precision matrices fit the second-level cache. */
const CLIPS_AT_ONCE = 8;

export function createAligner(arena: Arena, { gmm, means }: Background): Aligner {
  return { scorer: createScorer(arena, gmm), means: arena.matrix(means.rows, means.cols, means.data) };
}

export function packSubspace(arena: Arena, { projection, precisions }: Subspace): Subspace<PackedRows> {
  return { projection: packRows(arena, projection), precisions: packRows(arena, precisions) };
}

export function emptyStatistics(arena: Arena, { means }: Aligner, clips: number): Statistics {
  return { counts: arena.matrix(clips, means.rows), sums: arena.matrix(clips, means.data.length) };
}

export function statisticsRange({ counts, sums }: Statistics, from: number, to: number): Statistics {
  return { counts: rowRange(counts, from, to), sums: rowRange(sums, from, to) };
}

/** Adds frames to row `clip`. */
export function addFrames(
  arena: Arena,
  { counts, sums }: Statistics,
  clip: number,
  { scorer, means }: Aligner,
  { aligned, measured }: BandFeatures,
): void {
  const [clipCounts, clipSums] = [row(counts, clip), { ...means, data: row(sums, clip) }];
  let from = 0;
  posteriorBlocks(arena, scorer, aligned, ({ posteriors }) => {
    accumulate(arena, clipCounts, clipSums, posteriors, rowRange(measured, from, measured.rows), LEAST_POSTERIOR);
    from += posteriors.rows;
  });
}

/** Makes row `clip` relative to the Gaussians' means. Call it once, after the clip's last frames. */
export function centre(arena: Arena, { counts, sums }: Statistics, clip: number, { means }: Aligner): void {
  const clipSums = { ...means, data: row(sums, clip) };
  for (let c = 0; c < means.rows; c++) {
    addToRow(arena, clipSums, c, means, c, -counts.data[clip * means.rows + c]);
  }
}

/** One row per clip, from centred statistics. `visit` gets the factor of each clip's posterior precision. */
export function ivectors(
  arena: Arena,
  { projection, precisions }: Subspace<PackedRows>,
  { counts, sums }: Statistics,
  visit?: (clip: number, precision: Cholesky) => void,
): Matrix {
  const vectors = dotRows(arena, sums, projection);
  for (const { from, to } of blocks(counts.rows, CLIPS_AT_ONCE)) {
    arena.scope((scratch) => {
      const triangles = dotRows(scratch, rowRange(counts, from, to), precisions);
      for (let clip = from; clip < to; clip++) {
        const precision = factorise(scratch, row(triangles, clip - from), vectors.cols, 1);
        solve(scratch, precision, row(vectors, clip));
        visit?.(clip, precision);
      }
    });
  }
  return vectors;
}
