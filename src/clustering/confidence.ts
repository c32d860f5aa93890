// How likely a clip is to be with the right speaker: a logistic model of its fit, its rival and its group.

import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { type Groups, groupsOf, type Partition } from './groups.js';
import { findNeighbours } from './neighbours.js';
import { measureFits } from './reassign.js';
import type { Outcome } from './refine.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';

const NEIGHBOURS = 4;
/** Log-odds, fitted to the mistakes on the sets in bench/accuracy. */
const WEIGHTS = { base: 2.9, fit: 4, rival: -2, kinship: -7, smallness: 2.4, loneBase: 3.7, loneKinship: -2.8 };
/** Any two groups may score this much. */
const LEAST_KINSHIP = 0.6;
/** A group counts as small from the first of these shares of the mean size down to the second. */
const SMALL = [0.67, 0.18];

const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));

/** Each group's best score with a larger group, of which it may be a stray part. */
function kinship({ engine, budget, random }: Partition, { keys, sizes, names }: Groups): Promise<Float32Array> {
  return engine.arena.scopeAsync(async (scratch) => {
    const { ids, scores } = await findNeighbours(engine, scratch, keys, keys, { count: NEIGHBOURS, budget, random });
    const best = new Float32Array(sizes.length).fill(LEAST_KINSHIP);
    for (const [at, other] of ids.entries()) {
      const group = Math.floor(at / NEIGHBOURS);
      if (names[group] < 0 && other !== group && sizes[other] >= sizes[group])
        best[group] = Math.max(best[group], scores[at]);
    }
    return best;
  });
}

/**
 * Per clip, the score of its core with the rest of its group; ∞ where the core is most of the group. Clips of a rare
 * voice that was merged by mistake fit their group well, but only because of each other.
 */
function bondsOf(
  arena: Arena,
  partition: Partition,
  groups: Groups,
  cores: Int32Array,
  threshold: Threshold,
): Float32Array {
  const { labels } = partition;
  const numbers = new Map<number, number>();
  const pieces = labels.map((group, i) => {
    const key = group * labels.length + cores[i];
    return numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  });
  const { keys, scales, squares, sizes } = groupsOf(arena, { ...partition, labels: pieces }, threshold);
  return Float32Array.from(pieces, (piece, i) => {
    const group = labels[i];
    const rest = groups.sizes[group] - sizes[piece];
    if (rest < sizes[piece]) return Infinity;
    const product = dotOfRows(arena, keys, piece, groups.keys, group) / scales[piece] / groups.scales[group];
    const restShape = shapeOf(threshold, rest, groups.squares[group] - 2 * product + squares[piece]);
    return (
      (product - squares[piece]) /
      (rest * sizes[piece]) /
      thresholdBetween(threshold, shapeOf(threshold, sizes[piece], squares[piece]), restShape)
    );
  });
}

/** Per clip, its confidence and the other group that it fits best. A named clip is certain. */
export function assess(
  partition: Partition,
  { threshold, cores, steady }: Outcome,
): Promise<{ confidence: Float32Array; rivals: Int32Array }> {
  const { engine, labels, names } = partition;
  return engine.arena.scopeAsync(async (scratch) => {
    const groups = groupsOf(scratch, partition, threshold);
    const { own, rival, rivals } = await measureFits(partition, groups, threshold);
    const kin = await kinship(partition, groups);
    if (steady) {
      const other = await kinship(
        partition,
        groupsOf(scratch, { ...partition, points: steady.points }, { ...threshold, typical: steady.typical }),
      );
      for (const group of kin.keys()) kin[group] = (kin[group] + other[group]) / 2;
    }
    const bonds = bondsOf(scratch, partition, groups, cores, threshold);
    const confidence = own.map((fit, i) => {
      if (names[i] >= 0) return 1;
      const group = labels[i];
      if (groups.sizes[group] === 1) return logistic(WEIGHTS.loneBase + WEIGHTS.loneKinship * kin[group]);
      const share = (groups.sizes[group] * kin.length) / labels.length;
      const smallness = groups.names[group] < 0 ? Math.log(Math.min(1, Math.max(share, SMALL[1]) / SMALL[0])) : 0;
      const clip = WEIGHTS.fit * Math.min(fit, bonds[i]) + WEIGHTS.rival * Math.max(0, rival[i]);
      return logistic(WEIGHTS.base + clip + WEIGHTS.kinship * kin[group] + WEIGHTS.smallness * smallness);
    });
    return { confidence, rivals };
  });
}
