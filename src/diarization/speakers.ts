// The speakers of one recording. Its segments start in too many groups, the scorer says which of those are one speaker,
// and the hidden Markov model then deals out the steps.

import { sumsOf } from '../clustering/groups.js';
import type { Judge } from '../clustering/judge/network.js';
import { identity, renumber, sizesOf } from '../clustering/members.js';
import { sigmoid } from '../numeric/logistic.js';
import type { Matrix } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { addToRow, dotOfRows, scale } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { gather, groupsOf } from './groups.js';
import { type Alignment, align } from './hmm.js';
import { mergeLikely, mergeToCount } from './merge.js';
import { scoreGroups } from './scorer.js';
import { labelSteps, segmentsOf } from './segments.js';
import type { DiarizationSettings } from './settings.js';
import { followsPause, STEP_SECONDS, type Steps, WINDOW_STEPS } from './steps.js';

/** How many speakers a recording may have. */
export type Bounds = readonly [least: number, most: number];

/** The squared distance of neighbouring windows in most recordings, and the number of pairs that it is worth. */
const USUAL = { distance: 0.9, pairs: 8 };
/** The more distant neighbours may have a change of speaker between them. */
const CLOSEST = 0.75;
const ALIGNMENTS = 2;

/** One recording, as every stage needs it. */
export interface Recording {
  arena: Arena;
  steps: Steps;
  /** The steps' embeddings, in the arena. */
  windows: Matrix;
  /** The windows centred, and scaled so that they stray from their voice's mean by 1. */
  points: Matrix;
  /** Per step, the probability that its speaker is drawn anew. */
  changes: Float64Array;
  settings: DiarizationSettings;
}

function wanderOf(arena: Arena, starts: Float64Array, windows: Matrix): number {
  const hasNeighbour = (step: number): boolean =>
    starts[step + WINDOW_STEPS] - starts[step] < (WINDOW_STEPS + 0.5) * STEP_SECONDS;
  const distances = Float64Array.from(
    identity(windows.rows).filter(hasNeighbour),
    (step) => 2 - 2 * dotOfRows(arena, windows, step, windows, step + WINDOW_STEPS),
  ).sort();
  const kept = distances.subarray(0, Math.ceil(CLOSEST * distances.length));
  return kept.reduce((sum, own) => sum + own, USUAL.pairs * USUAL.distance) / (kept.length + USUAL.pairs);
}

export function recordingOf(arena: Arena, steps: Steps, windows: Matrix, settings: DiarizationSettings): Recording {
  const points = arena.matrix(windows.rows, windows.cols, windows.data);
  centreRows(arena, points);
  scale(arena, points.data, Math.sqrt(2 / wanderOf(arena, steps.starts, windows)));
  const changes = steps.starts.map((_, step) =>
    sigmoid(followsPause(steps, step) ? settings.changeInPause : settings.change),
  );
  return { arena, steps, windows, points, changes, settings };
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

/** The model may leave a speaker with no step, so this stops short of leaving under `least`. */
function refined(recording: Recording, labels: Int32Array, least: number, fewestSteps = 1): Alignment {
  let alignment: Alignment = { labels, posteriors: new Float32Array(labels.length).fill(1 / renumber(labels)) };
  for (let round = 0; round < ALIGNMENTS; round++) {
    const next = realign(recording, alignment.labels, fewestSteps);
    if (renumber(next.labels) < least) break;
    alignment = next;
  }
  return alignment;
}

/** Per step, its speaker. A recording with too little speech for `least` speakers gets fewer. */
export function findLocalSpeakers(recording: Recording, scorer: Judge, [least, most]: Bounds): Alignment {
  const { arena, steps, windows, settings } = recording;
  const segments = segmentsOf(arena, steps, windows, 2 * least);
  const first = gather(arena, segments, 2 * least);
  const groups = groupsOf(arena, segments, first);
  const odds = groups.steps.length > 1 ? scoreGroups(arena, scorer, groups) : new Float32Array(1);
  const stepsIn = (clusters: Int32Array): Int32Array =>
    labelSteps(
      segments.list,
      first.map((group) => clusters[group]),
    );
  const likely = mergeLikely(groups, odds, settings);
  const alignment = refined(recording, stepsIn(likely), 1, settings.fewestSeconds / STEP_SECONDS);
  const found = renumber(alignment.labels);
  if (found >= least && found <= most) return alignment;
  const counted = stepsIn(mergeToCount(groups, odds, found < least ? least : most));
  return refined(recording, counted, renumber(counted));
}
