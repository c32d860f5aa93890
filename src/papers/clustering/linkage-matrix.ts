import { identity, rootOf } from '../../clustering/members.js';
import type { Tree } from './linkage.js';

/**
 * SciPy's layout. Of N items, row i joins two clusters into cluster N + i; clusters under N are the items themselves.
 */
export type LinkageMatrix = [first: number, second: number, height: number, size: number][];

/** `leaves` gives each item's number in the matrix. SciPy takes no negative heights, so a tree with one is lifted. */
export function linkageMatrix(tree: Tree, leaves: ArrayLike<number>): LinkageMatrix {
  const parents = identity(leaves.length);
  const clusters = Int32Array.from(leaves);
  const sizes = new Int32Array(leaves.length).fill(1);
  const lowest = Math.min(0, tree[0]?.height ?? 0);
  return tree.map(({ a, b, height }, step) => {
    const [kept, gone] = [rootOf(parents, a), rootOf(parents, b)];
    const pair = [clusters[kept], clusters[gone]];
    parents[gone] = kept;
    clusters[kept] = leaves.length + step;
    sizes[kept] += sizes[gone];
    return [Math.min(...pair), Math.max(...pair), height - lowest, sizes[kept]];
  });
}
