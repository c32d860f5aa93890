// Gathers a recording's segments into more groups than it has speakers, and sums up what the scorer needs of them.
import { wardCost } from '../clustering/count.js';
import { sumsOf } from '../clustering/groups.js';
import { gram } from '../clustering/judge/features.js';
import { linkGroups } from '../clustering/linkage.js';
import { identity, renumber } from '../clustering/members.js';
import { columnRange, type Matrix, rowRange } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import type { Segments } from './segments.js';

/** `training/scorer.py` takes the same, in the same order. */
export interface Groups {
  /** Groups × groups. The products of the summed windows in voice and in timbre, and the counts of each kind of join. */
  products: Float32Array[];
  joins: Float32Array[];
  /** Per group and view, the part of its product with itself that is within single segments. */
  selves: number[][];
  /** Per group. */
  selfPairs: number[];
  steps: number[];
  segments: number[];
  speech: number[];
  overlap: number[];
  isNarrow: boolean;
}

/** Up to so many segments, five minutes of speech, make so many groups. More make more, by the square root. */
const [PART_SEGMENTS, GROUPS] = [256, 32];

type Part = Pick<Segments, 'list' | 'sums'>;

function totals(labels: Int32Array, count: number, valueAt: (i: number) => number): number[] {
  const sums: number[] = Array(count).fill(0);
  for (let i = 0; i < labels.length; i++) sums[labels[i]] += valueAt(i);
  return sums;
}

/** By Ward's criterion. Changes the segments' `labels` in place, and numbers them from 0. */
function mergeDownTo(arena: Arena, part: Part, labels: Int32Array, fewest: number): void {
  const count = renumber(labels);
  const sizes = totals(labels, count, (i) => part.list[i].steps);
  const roots = arena.scope((scratch) => {
    const table = gram(scratch, sumsOf(scratch, part.sums, labels, count));
    const costOf = (a: number, b: number): number =>
      wardCost(sizes[a], table[a * count + a], sizes[b], table[b * count + b], table[a * count + b]);
    return linkGroups({ tables: [table], sizes, costOf, fewest });
  });
  labels.set(labels.map((label) => roots[label]));
  renumber(labels);
}

/**
 * Per segment, its group. There are `fewest` or more, if the segments allow. A long run is gathered half by half first,
 * into twice the usual number of groups.
 */
export function gather(arena: Arena, { list, sums }: Part, fewest = 1, spare = 1): Int32Array {
  const labels = identity(list.length);
  for (const { from, to } of list.length > PART_SEGMENTS ? blocks(list.length, Math.ceil(list.length / 2)) : []) {
    const half = gather(arena, { list: list.slice(from, to), sums: rowRange(sums, from, to) }, fewest, 2);
    for (const [i, label] of half.entries()) labels[from + i] = from + label;
  }
  const usual = Math.floor(GROUPS * Math.sqrt(Math.max(1, list.length / PART_SEGMENTS)));
  mergeDownTo(arena, { list, sums }, labels, Math.max(fewest, spare * usual));
  return labels;
}

/** `labels` has the group of each segment, with no gaps. */
export function groupsOf(arena: Arena, segments: Segments, labels: Int32Array): Groups {
  const { list, sums, voiceColumns, voiceShare, isNarrow } = segments;
  const count = 1 + labels.reduce((most, label) => Math.max(most, label));
  const total = (valueAt: (i: number) => number): number[] => totals(labels, count, valueAt);
  const views: Matrix[] = [
    columnRange(arena, sums, 0, voiceColumns, voiceShare ** -0.5),
    columnRange(arena, sums, voiceColumns, sums.cols, (1 - voiceShare) ** -0.5),
  ];
  const joins = list[0].joins.map((_, kind) => {
    const table = new Float32Array(count * count);
    for (let i = 1; i < list.length; i++) {
      table[labels[i - 1] * count + labels[i]] += list[i].joins[kind];
      table[labels[i] * count + labels[i - 1]] += list[i].joins[kind];
    }
    return table;
  });
  return {
    products: views.map((view) => gram(arena, sumsOf(arena, view, labels, count))),
    joins,
    selves: views.map((view) => total((i) => dotOfRows(arena, view, i, view, i))),
    selfPairs: total((i) => list[i].steps ** 2),
    steps: total((i) => list[i].steps),
    segments: total(() => 1),
    speech: total((i) => list[i].speech),
    overlap: total((i) => list[i].overlap),
    isNarrow,
  };
}
