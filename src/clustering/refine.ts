// Finds the voices in one view. The count, the centre and the threshold depend on each other, so they are refined in turn.
import type { Matrix } from '../numeric/matrix.js';
import { adapt } from './adapt.js';
import { priorFor, type SpeakerPrior } from './evidence.js';
import type { Partition } from './groups.js';
import { grow, sampleOf } from './grow.js';
import { identity, renumber, sizesOf } from './members.js';
import { merge } from './merge.js';
import { reassign } from './reassign.js';
import { fillUnitRows, type Selection } from './rows.js';
import {
  centringOf,
  effectiveCount,
  noiseOf,
  offsetOf,
  statisticsOf,
  typicalSimilarity,
  whiteningOf,
} from './statistics.js';
import { scaled, type Threshold, thresholdFor } from './threshold.js';
import { type ThresholdTerms, TUNING } from './tuning.js';

export interface Outcome {
  /** The threshold that fits the collection. */
  threshold: Threshold;
  /** The labels after the first, cautious merges. */
  cores: Int32Array;
  /** The steady view, adapted, and the similarity of one voice's clips in it. */
  steady?: { points: Matrix; typical: number };
}

const ROUNDS = 2;
/** When more than this share of the clips moved, others may follow. */
const UNSETTLED = 0.005;

/** Pools only if that leaves as many groups as the user asked for. Merging down later beats splitting up. */
async function mergeAndPool(partition: Partition, threshold: Threshold, prior: SpeakerPrior): Promise<void> {
  const { labels, fewest } = partition;
  const before = labels.slice();
  await merge(partition, threshold, 1, prior);
  if (renumber(labels) >= fewest) return;
  labels.set(before);
  await merge(partition, threshold, 1);
}

/**
 * A few merges join a speaker's sessions. An avalanche of them joins people who have something else in common, such as
 * a telephone line, and is done again at a higher score. Too few groups undo it all. The labels have no gaps.
 */
async function joinSessions(partition: Partition, threshold: Threshold): Promise<void> {
  const { labels, fewest } = partition;
  const before = labels.slice();
  const countOf = (groups: Int32Array): number => effectiveCount(sizesOf(groups)) + TUNING.fewGroups;
  await merge(partition, threshold, 1);
  renumber(labels);
  const excess = Math.log(countOf(before) / countOf(labels)) - TUNING.usualFall;
  if (excess > 0) {
    labels.set(before);
    await merge(partition, threshold, 1 + excess);
  }
  if (renumber(labels) < fewest) labels.set(before);
}

async function refine(partition: Partition, threshold: Threshold, stray: number): Promise<void> {
  if ((await reassign(partition, threshold, stray)) > UNSETTLED) await reassign(partition, threshold, stray);
  renumber(partition.labels);
}

/**
 * Groups the unit rows of `selection`, leaving them adapted in `partition.points`. `steady` is another
 * view of the same clips, on which whole groups are merged at the end; it is overwritten.
 */
export async function clusterView(whole: Partition, selection: Selection, steady?: Matrix): Promise<Outcome> {
  const { engine, calibration } = whole;
  const { arena } = engine;
  const start = whole.labels.slice();
  let partition = sampleOf(whole);
  let { points, labels } = partition;
  await fillUnitRows(engine, points, selection);
  let found = statisticsOf(arena, points, identity(labels.length));
  await adapt(engine, points, points, {
    mean: found.mean,
    share: (TUNING.firstCentring * points.rows) / (points.rows + 1),
  });
  const noise = noiseOf(arena, points);
  const reliability = partition.reliability.reduce((sum, value) => sum + value) / labels.length;
  const brevity = 1 + calibration.brevity * (1 - reliability);
  const thresholdOf = (terms: ThresholdTerms, among = points): Threshold =>
    scaled(
      thresholdFor(terms, found.voices, noise, typicalSimilarity(arena, among, labels)),
      among === points
        ? { share: brevity * calibration.share, chance: calibration.chance }
        : { share: brevity ** TUNING.steadyBrevity * calibration.steady, chance: calibration.steady },
    );
  const fittedThreshold = (): Threshold =>
    thresholdOf({ ...TUNING.fitted, chance: TUNING.fitted.chance + TUNING.novelty * Math.sqrt(found.lone) });

  const settle = async (least: number): Promise<void> => {
    const threshold = thresholdOf(TUNING.first);
    await merge(partition, threshold, least);
    await refine(partition, threshold, TUNING.stray);
  };

  await settle(TUNING.cautious);
  // The clips outside the sample pass for one core.
  const cores = new Int32Array(start.length).fill(start.length - 1);
  cores.set(labels);
  await settle((TUNING.cautious + 1) / 2);
  let [removed, offset] = [0, 0];
  const priorOf = ({ typical }: Threshold): SpeakerPrior => priorFor(found.voices, noise, removed, typical);
  for (let round = 0; round < ROUNDS; round++) {
    await fillUnitRows(engine, whole.points, selection);
    if (round === 0) offset = offsetOf(arena, points, cores.subarray(0, points.rows), calibration.unshared);
    found = statisticsOf(arena, points, labels, calibration.leastOfOne * reliability, {
      least: TUNING.leastOfSittings * calibration.leastOfOne,
      offset,
    });
    // The first centring shatters a lone voice, so only groups of several clips speak for more voices.
    const voices = round === 0 ? found.repeated : found.voices;
    const whitening = whiteningOf(arena, points, labels, found, reliability);
    const share = centringOf(found, voices, TUNING.halfCentred, offset);
    await adapt(engine, whole.points, whole.points, { mean: found.mean, share, whitening });
    const channel = offset > TUNING.offsetError ? offset : 0;
    removed = Math.max(0, (found.square * share * (2 - share) - channel) / (1 - channel));
    const threshold = fittedThreshold();
    if (round === 0) {
      // The groups so far were only to measure the collection by.
      partition = whole;
      ({ points, labels } = whole);
      labels.set(start);
      await grow(partition, threshold);
    }
    await mergeAndPool(partition, threshold, priorOf(threshold));
    await refine(partition, threshold, TUNING.stray + TUNING.strayRarity * found.rare);
  }
  const threshold = fittedThreshold();
  await mergeAndPool(partition, threshold, priorOf(threshold));
  if (!steady) return { threshold, cores };
  renumber(labels);
  const seen = statisticsOf(arena, steady, labels);
  const steadyOffset = offsetOf(arena, steady, labels, TUNING.steadyUnshared);
  await adapt(engine, steady, steady, {
    mean: seen.mean,
    share: centringOf(seen, found.voices, TUNING.steadyHalfCentred, steadyOffset),
  });
  const shift = TUNING.rarity * seen.rare;
  const { share, chance } = TUNING.steady;
  const steadyThreshold = thresholdOf({ ...TUNING.steady, share: share - shift, chance: chance + shift }, steady);
  await joinSessions({ ...partition, points: steady }, steadyThreshold);
  await reassign(partition, threshold);
  return { threshold, cores, steady: { points: steady, typical: steadyThreshold.typical } };
}
