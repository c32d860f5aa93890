// How likely a clip is to be with the right speaker: a logistic model of its fit, its rival and its group.

import { sigmoid } from '../numeric/logistic.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { type Groups, groupsOf, type Partition } from './groups.js';
import { findNeighbours } from './neighbours.js';
import { measureFits } from './reassign.js';
import type { Outcome } from './refine.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';

const NEIGHBOURS = 4;
/** Log-odds per unit of each piece of evidence, for a model that has no card. `npm run fit` sets them. */
export const CONFIDENCE = {
  base: 5.6,
  fit: 0.857,
  rival: -1.03,
  contest: -1.37,
  kinship: -1.94,
  looseness: -1.23,
  lone: 0.98,
  smallness: -1.61,
  crowding: -4.64,
  fewness: -2,
  length: 3.2,
};
export type Weights = typeof CONFIDENCE;

/** A score above this says no more, and a rival within this much of a clip's own score contests it. */
const BEST_FIT = 2.2;
const CLOSE = 0.5;
/** Any two groups may score this much. */
const LEAST_KINSHIP = 0.6;
/** The clips' mean reliability to this power is 1 for whole sentences, and near 0 under 3 s. */
const LENGTH_POWER = 16;
/** A group is likelier a splinter as it falls under the size that is usual for a clip, up to this factor. */
const SMALLEST = 6;
/** Larger groups count as this size, so that one talkative speaker does not dwarf the rest. */
const FULL_SIZE = 100;

/** The probability that a clip is in its speaker's main group. */
export function confidenceOf(evidence: Weights, weights: Record<string, number> = CONFIDENCE): number {
  let odds = 0;
  for (const name in evidence) odds += weights[name] * evidence[name as keyof Weights];
  return sigmoid(odds);
}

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

/** Per clip, what its confidence is made from, and the other group that it fits best. */
export function gatherEvidence(
  partition: Partition,
  { threshold, cores, steady }: Outcome,
): Promise<{ evidenceOf(clip: number): Weights; rivals: Int32Array }> {
  const { engine, labels, reliability } = partition;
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
    const [sizes, named] = [groups.sizes.slice(), groups.names.slice()];
    const looseness = Float32Array.from(sizes, (size, group) => {
      return 1 - shapeOf(threshold, size, groups.squares[group]).coherence ** 2 / threshold.typical;
    });
    const contests = own.map((fit, i) =>
      fit > -Infinity ? Math.min(1, Math.max(0, 1 + (rival[i] - fit) / CLOSE)) : 0,
    );
    const meanOf = (value: (clip: number) => number): number =>
      labels.reduce((sum, _, i) => sum + value(i), 0) / labels.length;
    // How hard the whole collection is.
    const [crowding, length] = [meanOf((i) => kin[labels[i]]), meanOf((i) => reliability[i]) ** LENGTH_POWER];
    const logSize = (i: number): number => Math.log(Math.min(sizes[labels[i]], FULL_SIZE));
    const usualSize = meanOf(logSize);
    const evidenceOf = (i: number): Weights => {
      const group = labels[i];
      const lone = Number(sizes[group] === 1);
      return {
        base: 1,
        fit: lone ? 0 : Math.max(0, Math.min(own[i], bonds[i], BEST_FIT)),
        rival: lone ? 0 : Math.min(BEST_FIT, Math.max(0, rival[i])),
        contest: contests[i],
        kinship: kin[group],
        looseness: Math.max(-0.5, looseness[group]),
        lone,
        smallness: named[group] < 0 ? Math.min(Math.log(SMALLEST), Math.max(0, usualSize - logSize(i))) : 0,
        crowding,
        fewness: 1 / sizes.length,
        length,
      };
    };
    return { evidenceOf, rivals };
  });
}
