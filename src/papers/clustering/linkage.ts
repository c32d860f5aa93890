// Agglomerative clustering in O(N²) time by the nearest-neighbour chain.

import {
  completeTable,
  type DistanceTable,
  emptyLevels,
  type Levels,
  setLevels,
  wardTable,
} from '../../numeric/distance-tables.js';
import type { Matrix } from '../../numeric/matrix.js';
import { lowerGram } from '../../numeric/products.js';
import { dotRows, type PackedRows, packedRowRange, type Quantised, quantisedRange } from '../../numeric/quantised.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { type Block, blocks, defineTask } from '../../runtime/task.js';
import { unitRows } from './similarity.js';

/** Joins the clusters that hold items `a` and `b`. */
export interface Merge {
  a: number;
  b: number;
  height: number;
}

/** The N − 1 merges of N items, lowest first. */
export type Tree = Merge[];

export type LinkageRule = 'complete' | 'ward';

const TILE = 256;

/** `distances` is square and symmetric; for Ward's rule they are squared distances. */
export function linkage(arena: Arena, distances: Matrix, rule: LinkageRule): Tree {
  if (distances.rows < 2) return [];
  return arena.scope((scratch) => {
    if (rule === 'ward') return agglomerate(wardTable(scratch, distances));
    const [low, high] = extremes(distances.data);
    const levels = emptyLevels(scratch, distances.rows, low, high);
    setLevels(scratch, levels, distances, 0, 0);
    return agglomerate(completeTable(scratch, levels));
  });
}

function extremes(values: Float32Array): [low: number, high: number] {
  let [low, high] = [values[0], values[0]];
  for (let i = 1; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high];
}

/** Ward linkage of the rows of `points`, at squared Euclidean distance. */
export function wardLinkage(engine: Engine, points: Matrix): Promise<Tree> {
  return engine.arena.scopeAsync(async (scratch) => {
    const { rows, data } = await lowerGram(engine, scratch, points);
    const squares = Float32Array.from({ length: rows }, (_, i) => data[i * rows + i]);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j <= i; j++) {
        data[i * rows + j] = squares[i] + squares[j] - 2 * data[i * rows + j];
        data[j * rows + i] = data[i * rows + j];
      }
    }
    return linkage(scratch, { rows, cols: rows, data }, 'ward');
  });
}

/** Complete linkage of the rows of `vectors` at distance 1 − cosine, with the cosines computed on all threads. */
export function cosineLinkage(engine: Engine, vectors: Matrix): Promise<Tree> {
  return engine.arena.scopeAsync(async (scratch) => {
    const levels = emptyLevels(scratch, vectors.rows, 0, 2);
    const units = unitRows(scratch, vectors);
    // The longest bands go first, so that the threads finish together.
    const bands = blocks(vectors.rows, TILE).reverse();
    await engine.map(
      fillBand,
      bands.map((band) => ({ ...units, levels, band })),
    );
    return agglomerate(completeTable(scratch, levels));
  });
}

export const fillBand = defineTask<{ left: Quantised; right: PackedRows; levels: Levels; band: Block }, void>(
  'fillBand',
  ({ scratch }, { left, right, levels, band }) => {
    const rows = quantisedRange(left, band.from, band.to);
    for (const { from, to } of blocks(band.to, TILE)) {
      scratch.scope((tile) =>
        setLevels(tile, levels, dotRows(tile, rows, packedRowRange(right, from, to)), band.from, from, 1, -1),
      );
    }
  },
);

/**
 * Follows nearest neighbours until two clusters are each other's, merges them, and carries on from the rest of the
 * chain.
 */
function agglomerate(table: DistanceTable): Tree {
  const tree: Tree = [];
  const chain: number[] = [];
  /** links[i] is the distance from chain[i − 1] to chain[i]. */
  const links: number[] = [];
  const inChain = new Uint8Array(table.size);
  const heights = new Float64Array(table.size).fill(Number.NEGATIVE_INFINITY);
  while (tree.length < table.size - 1) {
    const top = chain.at(-1);
    // A merged cluster keeps its lower number, so cluster 0 is always there to start from.
    const next = top === undefined ? 0 : table.nearest(top);
    const distance = top === undefined ? Number.POSITIVE_INFINITY : table.distance(top, next);
    if (chain.length < 2 || (distance < links[links.length - 1] && !inChain[next])) {
      chain.push(next);
      links.push(distance);
      inChain[next] = 1;
      continue;
    }
    const [a, b] = chain.splice(-2).sort((x, y) => x - y);
    // Rounding must not put a merge below those that it is made of.
    heights[a] = Math.max(links.splice(-2)[1], heights[a], heights[b]);
    tree.push({ a, b, height: heights[a] });
    table.merge(a, b);
    inChain[a] = inChain[b] = 0;
  }
  return tree.sort((x, y) => x.height - y.height);
}

/** Labels from 0 to `count` − 1: the clusters that are left when the tree is cut so as to leave `count`. */
export function cutTree(tree: Tree, count: number): Int32Array {
  const labels = Int32Array.from({ length: tree.length + 1 }, (_, i) => i);
  for (const { a, b } of tree.slice(0, labels.length - count)) labels[b] = a;
  // Each item now points at a lower one of its cluster, which already has its label.
  for (let i = 0, next = 0; i < labels.length; i++) labels[i] = labels[i] === i ? next++ : labels[labels[i]];
  return labels;
}
