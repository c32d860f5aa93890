// Cuts a recording's steps into segments of one voice each, as far as that can be told without knowing the voices.
import { wardCost } from '../clustering/count.js';
import { sigmoid } from '../numeric/logistic.js';
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { addToRow, dot, dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { blocksOf, dipAt, hintAt, isWideBand, type Steps } from './steps.js';

export interface Segment {
  steps: number;
  /** The chances that it follows the one before in unbroken speech, after a pause, and in an overlap. */
  joins: number[];
  /** How many of its steps are plainly speech, and how many may have two voices. */
  speech: number;
  overlap: number;
}

/** In order of time. */
export interface Segments {
  list: Segment[];
  /** Per segment, the sum of its windows. */
  sums: Matrix;
  /** The first columns are the voice, which has this share of a window's squared length. */
  voiceColumns: number;
  voiceShare: number;
  isNarrow: boolean;
}

/** The mean length of a segment, and the most steps that are cut at a time. */
const [SEGMENT_STEPS, PART_STEPS] = [5, 320];
/** The detector's log-odds at which a step counts half as plain speech, and half as two voices. */
const [PLAIN_ODDS, OVERLAP_ODDS] = [2, -1];

/**
 * The first step of each of `count` segments. Neighbours merge by Ward's criterion, and a dip in the speech between them
 * adds to the cost. The first window of each segment becomes the sum of them all.
 */
export function cutSegments(arena: Arena, windows: Matrix, dips: ArrayLike<number>, count: number): number[] {
  const firsts = Array.from({ length: windows.rows + 1 }, (_, step) => step);
  const product = (a: number, b: number): number => dotOfRows(arena, windows, a, windows, b);
  const costOf = (k: number): number => {
    const [a, b, end] = [firsts[k], firsts[k + 1], firsts[k + 2]];
    return wardCost(b - a, product(a, a), end - b, product(b, b), product(a, b)) + dips[b];
  };
  const costs = firsts.slice(2).map((_, k) => costOf(k));
  while (costs.length >= count) {
    let best = 0;
    for (let k = 1; k < costs.length; k++) if (costs[k] < costs[best]) best = k;
    addToRow(arena, windows, firsts[best], windows, firsts[best + 1]);
    firsts.splice(best + 1, 1);
    costs.splice(best, 1);
    for (const k of [best - 1, best]) if (k >= 0 && k < costs.length) costs[k] = costOf(k);
  }
  return firsts.slice(0, -1);
}

function segmentOf(steps: Steps, from: number, to: number): Segment {
  const [dip, hint] = [dipAt(steps, from), hintAt(steps, from)];
  const counted = (odds: Float32Array, half: number): number => {
    const own = blocksOf(odds, from, to);
    return ((to - from) * own.reduce((sum, value) => sum + sigmoid(value - half), 0)) / own.length;
  };
  return {
    steps: to - from,
    joins: [(1 - dip) * (1 - hint), dip, (1 - dip) * hint],
    speech: counted(steps.speech, PLAIN_ODDS),
    overlap: counted(steps.overlap, OVERLAP_ODDS),
  };
}

/** `windows` are the embeddings of the `steps`, in the arena. There are `fewest` segments or more, if the steps allow. */
export function segmentsOf(arena: Arena, steps: Steps, windows: Matrix, fewest = 2): Segments {
  const { rows, cols, data } = windows;
  const parts = blocks(rows, Math.ceil(rows / Math.ceil(rows / PART_STEPS)));
  const share = Math.min(1, Math.max(1 / SEGMENT_STEPS, fewest / rows));
  const counts = parts.map(({ from, to }) => Math.ceil(share * (to - from)));
  const dips = steps.starts.map((_, step) => dipAt(steps, step));
  const sums = arena.matrix(
    counts.reduce((a, b) => a + b),
    cols,
  );
  const list: Segment[] = [];
  for (const [part, { from, to }] of parts.entries()) {
    arena.scope((scratch) => {
      const own = scratch.matrix(to - from, cols, rowRange(windows, from, to).data);
      const firsts = cutSegments(scratch, own, dips.subarray(from), counts[part]);
      for (const [k, first] of firsts.entries()) {
        addToRow(scratch, sums, list.length, own, first);
        list.push(segmentOf(steps, from + first, from + (firsts[k + 1] ?? own.rows)));
      }
    });
  }
  const { voiceColumns } = steps;
  const voice = data.subarray(0, voiceColumns);
  return { list, sums, voiceColumns, voiceShare: dot(arena, voice, voice), isNarrow: !isWideBand([steps]) };
}

/** Gives every step the label of its segment. */
export function labelSteps(list: readonly Segment[], labels: Int32Array): Int32Array {
  return Int32Array.from(list.flatMap(({ steps }, segment) => Array(steps).fill(labels[segment])));
}
