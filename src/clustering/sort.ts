// Finds the voices in one view. The count, the centre and the bar depend on each other, so they are refined in turn.
import type { Matrix } from '../numeric/matrix.js';
import { adapt } from './adapt.js';
import { type Bar, barFor } from './bar.js';
import { type Prior, priorFor } from './evidence.js';
import type { Sorting } from './groups.js';
import { identity, renumber, sizesOf } from './members.js';
import { merge } from './merge.js';
import { reassign } from './reassign.js';
import { centringOf, effectiveCount, noiseOf, survey, typicalSimilarity, withinWhitening } from './survey.js';
import { type Heights, TUNING } from './tuning.js';

export interface Outcome {
  /** The bar that fits the collection. */
  bar: Bar;
  /** The labels after the first, cautious merges. */
  cores: Int32Array;
  /** The steady view, adapted, and the similarity of one voice's clips in it. */
  steady?: { points: Matrix; typical: number };
}

const ROUNDS = 2;
/** When more than this share of the clips moved, others may follow. */
const UNSETTLED = 0.005;

/** Pools only if that leaves as many groups as the user asked for. Merging down later beats splitting up. */
async function mergeAndPool(sorting: Sorting, bar: Bar, prior: Prior): Promise<void> {
  const { labels, fewest } = sorting;
  const before = labels.slice();
  await merge(sorting, bar, 1, prior);
  if (renumber(labels) >= fewest) return;
  labels.set(before);
  await merge(sorting, bar, 1);
}

/**
 * A few merges join a speaker's sessions. An avalanche of them joins people who have something else in common, such as
 * a melody, and is done again at a higher score. Too few groups undo it all. The labels have no gaps.
 */
async function joinSessions(sorting: Sorting, bar: Bar): Promise<void> {
  const { labels, fewest } = sorting;
  const before = labels.slice();
  const countOf = (groups: Int32Array): number => effectiveCount(sizesOf(groups)) + TUNING.fewGroups;
  await merge(sorting, bar, 1);
  renumber(labels);
  const excess = Math.log(countOf(before) / countOf(labels)) - TUNING.usualFall;
  if (excess > 0) {
    labels.set(before);
    await merge(sorting, bar, 1 + excess);
  }
  if (renumber(labels) < fewest) labels.set(before);
}

async function refine(sorting: Sorting, bar: Bar, stray: number): Promise<void> {
  if ((await reassign(sorting, bar, stray)) > UNSETTLED) await reassign(sorting, bar, stray);
  renumber(sorting.labels);
}

/**
 * Groups the unit rows of `vectors`, leaving them adapted in `sorting.points`. `steady` is another
 * view of the same clips, on which whole groups are merged at the end; it is overwritten.
 */
export async function sortByVoice(sorting: Sorting, vectors: Matrix, steady?: Matrix): Promise<Outcome> {
  const { engine, points, labels } = sorting;
  const { arena } = engine;
  let found = survey(arena, vectors, identity(labels.length));
  await adapt(engine, points, vectors, {
    mean: found.mean,
    share: (TUNING.firstCentring * points.rows) / (points.rows + 1),
  });
  const noise = noiseOf(arena, points);
  const barOf = (heights: Heights, among = points): Bar =>
    barFor(heights, found.voices, noise, typicalSimilarity(arena, among, labels));
  const fittedBar = (): Bar =>
    barOf({ ...TUNING.fitted, chance: TUNING.fitted.chance + TUNING.novelty * Math.sqrt(found.lone) });

  const settle = async (least: number): Promise<void> => {
    const bar = barOf(TUNING.first);
    await merge(sorting, bar, least);
    await refine(sorting, bar, TUNING.stray);
  };

  await settle(TUNING.cautious);
  const cores = labels.slice();
  await settle((TUNING.cautious + 1) / 2);
  let removed = 0;
  const priorOf = ({ typical }: Bar): Prior => priorFor(found.voices, noise, removed, typical);
  for (let round = 0; round < ROUNDS; round++) {
    found = survey(arena, vectors, labels);
    // The first centring shatters a lone voice, so only groups of several clips speak for more voices.
    const voices = round === 0 ? found.repeated : found.voices;
    const whitening = withinWhitening(arena, vectors, labels);
    const share = centringOf(found, voices, TUNING.halfCentred);
    await adapt(engine, points, vectors, { mean: found.mean, share, whitening });
    removed = found.square * share * (2 - share);
    const bar = fittedBar();
    await mergeAndPool(sorting, bar, priorOf(bar));
    await refine(sorting, bar, TUNING.stray + TUNING.strayRarity * found.rare);
  }
  const bar = fittedBar();
  await mergeAndPool(sorting, bar, priorOf(bar));
  if (!steady) return { bar, cores };
  renumber(labels);
  const seen = survey(arena, steady, labels);
  await adapt(engine, steady, steady, {
    mean: seen.mean,
    share: centringOf(seen, found.voices, TUNING.steadyHalfCentred),
  });
  const shift = TUNING.rarity * seen.rare;
  const { share, chance } = TUNING.steady;
  const steadyBar = barOf({ ...TUNING.steady, share: share - shift, chance: chance + shift }, steady);
  await joinSessions({ ...sorting, points: steady }, steadyBar);
  await reassign(sorting, bar);
  return { bar, cores, steady: { points: steady, typical: steadyBar.typical } };
}
