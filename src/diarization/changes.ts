// Where a like voice may have taken over within a turn. The evidence is too weak to name anyone, or to cut the turn, but a
// clip for a training set is better cut there.

import { sumsOf } from '../clustering/groups.js';
import { sizesOf } from '../clustering/members.js';
import type { Matrix } from '../numeric/matrix.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Block } from '../runtime/task.js';
import type { DiarizationSettings } from './settings.js';
import { dipAt, hintAt, STEP_SECONDS, type Steps } from './steps.js';
import type { Turn } from './turns.js';

/** The fewest and the most steps on each side of a change. */
const [FEWEST, REACH] = [2, 10];
/** The mean of this many windows is half as noisy as one. */
const HALF_STEPS = 5;
/** Where people talk for longer than this on average, a change is less likely. */
const USUAL_SECONDS = 10;
/** What chance adds to the variance for each speaker, in windows, and the bounds. */
const SPREAD = { chance: 11, least: 0.13, most: 0.42 };

/** Per step of the block, how far apart the mean points before it and from it on are, against chance. */
function contrasts(arena: Arena, points: Matrix, { from, to }: Block): Float64Array {
  const count = to - from;
  const [sums, difference] = [arena.matrix(count + 1, points.cols), arena.matrix(1, points.cols)];
  for (let i = 0; i < count; i++) {
    addToRow(arena, sums, i + 1, sums, i);
    addToRow(arena, sums, i + 1, points, from + i);
  }
  return Float64Array.from({ length: count }, (_, i) => {
    const [before, after] = [Math.min(REACH, i), Math.min(REACH, count - i)];
    if (Math.min(before, after) < FEWEST) return -Infinity;
    addToRow(arena, difference, 0, sums, i, 1 / before + 1 / after, 0);
    addToRow(arena, difference, 0, sums, i - before, -1 / before);
    addToRow(arena, difference, 0, sums, i + after, -1 / after);
    const chance = HALF_STEPS / (HALF_STEPS + before) + HALF_STEPS / (HALF_STEPS + after);
    return dotOfRows(arena, difference, 0, difference, 0) / Math.sqrt(chance);
  });
}

/** The variance between the speakers, within bounds. People who share a room and a microphone all lie close together. */
function spreadOf(arena: Arena, points: Matrix, labels: Int32Array): number {
  const sizes = sizesOf(labels);
  const sums = sumsOf(arena, points, labels, sizes.length);
  const between = sizes.reduce(
    (sum, size, speaker) => sum + dotOfRows(arena, sums, speaker, sums, speaker) / size - SPREAD.chance,
    0,
  );
  return Math.max(SPREAD.least, Math.min(SPREAD.most, between / points.rows));
}

/** For each turn, seconds in the file. `labels` has the speaker of each step, with no gaps. */
export function possibleChanges(
  arena: Arena,
  steps: Steps,
  points: Matrix,
  turns: readonly Turn[],
  labels: Int32Array,
  settings: DiarizationSettings,
): number[][] {
  const floors = turns.filter((turn, i) => turn.speaker !== turns[i - 1]?.speaker).length;
  const patience = Math.log(Math.max(1, (points.rows * STEP_SECONDS) / floors / USUAL_SECONDS));
  const bar =
    settings.changeScore + settings.spreadWeight * spreadOf(arena, points, labels) + settings.patienceWeight * patience;
  return turns.map(({ start, end, steps: { from, to } }) => {
    const scores = arena
      .scope((scratch) => contrasts(scratch, points, { from, to }))
      .map(
        (contrast, i) =>
          contrast + settings.dipWeight * dipAt(steps, from + i) + settings.overlapWeight * hintAt(steps, from + i),
      );
    const isPeak = (i: number): boolean =>
      scores[i] > bar && scores[i] === Math.max(...scores.subarray(Math.max(0, i - FEWEST), i + FEWEST + 1));
    return [...scores.keys()]
      .filter(isPeak)
      .map((i) => (steps.starts[from + i - 1] + STEP_SECONDS + steps.starts[from + i]) / 2)
      .filter((time) => time > start && time < end);
  });
}
