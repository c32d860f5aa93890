// Merges the groups of one recording's windows, the closest first.
import { wardCost } from '../clustering/count.js';
import { sumsOf } from '../clustering/groups.js';
import { identity, renumber, rootOf, sizesOf } from '../clustering/members.js';
import type { Matrix } from '../numeric/matrix.js';
import { dotRows, packRows } from '../numeric/quantised.js';
import { addToRow } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';

/** By Ward's criterion. Changes `labels` in place, and numbers them from 0. */
export function mergeDownTo(arena: Arena, points: Matrix, labels: Int32Array, fewest: number): void {
  const count = renumber(labels);
  const [sizes, parents] = [sizesOf(labels), identity(count)];
  arena.scope((scratch) => {
    const sums = sumsOf(scratch, points, labels, count);
    const products = dotRows(scratch, sums, packRows(scratch, sums));
    const { data } = products;
    const left = [...parents];
    const costs = scratch.f64(count * count);
    const measure = (one: number, other: number): void => {
      const [squareA, squareB] = [data[one * count + one], data[other * count + other]];
      const cost = wardCost(sizes[one], squareA, sizes[other], squareB, data[one * count + other]);
      costs[Math.max(one, other) * count + Math.min(one, other)] = cost;
    };
    for (let b = 1; b < count; b++) for (let a = 0; a < b; a++) measure(a, b);
    while (left.length > fewest) {
      let best = { cost: Infinity, a: left[0], b: left[1] };
      for (let i = 1; i < left.length; i++) {
        for (let j = 0, at = left[i] * count; j < i; j++) {
          if (costs[at + left[j]] < best.cost) best = { cost: costs[at + left[j]], a: left[j], b: left[i] };
        }
      }
      const { a, b } = best;
      addToRow(scratch, products, a, products, b);
      data[a * count + a] += data[a * count + b];
      for (const other of left) data[other * count + a] = data[a * count + other];
      sizes[a] += sizes[b];
      parents[b] = a;
      left.splice(left.indexOf(b), 1);
      for (const other of left) if (other !== a) measure(a, other);
    }
  });
  labels.set(labels.map((label) => rootOf(parents, label)));
  renumber(labels);
}
