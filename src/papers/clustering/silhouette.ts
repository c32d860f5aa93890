import type { Grouping } from '../../clustering/grouping.js';
import { argminOfRow } from '../../numeric/argmin.js';
import { type Matrix, row, rowRange } from '../../numeric/matrix.js';
import { dotRows, packRows } from '../../numeric/quantised.js';
import { addScaled, dot } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import { blocks } from '../../runtime/task.js';

const BLOCK = 256;

/**
 * Adds a confidence and a runner-up to `labels` (0 to some count, all in use). With a and b a vector's mean cosine
 * distance to the rest of its cluster and to the nearest other cluster, the confidence is its silhouette
 * (b − a) / max(a, b), moved onto 0 to 1. It is 0.5, a toss-up, where there is no a or no b.
 */
export function withSilhouettes(arena: Arena, vectors: Matrix, labels: Int32Array): Grouping {
  const sizes = new Int32Array(labels.reduce((most, label) => Math.max(most, label + 1), 0));
  for (const label of labels) sizes[label]++;
  const confidence = new Float32Array(labels.length).fill(0.5);
  const runnerUp = new Int32Array(labels.length).fill(-1);
  if (sizes.length < 2) return { labels, confidence, runnerUp };
  arena.scope((scratch) => {
    const lengths = Array.from(labels, (_, i) => Math.sqrt(dot(scratch, row(vectors, i), row(vectors, i))) || 1);
    // Negated, so that the nearest cluster has the smallest product.
    const means = scratch.matrix(sizes.length, vectors.cols);
    for (const [i, label] of labels.entries())
      addScaled(scratch, row(means, label), row(vectors, i), -1 / (lengths[i] * sizes[label]));
    const packed = packRows(scratch, means);
    for (const { from, to } of blocks(labels.length, BLOCK)) {
      scratch.scope((inner) => {
        const products = dotRows(inner, rowRange(vectors, from, to), packed);
        for (let i = from; i < to; i++) {
          const toClusters = row(products, i - from);
          const size = sizes[labels[i]];
          const own = ((1 + toClusters[labels[i]] / lengths[i]) * size) / (size - 1);
          toClusters[labels[i]] = Number.POSITIVE_INFINITY;
          runnerUp[i] = argminOfRow(inner, products, i - from);
          if (size > 1) confidence[i] = (1 + silhouette(own, 1 + toClusters[runnerUp[i]] / lengths[i])) / 2;
        }
      });
    }
  });
  return { labels, confidence, runnerUp };
}

/** Distances within the rounding error of a cosine count as equal. */
function silhouette(own: number, other: number): number {
  const [a, b] = [Math.max(own, 1e-3), Math.max(other, 1e-3)];
  return (b - a) / Math.max(a, b);
}
