// Proposes how a speaker comes apart, from the branches that the writer found.
import { groupBy } from '../../files/identity.js';
import type { ReportData } from '../data.js';
import type { Clip, Speaker } from './model.js';

/** More parts than this are never the first proposal. */
const MOST_PROPOSED = 8;
/** Clips from another of the result's speakers are a part of their own if they are this share of the whole. */
const OWN_PART = 0.05;

export interface Proposal {
  /** The likeliest number of parts, and the most there can be. */
  count: number;
  most: number;
  /** The largest first. Within a part, clips that sound alike are next to each other. */
  parts(count: number): Clip[][];
}

export function proposeSplit({ speakers }: ReportData, { clips }: Speaker): Proposal {
  const origins = [...groupBy(clips, ({ origin }) => origin)].sort(([, a], [, b]) => b.length - a.length);
  const isOwn = ([, own]: [number, Clip[]], rank: number): boolean =>
    rank === 0 || own.length >= OWN_PART * clips.length;
  const strays = origins.filter((origin, rank) => !isOwn(origin, rank)).flatMap(([, own]) => own);
  const branches: { clips: Clip[]; gap: number }[] = [];
  for (const [origin, own] of origins.filter(isOwn)) {
    let last = -1;
    for (const [branch, clips] of [...groupBy(own, ({ branch }) => branch)].sort(([a], [b]) => a - b)) {
      // Clustering has told the origins apart already, so they part first.
      branches.push({ clips, gap: last < 0 ? Infinity : Math.max(...speakers[origin].gaps.slice(last, branch)) });
      last = branch;
    }
  }
  const cuts = branches.slice(1).sort((a, b) => (a.gap === b.gap ? 0 : b.gap - a.gap));
  const parts = (count: number): Clip[][] => {
    const starts = new Set([branches[0], ...cuts.slice(0, count - 1)]);
    let part = 0;
    const runs = [...groupBy(branches, (branch) => (starts.has(branch) ? ++part : part)).values()];
    const [first, ...rest] = runs.map((run) => run.flatMap(({ clips }) => clips)).sort((a, b) => b.length - a.length);
    return [first.concat(strays), ...rest];
  };
  const gaps = cuts.map(({ gap }) => gap);
  return { count: Math.min(branches.length, likeliestCount(gaps, clips.length)), most: branches.length, parts };
}

/** Where the falling `gaps` fall by the largest factor. */
function likeliestCount(gaps: readonly number[], clips: number): number {
  let [best, steepest] = [2, 0];
  for (let count = 2; count <= Math.min(MOST_PROPOSED, gaps.length, clips / 3); count++) {
    const fall = gaps[count - 2] / gaps[count - 1];
    if (fall > steepest) [best, steepest] = [count, fall];
  }
  return best;
}
