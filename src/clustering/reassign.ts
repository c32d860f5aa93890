// The refinement of Mehrabani and Hansen, with a group's sum in place of the median over its clips.
import type { Matrix } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import { type Groups, groupsOf, MANY_ROWS, type Partition } from './groups.js';
import { identity } from './members.js';
import { findNeighbours } from './neighbours.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';
import { TUNING } from './tuning.js';

const CANDIDATES = 4;
/** The bonus for size ends here, or a huge group would take in every rare voice. */
const LARGE = 20;
/** In a large collection, a clip that scores this much at home looks no further, unless it is among the worst share. */
const AT_HOME = 1.25;
const WORST = 0.1;

/** One entry per clip. */
export interface Fits {
  /** Its score with the rest of its own group; −∞ when it is alone. */
  own: Float32Array;
  /** The best of the other groups, or −1, and its score with that. */
  rivals: Int32Array;
  rival: Float32Array;
}

/** Times a clip's product with the sum of a group, this is their score. */
function factorOf(threshold: Threshold, size: number, square: number): number {
  return 1 / (size * thresholdBetween(threshold, shapeOf(threshold, 1, 1), shapeOf(threshold, size, square)));
}

/** A larger group is the likelier home, other things being equal, and the more so where clips are short. */
function sizeBonus({ labels }: Partition, { reliability }: Groups): (size: number) => number {
  const brevity = 1 - reliability.reduce((sum, value) => sum + value) / labels.length;
  const perLog = TUNING.sizeBonus + TUNING.briefBonus * brevity;
  return (size) => perLog * Math.log(Math.min(size, LARGE));
}

/** The best group of each of `points`, or of those in `rows`, that is not its home. */
export function findRivals(
  { engine, budget, random }: Partition,
  { keys, scales, squares, sizes }: Groups,
  threshold: Threshold,
  { points, labels }: { points: Matrix; labels: Int32Array },
  { bonus = () => 0, rows }: { bonus?: (size: number) => number; rows?: Int32Array } = {},
): Promise<Omit<Fits, 'own'>> {
  const factors = scales.map((scale, group) => factorOf(threshold, sizes[group], squares[group]) / scale);
  const bonuses = Float32Array.from(sizes, bonus);
  return engine.arena.scopeAsync(async (scratch) => {
    const search = { count: CANDIDATES, budget, random, rows };
    const { ids, scores } = await findNeighbours(engine, scratch, points, keys, search);
    const rival = new Float32Array(points.rows).fill(-Infinity);
    const rivals = new Int32Array(points.rows).fill(-1);
    for (let i = 0; i < points.rows; i++) {
      for (let at = i * CANDIDATES; at < (i + 1) * CANDIDATES; at++) {
        const group = ids[at];
        if (group < 0 || group === labels[i]) continue;
        const score = scores[at] * factors[group] + bonuses[group];
        if (score <= rival[i]) continue;
        rival[i] = score;
        rivals[i] = group;
      }
    }
    return { rivals, rival };
  });
}

/** `choose` may name the only clips that need a rival, given how all fit at home. */
export async function measureFits(
  partition: Partition,
  groups: Groups,
  threshold: Threshold,
  choose?: (own: Float32Array) => Int32Array,
): Promise<Fits> {
  const { engine, points, labels } = partition;
  const { keys, scales, squares, sizes } = groups;
  const bonus = sizeBonus(partition, groups);
  const own = new Float32Array(points.rows).fill(-Infinity);
  for (let i = 0; i < points.rows; i++) {
    const home = labels[i];
    const others = sizes[home] - 1;
    if (others === 0) continue;
    const product = dotOfRows(engine.arena, points, i, keys, home) / scales[home];
    own[i] = (product - 1) * factorOf(threshold, others, squares[home] - 2 * product + 1) + bonus(others);
  }
  return { own, ...(await findRivals(partition, groups, threshold, partition, { bonus, rows: choose?.(own) })) };
}

function doubtful(own: Float32Array): Int32Array {
  const enough = Math.max(AT_HOME, own.slice(0, MANY_ROWS).sort()[Math.floor(WORST * MANY_ROWS)]);
  return identity(own.length).filter((i) => own[i] < enough);
}

/**
 * Moves each clip to the group that it fits best, or into one of its own if no score reaches `least`. Without `least`,
 * no group is made or emptied. Returns the share of clips that moved to another group.
 */
export function reassign(partition: Partition, threshold: Threshold, least?: number): Promise<number> {
  const { engine, labels, pinned } = partition;
  return engine.arena.scopeAsync(async (scratch) => {
    const groups = groupsOf(scratch, partition, threshold);
    const choose = labels.length > MANY_ROWS ? doubtful : undefined;
    const { own, rivals, rival } = await measureFits(partition, groups, threshold, choose);
    const left = groups.sizes.slice();
    let moved = 0;
    for (let i = 0, fresh = left.length; i < labels.length; i++) {
      if (pinned[i] || (least === undefined && left[labels[i]] === 1)) continue;
      if (least !== undefined && Math.max(own[i], rival[i]) < least) labels[i] = fresh++;
      // Two lone clips would only swap places; whether they belong together is for `merge` to say.
      else if (rival[i] > own[i] && (own[i] > -Infinity || groups.sizes[rivals[i]] > 1)) {
        left[labels[i]]--;
        labels[i] = rivals[i];
        moved++;
      }
    }
    return moved / labels.length;
  });
}
