// How many speakers a tree holds. The cut aims at the lowest Rand index (Tsai et al., eq. 10), with a cosine above a
// threshold standing in for "same speaker". The threshold lies between the set's mean cosine and that of nearest
// neighbours. Cosines add up, so a cluster needs only the sum of its unit vectors.

import type { SpeakerCount } from '../../clustering/grouping.js';
import { type Matrix, row, selectRows } from '../../numeric/matrix.js';
import { dotRows } from '../../numeric/quantised.js';
import { centreRows } from '../../numeric/rows.js';
import { addScaled, dot, normaliseRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { Tree } from './linkage.js';
import { unitRows } from './similarity.js';

/** How far the threshold lies toward the nearest neighbours, which are much closer than most clips of one voice. */
const SHARE = 0.25;
const PROBES = 256;
/** A neighbour with a higher cosine is a copy of the clip, which says nothing about voices. */
const COPY = 0.98;

/**
 * The number of clusters to cut `tree` at: what the user asked for or an estimate within their bounds, and no more than
 * there are clips.
 */
export function chooseCount(arena: Arena, tree: Tree, vectors: Matrix, wanted: SpeakerCount): number {
  const { speakers, minSpeakers = 1, maxSpeakers = vectors.rows } = wanted;
  const most = Math.min(speakers ?? maxSpeakers, vectors.rows);
  const least = Math.min(speakers ?? minSpeakers, most);
  if (least === most) return least;
  return arena.scope((scratch) => {
    const sums = scratch.matrix(vectors.rows, vectors.cols, vectors.data);
    centreRows(scratch, sums);
    normaliseRows(scratch, sums);
    const meanCosine = -1 / (vectors.rows - 1);
    const threshold = Math.max(0, meanCosine + SHARE * (neighbourCosine(scratch, sums) - meanCosine));
    const sizes = new Float64Array(vectors.rows).fill(1);
    let [best, bestGain, gain] = [most, Number.NEGATIVE_INFINITY, 0];
    for (let count = vectors.rows; ; count--) {
      if (count <= most && gain >= bestGain) [best, bestGain] = [count, gain];
      if (count === least) return best;
      const { a, b } = tree[vectors.rows - count];
      gain += dot(scratch, row(sums, a), row(sums, b)) - threshold * sizes[a] * sizes[b];
      addScaled(scratch, row(sums, a), row(sums, b));
      sizes[a] += sizes[b];
    }
  });
}

/** The median, over some evenly spaced vectors, of the cosine to the nearest other one. */
function neighbourCosine(arena: Arena, units: Matrix): number {
  const count = Math.min(PROBES, units.rows);
  const probes = selectRows(
    arena,
    units,
    Array.from({ length: count }, (_, i) => Math.floor((i * units.rows) / count)),
  );
  const cosines = dotRows(arena, probes, unitRows(arena, units).right);
  const nearest = Float32Array.from({ length: count }, (_, i) =>
    row(cosines, i).reduce((most, cosine) => (cosine < COPY ? Math.max(most, cosine) : most), 0),
  );
  return nearest.sort()[count >> 1];
}
