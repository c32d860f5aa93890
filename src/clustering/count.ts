// Brings the number of groups to what the user asked for.

import { kMeans } from '../numeric/kmeans.js';
import { type Matrix, selectRows } from '../numeric/matrix.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { groupsOf, type Partition } from './groups.js';
import { identity, membersIn, membersOf, renumber } from './members.js';
import { findNeighbours } from './neighbours.js';
import { reassign } from './reassign.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';

const NEIGHBOURS = 8;
/** Each pass does only this share of what is left, since one change alters the cost of the next. */
const PACE = 1 / 4;

/** What the squared error grows by when two groups, given by their sums' products, become one. */
export function wardCost(sizeA: number, squareA: number, sizeB: number, squareB: number, product: number): number {
  return squareA / sizeA + squareB / sizeB - (squareA + squareB + 2 * product) / (sizeA + sizeB);
}

/** By Ward's criterion, so stray clips find a home before two speakers merge. `count` is at least the number of names. */
async function mergeDownTo(partition: Partition, threshold: Threshold, count: number): Promise<void> {
  const { engine, labels, budget, random } = partition;
  for (let surplus = renumber(labels) - count; surplus > 0; surplus = renumber(labels) - count) {
    await engine.arena.scopeAsync(async (scratch) => {
      const { keys, scales, squares, sizes, names } = groupsOf(scratch, partition, threshold);
      const { ids, scores } = await findNeighbours(engine, scratch, keys, keys, { count: NEIGHBOURS, budget, random });
      const pairs: { a: number; b: number; cost: number }[] = [];
      for (const [at, b] of ids.entries()) {
        const a = Math.floor(at / NEIGHBOURS);
        if (b < 0 || a === b || (names[a] >= 0 && names[b] >= 0)) continue;
        pairs.push({
          a,
          b,
          cost: wardCost(sizes[a], squares[a], sizes[b], squares[b], scores[at] / scales[a] / scales[b]),
        });
      }
      const parents = identity(sizes.length);
      const busy = new Set<number>();
      const cheapest = pairs.sort((x, y) => x.cost - y.cost).slice(0, Math.ceil(PACE * surplus));
      for (const { a, b } of cheapest) {
        if (busy.has(a) || busy.has(b)) continue;
        busy.add(a).add(b);
        parents[b] = a;
      }
      for (let i = 0; i < labels.length; i++) labels[i] = parents[labels[i]];
    });
  }
}

interface Split {
  leaving: Int32Array;
  /** Of the two parts with each other. The group whose parts score least is split first. */
  score: number;
}

function scoreOf(arena: Arena, threshold: Threshold, points: Matrix, leaves: boolean[]): number {
  const sums = arena.matrix(2, points.cols);
  for (const [i, side] of leaves.entries()) addToRow(arena, sums, Number(side), points, i);
  const gone = leaves.filter(Boolean).length;
  const sizes = [leaves.length - gone, gone];
  const [a, b] = sizes.map((size, side) => shapeOf(threshold, size, dotOfRows(arena, sums, side, sums, side)));
  return dotOfRows(arena, sums, 0, sums, 1) / (sizes[0] * sizes[1] * thresholdBetween(threshold, a, b));
}

/** Splits a group by 2-means. Its named clips stay together. */
function bestSplit(
  arena: Arena,
  { points, names, random }: Partition,
  threshold: Threshold,
  clips: Int32Array,
): Split[] {
  const named = clips.findIndex((clip) => names[clip] >= 0);
  if (clips.length < 2 || clips.every((clip) => names[clip] >= 0)) return [];
  return arena.scope((scratch) => {
    const own = selectRows(scratch, points, clips);
    const sides = kMeans(scratch, own, 2, random, { starts: 4, iterations: 20 });
    const leaves = Array.from(clips, (clip, i) => names[clip] < 0 && sides[i] !== sides[Math.max(0, named)]);
    if (!leaves.includes(true)) leaves[clips.findLastIndex((clip) => names[clip] < 0)] = true;
    return [{ leaving: clips.filter((_, i) => leaves[i]), score: scoreOf(scratch, threshold, own, leaves) }];
  });
}

/** `count` is at most the number of names plus that of unnamed clips. */
async function splitUpTo(partition: Partition, threshold: Threshold, count: number): Promise<void> {
  const { engine, labels } = partition;
  let have = renumber(labels);
  const members = membersOf(labels, have);
  let changed = Array.from({ length: have }, (_, group) => membersIn(members, group));
  let splits: (Split & { clips: Int32Array })[] = [];
  while (have < count) {
    await engine.pause();
    const found = changed.flatMap((clips) =>
      bestSplit(engine.arena, partition, threshold, clips).map((split) => ({ ...split, clips })),
    );
    splits = [...splits, ...found].sort((a, b) => a.score - b.score);
    changed = splits.splice(0, Math.ceil(PACE * (count - have))).flatMap(({ clips, leaving }) => {
      for (const clip of leaving) labels[clip] = have;
      const fresh = have++;
      return [leaving, clips.filter((clip) => labels[clip] !== fresh)];
    });
  }
}

/** Does nothing if the number of groups is within the bounds already. */
export async function honourCount(
  partition: Partition,
  threshold: Threshold,
  least: number,
  most: number,
): Promise<void> {
  const found = renumber(partition.labels);
  if (found >= least && found <= most) return;
  await (found > most ? mergeDownTo(partition, threshold, most) : splitUpTo(partition, threshold, least));
  for (let round = 0; round < 3; round++) await reassign(partition, threshold);
}
