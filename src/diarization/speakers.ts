// The speakers of one recording. Its windows start in too many groups. The hidden Markov model deals out the steps, groups
// are merged unless they lie further apart than one voice wanders, and the two take turns. Distances are measured against
// the difference between neighbouring windows, so a channel that all the voices share plays no part.

import { sumsOf } from '../clustering/groups.js';
import { identity, renumber, sizesOf } from '../clustering/members.js';
import { unitRows } from '../clustering/rows.js';
import { kMeans } from '../numeric/kmeans.js';
import { sigmoid } from '../numeric/logistic.js';
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { addToRow, dotOfRows, scale } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { type Alignment, align } from './hmm.js';
import { type Merging, mergeGroups } from './merge.js';
import type { DiarizationSettings } from './settings.js';
import { followsPause, isWideBand, STEP_SECONDS, type Steps, WINDOW_STEPS } from './steps.js';

/** How many speakers a recording may have. */
export type Bounds = readonly [least: number, most: number];

/** About five minutes. Each such part of a recording finds its own groups first. */
const PART_STEPS = 1280;
const MOST_GROUPS = 20;
/** The squared distance of neighbouring windows in most recordings, and the number of pairs that it is worth. */
const USUAL = { distance: 0.9, pairs: 8 };
/** The more distant neighbours may have a change of speaker between them. */
const CLOSEST = 0.75;
/** The mean of this many windows is half voice and half chance. */
const HALF_STEPS = 15;

/** The windows centred, and scaled so that they stray from their voice's mean by 1. */
export function normalised(arena: Arena, { starts }: Steps, windows: Matrix): Matrix {
  const hasNeighbour = (step: number): boolean =>
    starts[step + WINDOW_STEPS] - starts[step] < (WINDOW_STEPS + 0.5) * STEP_SECONDS;
  const distances = Float64Array.from(
    identity(windows.rows).filter(hasNeighbour),
    (step) => 2 - 2 * dotOfRows(arena, windows, step, windows, step + WINDOW_STEPS),
  ).sort();
  const kept = distances.subarray(0, Math.ceil(CLOSEST * distances.length));
  const distance = kept.reduce((sum, own) => sum + own, USUAL.pairs * USUAL.distance) / (kept.length + USUAL.pairs);
  const points = arena.matrix(windows.rows, windows.cols, windows.data);
  centreRows(arena, points);
  scale(arena, points.data, Math.sqrt(2 / distance));
  return points;
}

/** One recording, as every stage needs it. */
interface Recording {
  arena: Arena;
  /** The windows as they came, and `normalised`. */
  windows: Matrix;
  points: Matrix;
  /** Per step, the probability that its speaker is drawn anew. */
  changes: Float64Array;
  settings: DiarizationSettings;
}

/** Deals all the steps to the groups that have `fewest` of them, or half as many as the largest. */
function realign({ arena, points, changes, settings }: Recording, labels: Int32Array, fewest = 1): Alignment {
  const sizes = sizesOf(labels);
  const least = Math.max(1, Math.min(fewest, sizes.reduce((most, size) => Math.max(most, size)) / 2));
  const kept = identity(sizes.length).filter((group) => sizes[group] >= least);
  return arena.scope((scratch) => {
    const sums = sumsOf(scratch, points, labels, sizes.length);
    const means = scratch.matrix(kept.length, sums.cols);
    for (const [s, group] of kept.entries()) addToRow(scratch, means, s, sums, group, 1 / sizes[group]);
    const total = kept.reduce((sum, group) => sum + sizes[group], 0);
    const shares = Float64Array.from(kept, (group) => sizes[group] / total);
    return align(scratch, points, { means, shares, sharpness: settings.sharpness, changes });
  });
}

/** Merges the groups that are nearer than a squared distance, beyond what chance adds. */
function mergeWithin({ arena, points, settings }: Recording, labels: Int32Array, most: number, fewest: number): void {
  const cost: Merging['cost'] = (distance, a, b) => distance - settings.chance * WINDOW_STEPS * (1 / a + 1 / b);
  mergeGroups(arena, points, labels, { cost, most, fewest });
}

/**
 * The squared distance from which groups are two speakers. It follows the variance between the groups, since people who
 * share a room and a microphone all lie close together. Renumbers `labels`.
 */
export function limitOf(arena: Arena, points: Matrix, labels: Int32Array, settings: DiarizationSettings): number {
  const sums = sumsOf(arena, points, labels, renumber(labels));
  const between = sizesOf(labels).reduce(
    (sum, size, group) => sum + dotOfRows(arena, sums, group, sums, group) / size - settings.chance * WINDOW_STEPS,
    0,
  );
  return Math.max(settings.leastDistance, Math.min(settings.mostDistance, (settings.spread * between) / points.rows));
}

/** Joins a person's sittings and manners, which can lie far apart among the points and still have nearly one voice. */
function joinAlike(arena: Arena, voices: Matrix, labels: Int32Array, sameVoice: number, fewest = 1): void {
  const shrinkage = (steps: number): number => Math.sqrt(steps / (steps + HALF_STEPS));
  const cost: Merging['cost'] = (_, a, b, cosine) => -cosine / shrinkage(a) / shrinkage(b);
  mergeGroups(arena, voices, labels, { cost, most: -sameVoice, fewest });
}

/** Too many groups, and at least `least`. */
function firstGroups(whole: Recording, least: number): Int32Array {
  const { arena, points, changes, settings } = whole;
  const first = new Int32Array(points.rows);
  for (const { from, to } of blocks(points.rows, Math.ceil(points.rows / Math.ceil(points.rows / PART_STEPS)))) {
    const part = { ...whole, points: rowRange(points, from, to), changes: changes.subarray(from) };
    const wanted = Math.min(MOST_GROUPS, Math.ceil(((to - from) * STEP_SECONDS) / settings.groupSeconds));
    const count = Math.min(to - from, Math.max(2 * least, wanted));
    const groups = kMeans(arena, part.points, count, new Random(0), { iterations: 6 });
    const { labels } = realign(part, groups);
    if (to - from < points.rows) mergeWithin(part, labels, settings.leastDistance, 2 * least);
    first.set(
      (new Set(labels).size < least ? groups : labels).map((label) => from + label),
      from,
    );
  }
  return first;
}

/** Merging and aligning in turn. */
function settled(recording: Recording, start: Int32Array, distance: number, fewest: number): Alignment {
  let own: Alignment = { labels: start.slice(), posteriors: new Float32Array(0) };
  for (const share of [0.5, 1, 1, 1]) {
    mergeWithin(recording, own.labels, share * distance, fewest);
    own = realign(recording, own.labels, recording.settings.fewestSeconds / STEP_SECONDS);
  }
  return own;
}

/** As many speakers as the recording shows. */
function unbounded(recording: Recording, steps: Steps, first: Int32Array): Alignment {
  const { arena, windows, points, settings } = recording;
  const limit = limitOf(arena, points, first.slice(), settings);
  const isCall = !isWideBand([steps]);
  let alignment = settled(recording, first, limit, 1);
  if (isCall && renumber(alignment.labels) > 2) {
    const pair = settled(recording, alignment.labels, Math.min(settings.mostDistance, settings.thirdOnCall * limit), 2);
    if (renumber(pair.labels) === 2) alignment = pair;
  }
  const voices = unitRows(arena, windows, identity(windows.rows), { from: 0, to: steps.voiceColumns });
  joinAlike(arena, voices, alignment.labels, settings.sameVoice, isCall ? 2 : 1);
  if (isCall) joinAlike(arena, voices, alignment.labels, settings.sameOnCall);
  return alignment;
}

/** By Ward's criterion, so that stray windows find a home before two speakers merge. It overwrites `first`. */
function counted(recording: Recording, first: Int32Array, count: number): Alignment {
  const { arena, points } = recording;
  mergeGroups(arena, points, first, { cost: (distance, a, b) => distance / (1 / a + 1 / b), fewest: count });
  let alignment: Alignment = { labels: first, posteriors: new Float32Array(points.rows).fill(1 / count) };
  for (let round = 0; round < 3; round++) {
    const next = realign(recording, alignment.labels);
    // The model may leave a speaker with no step, which the count forbids.
    if (renumber(next.labels) < renumber(alignment.labels)) break;
    alignment = next;
  }
  return alignment;
}

/** Per step, its speaker. A recording with too little speech for `least` speakers gets fewer. */
export function findLocalSpeakers(
  arena: Arena,
  steps: Steps,
  { points, windows }: Pick<Recording, 'points' | 'windows'>,
  [least, most]: Bounds,
  settings: DiarizationSettings,
): Alignment {
  const odds = (step: number): number => (followsPause(steps, step) ? settings.changeInPause : settings.change);
  const recording = { arena, windows, points, settings, changes: steps.starts.map((_, step) => sigmoid(odds(step))) };
  const first = firstGroups(recording, least);
  if (least === most) return counted(recording, first, least);
  const alignment = unbounded(recording, steps, first);
  const found = renumber(alignment.labels);
  return found >= least && found <= most ? alignment : counted(recording, first, found < least ? least : most);
}
