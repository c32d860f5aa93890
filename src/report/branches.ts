// How each speaker would come apart. The page holds no vectors, so it is given the top of a tree.

import { type Matrix, multiply, row, selectRows, transposed } from '../numeric/matrix.js';
import { normaliseRows } from '../numeric/vector.js';
import { cutTree, linkage, type Tree } from '../papers/clustering/linkage.js';
import type { Arena } from '../runtime/arena.js';
import { centresOf, highest } from './likeness.js';

/** The most parts that one speaker can be split into. */
const BRANCHES = 16;
/** The tree is built from this many clips. The others join the nearest branch. */
const SAMPLE = 400;

export interface Branches {
  /** For each of the members, its branch. Branches are numbered from one side of the tree to the other. */
  branchOf: number[];
  /** The height at which each branch meets the next. Cutting at the k highest gives the tree's k + 1 clusters. */
  gaps: number[];
}

/** Ward linkage of the directions of a speaker's clips. */
export function branchesOf(arena: Arena, vectors: Matrix, members: readonly number[]): Branches {
  if (members.length === 1) return { branchOf: [0], gaps: [] };
  return arena.scope((scratch) => {
    const size = Math.min(SAMPLE, members.length);
    const sample = Array.from({ length: size }, (_, i) => members[Math.floor((i * members.length) / size)]);
    const tree = linkage(scratch, squaredDistances(scratch, selectRows(scratch, vectors, sample)), 'ward');
    const count = Math.min(BRANCHES, size);
    const labels = cutTree(tree, count);
    const { order, gaps } = inLine(tree.slice(size - count), labels);
    if (size === members.length) return { branchOf: Array.from(labels, (label) => order.indexOf(label)), gaps };
    const groups = order.map((label) => sample.filter((_, i) => labels[i] === label));
    const centres = centresOf(scratch, vectors, groups);
    const scores = multiply(scratch, selectRows(scratch, vectors, members), transposed(centres));
    return { branchOf: members.map((_, i) => highest(row(scores, i), 1)[0]), gaps };
  });
}

function squaredDistances(arena: Arena, rows: Matrix): Matrix {
  normaliseRows(arena, rows);
  const distances = multiply(arena, rows, transposed(rows));
  for (let i = 0; i < distances.data.length; i++) distances.data[i] = Math.max(0, 2 - 2 * distances.data[i]);
  return distances;
}

/** Puts the labels in an order in which each of the tree's `top` merges joins two neighbouring runs. */
function inLine(top: Tree, labels: Int32Array): { order: number[]; gaps: number[] } {
  const runs = Array.from({ length: top.length + 1 }, (_, label) => ({ order: [label], gaps: [] as number[] }));
  for (const { a, b, height } of top) {
    const [run, next] = [runs[labels[a]], runs[labels[b]]];
    run.order.push(...next.order);
    run.gaps.push(Number(height.toPrecision(3)), ...next.gaps);
  }
  return runs[0];
}
