// From the scorer's odds for every two groups to speakers, by average linkage. Each function gives every group its cluster.
import { linkGroups } from '../clustering/linkage.js';
import { sigmoid } from '../numeric/logistic.js';
import type { Groups } from './groups.js';
import type { DiarizationSettings } from './settings.js';
import { STEP_SECONDS } from './steps.js';

interface Chances {
  table: Float32Array;
  sizes: number[];
  meanOf(a: number, b: number): number;
}

/** The mean chance that the parts of two clusters are one speaker, from a table that the linkage keeps up. */
function chancesOf({ steps }: Groups, odds: Float32Array): Chances {
  const [sizes, count] = [[...steps], steps.length];
  const table = odds.map((own, at) => sigmoid(own) * steps[Math.floor(at / count)] * steps[at % count]);
  return { table, sizes, meanOf: (a, b) => table[a * count + b] / (sizes[a] * sizes[b]) };
}

/** The scorer can take voices unlike any that it has heard for one person's sittings, so plainly different ones stay apart. */
export function mergeLikely(groups: Groups, odds: Float32Array, settings: DiarizationSettings): Int32Array {
  const { table, sizes, meanOf } = chancesOf(groups, odds);
  const [count, voices] = [sizes.length, groups.products[0].slice()];
  const [selves, selfPairs] = [[...groups.selves[0]], [...groups.selfPairs]];
  // The mean cosine of its windows from different segments. A single segment has none, and so is apart from nobody alike.
  const within = (a: number): number => (voices[a * (count + 1)] - selves[a]) / (sizes[a] ** 2 - selfPairs[a] + 1);
  const isApart = (a: number, b: number): boolean =>
    Math.min(sizes[a], sizes[b]) * STEP_SECONDS >= settings.apartSeconds &&
    voices[a * count + b] / (sizes[a] * sizes[b]) < settings.apart * Math.sqrt(within(a) * within(b));
  return linkGroups({
    tables: [table, voices],
    sizes,
    costOf: (a, b) => (isApart(a, b) ? Infinity : -meanOf(a, b)),
    dearest: -settings.together,
    merged(keeper, other) {
      selves[keeper] += selves[other];
      selfPairs[keeper] += selfPairs[other];
    },
  });
}

/** A merge costs more as the clusters are larger, so that stray groups find a home before two speakers merge. */
export function mergeToCount(groups: Groups, odds: Float32Array, count: number): Int32Array {
  const { table, sizes, meanOf } = chancesOf(groups, odds);
  const costOf = (a: number, b: number): number => (1 - meanOf(a, b)) / Math.sqrt(1 / sizes[a] + 1 / sizes[b]);
  return linkGroups({ tables: [table], sizes, costOf, fewest: count });
}
