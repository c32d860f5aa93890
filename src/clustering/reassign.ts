// The refinement of Mehrabani and Hansen, with a group's sum in place of the median over its clips.
import { dotOfRows } from '../numeric/vector.js';
import { type Groups, groupsOf, type Partition } from './groups.js';
import { findNeighbours } from './neighbours.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';
import { TUNING } from './tuning.js';

const CANDIDATES = 4;
/** The bonus for size ends here, or a huge group would take in every rare voice. */
const LARGE = 20;

/** One entry per clip. */
export interface Fits {
  /** Its score with the rest of its own group; −∞ when it is alone. */
  own: Float32Array;
  /** The best of the other groups, or −1, and its score with that. */
  rivals: Int32Array;
  rival: Float32Array;
}

export function measureFits(
  { engine, points, labels, budget, random }: Partition,
  groups: Groups,
  threshold: Threshold,
): Promise<Fits> {
  const { keys, scales, squares, sizes } = groups;
  const clip = shapeOf(threshold, 1, 1);
  // A larger group is the likelier home, other things being equal, and the more so where clips are short.
  const factor = (size: number, square: number): number =>
    1 / (size * thresholdBetween(threshold, clip, shapeOf(threshold, size, square)));
  const brevity = 1 - groups.reliability.reduce((sum, value) => sum + value) / labels.length;
  const perLog = TUNING.sizeBonus + TUNING.briefBonus * brevity;
  const bonus = (size: number): number => perLog * Math.log(Math.min(size, LARGE));
  const factors = scales.map((scale, group) => factor(sizes[group], squares[group]) / scale);
  const bonuses = Float32Array.from(sizes, bonus);
  return engine.arena.scopeAsync(async (scratch) => {
    const { ids, scores } = await findNeighbours(engine, scratch, points, keys, { count: CANDIDATES, budget, random });
    const own = new Float32Array(points.rows).fill(-Infinity);
    const rival = own.slice();
    const rivals = new Int32Array(points.rows).fill(-1);
    for (let i = 0; i < points.rows; i++) {
      const home = labels[i];
      const others = sizes[home] - 1;
      const product = dotOfRows(scratch, points, i, keys, home) / scales[home];
      if (others > 0) own[i] = (product - 1) * factor(others, squares[home] - 2 * product + 1) + bonus(others);
      for (let at = i * CANDIDATES; at < (i + 1) * CANDIDATES; at++) {
        const group = ids[at];
        if (group < 0 || group === home) continue;
        const score = scores[at] * factors[group] + bonuses[group];
        if (score <= rival[i]) continue;
        rival[i] = score;
        rivals[i] = group;
      }
    }
    return { own, rivals, rival };
  });
}

/**
 * Moves each clip to the group that it fits best, or into one of its own if no score reaches `least`. Without `least`,
 * no group is made or emptied. Returns the share of clips that moved to another group.
 */
export function reassign(partition: Partition, threshold: Threshold, least?: number): Promise<number> {
  const { engine, labels, pinned } = partition;
  return engine.arena.scopeAsync(async (scratch) => {
    const groups = groupsOf(scratch, partition, threshold);
    const { own, rivals, rival } = await measureFits(partition, groups, threshold);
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
