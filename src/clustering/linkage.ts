// Agglomeration of a few hundred groups at most, by any cost that tables of sums over their members' pairs can give.
import { identity, rootOf } from './members.js';

export interface Linkage {
  /** Groups × groups, symmetric. When two merge, their rows and their columns add up, and so do their `sizes`. */
  tables: Float32Array[];
  sizes: number[];
  costOf(a: number, b: number): number;
  /** It stops at so many groups, or when no merge costs less than `dearest`. */
  fewest?: number;
  dearest?: number;
  merged?(keeper: number, other: number): void;
}

/** Merges the cheapest pair again and again, in `tables` and `sizes`. Returns the first group of each one's cluster. */
export function linkGroups({ tables, sizes, costOf, fewest = 1, dearest = Infinity, merged }: Linkage): Int32Array {
  const count = sizes.length;
  const parents = identity(count);
  const left = [...parents];
  const [partners, costs] = [new Int32Array(count).fill(-1), new Float64Array(count).fill(Infinity)];
  const offer = (own: number, other: number): void => {
    const cost = costOf(other, own);
    if (cost < costs[own]) [costs[own], partners[own]] = [cost, other];
  };
  // Each group keeps its cheapest partner among those before it.
  const search = (own: number): void => {
    costs[own] = Infinity;
    for (let i = 0; left[i] < own; i++) offer(own, left[i]);
  };
  for (const own of left) search(own);
  while (left.length > fewest) {
    const other = left.reduce((best, own) => (costs[own] < costs[best] ? own : best));
    if (costs[other] >= dearest) break;
    const keeper = partners[other];
    left.splice(left.indexOf(other), 1);
    for (const table of tables) {
      table[keeper * count + keeper] += table[other * count + other] + table[keeper * count + other];
      for (const own of left) table[own * count + keeper] = table[keeper * count + own] += table[other * count + own];
    }
    sizes[keeper] += sizes[other];
    parents[other] = keeper;
    merged?.(keeper, other);
    for (const own of left) {
      if (own === keeper || partners[own] === keeper || partners[own] === other) search(own);
      else if (own > keeper) offer(own, keeper);
    }
  }
  return parents.map((_, group) => rootOf(parents, group));
}
