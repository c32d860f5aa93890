// The speakers of one recording. Its windows start in too many groups. The hidden Markov model deals out the steps, the
// scorer merges the groups that are likeliest one speaker, and the two take turns.

import { sumsOf } from '../clustering/groups.js';
import { identity, renumber, sizesOf } from '../clustering/members.js';
import { voicesAndTimbres } from '../clustering/rows.js';
import { kMeans } from '../numeric/kmeans.js';
import { sigmoid } from '../numeric/logistic.js';
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { addToRow, dotOfRows, scale } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import { type Block, blocks } from '../runtime/task.js';
import { type Alignment, align } from './hmm.js';
import { mergeDownTo } from './merge.js';
import { candidatesOf, type Heard, type Scorer } from './scorer.js';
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
const FEW_GROUPS = 6;
/** A round may merge this share of the groups. */
const PACE = 1 / 4;

/** One recording, as every stage needs it. */
export interface Recording extends Heard {
  arena: Arena;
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

/** `windows` are the embeddings of the `steps`, in the arena. */
export function recordingOf(arena: Arena, steps: Steps, windows: Matrix, settings: DiarizationSettings): Recording {
  const { starts, voiceColumns } = steps;
  const wander = wanderOf(arena, starts, windows);
  const points = arena.matrix(windows.rows, windows.cols, windows.data);
  centreRows(arena, points);
  scale(arena, points.data, Math.sqrt(2 / wander));
  const views = voicesAndTimbres(arena, windows, identity(windows.rows), voiceColumns);
  const changes = starts.map((_, step) =>
    sigmoid(followsPause(steps, step) ? settings.changeInPause : settings.change),
  );
  return { arena, points, views, starts, wander, isNarrow: !isWideBand([steps]), changes, settings };
}

function partOf(whole: Recording, { from, to }: Block): Recording {
  return {
    ...whole,
    points: rowRange(whole.points, from, to),
    views: whole.views.map((view) => rowRange(view, from, to)),
    starts: whole.starts.subarray(from, to),
    changes: whole.changes.subarray(from, to),
  };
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

/** The log-odds from which two of so many groups merge. */
function barOf({ isNarrow, settings }: Recording, count: number): number {
  const crowd = settings.crowdOdds * Math.max(0, Math.log(count / FEW_GROUPS));
  return settings.mergeOdds + crowd - (isNarrow && count > 2 ? settings.callOdds / (count - 2) : 0);
}

/** Merges the likeliest pairs in place, each group once at most, and says whether there were any. */
function mergeRound(recording: Recording, scorer: Scorer, labels: Int32Array, fewest: number): boolean {
  const count = renumber(labels);
  if (count <= fewest) return false;
  const [parents, busy] = [identity(count), new Set<number>()];
  recording.arena.scope((scratch) => {
    const candidates = candidatesOf(scratch, recording, labels);
    const { farthest, sameVoice } = recording.settings;
    const bar = barOf(recording, count);
    const mayBeOne = candidates.gaps.map(({ distance, cosine }) => distance <= farthest || cosine >= sameVoice);
    const odds = scorer(scratch, candidates, labels);
    const likely = identity(odds.length).filter((pair) => mayBeOne[pair] && odds[pair] >= bar);
    const most = Math.min(count - fewest, Math.max(1, Math.floor(PACE * count)));
    for (const pair of likely.sort((a, b) => odds[b] - odds[a]).subarray(0, most)) {
      const [a, b] = candidates.pairs[pair];
      if (busy.has(a) || busy.has(b)) continue;
      busy.add(a).add(b);
      parents[a] = b;
    }
  });
  labels.set(labels.map((label) => parents[label]));
  return busy.size > 0;
}

/** Merging and aligning in turn, until the scorer is content or `fewest` groups are left. */
function settled(recording: Recording, scorer: Scorer, start: Int32Array, fewest = 1): Alignment {
  let labels: Int32Array = start.slice();
  for (;;) {
    for (let round = 1; mergeRound(recording, scorer, labels, fewest); round++)
      if (round % 2 === 0 && renumber(labels) <= MOST_GROUPS) ({ labels } = realign(recording, labels));
    const alignment = realign(recording, labels, recording.settings.fewestSeconds / STEP_SECONDS);
    ({ labels } = alignment);
    if (!mergeRound(recording, scorer, labels, fewest)) return alignment;
  }
}

/** Too many groups, and at least `least`. A long recording's parts each leave fewer. */
function firstGroups(whole: Recording, scorer: Scorer, least: number): Int32Array {
  const { arena, points, settings } = whole;
  const first = new Int32Array(points.rows);
  const cautious = { ...settings, mergeOdds: settings.partOdds, crowdOdds: 0, callOdds: 0 };
  for (const block of blocks(points.rows, Math.ceil(points.rows / Math.ceil(points.rows / PART_STEPS)))) {
    const part = partOf(whole, block);
    const { rows } = part.points;
    const wanted = Math.min(MOST_GROUPS, Math.ceil((rows * STEP_SECONDS) / settings.groupSeconds));
    const groups = kMeans(arena, part.points, Math.min(rows, Math.max(2 * least, wanted)), new Random(0), {
      iterations: 6,
    });
    let { labels } = realign(part, groups);
    if (rows < points.rows) ({ labels } = settled({ ...part, settings: cautious }, scorer, labels, 2 * least));
    first.set(
      (new Set(labels).size < least ? groups : labels).map((label) => block.from + label),
      block.from,
    );
  }
  return first;
}

/** By Ward's criterion, so that stray windows find a home before two speakers merge. It overwrites `first`. */
function counted(recording: Recording, first: Int32Array, count: number): Alignment {
  const { arena, points } = recording;
  mergeDownTo(arena, points, first, count);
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
export function findLocalSpeakers(recording: Recording, scorer: Scorer, [least, most]: Bounds): Alignment {
  const first = firstGroups(recording, scorer, least);
  if (least === most) return counted(recording, first, least);
  const alignment = settled(recording, scorer, first);
  const found = renumber(alignment.labels);
  return found >= least && found <= most ? alignment : counted(recording, first, found < least ? least : most);
}
