// From the speaker of every step to turns: cut where the speech or the speaker ends, with a second voice in overlaps.
import { BLOCKS_PER_STEP } from '../embedding/neural/network.js';
import type { Block } from '../runtime/task.js';
import type { DiarizationSettings } from './settings.js';
import { BLOCK_SECONDS, type Steps } from './steps.js';

export interface Turn {
  speaker: number;
  /** Seconds in the file. */
  start: number;
  end: number;
  /** Seconds of speech, and of another voice within this turn, whether or not that has a turn. */
  speech: number;
  overlap: number;
  /** The steps that it touches. */
  steps: Block;
}

/** Shorter speech with a pause on both sides is a click or a breath. A second voice needs twice as long. */
const SHORTEST_SECONDS = 0.2;
/** Blocks on each side over which the detector's log-odds are averaged. */
const SMOOTHING = 1;
/** The second voice of an overlap speaks alone within this time. */
const NEAR_SECONDS = 20;
/** Most overlaps are at a change of speaker. A second or a pause away from one, they take these log-odds more. */
const AWAY_ODDS = 6;
/** There, so many more are enough to count a second voice that gets no turn. */
const UNPLACED_ODDS = 4;

const stepOf = (block: number): number => Math.floor(block / BLOCKS_PER_STEP);

function smoothed(odds: Float32Array, times: Float64Array): Float32Array {
  return odds.map((own, block) => {
    let sum = 0;
    for (let k = -SMOOTHING; k <= SMOOTHING; k++) {
      sum += Math.abs(times[block + k] - times[block]) < (SMOOTHING + 0.5) * BLOCK_SECONDS ? odds[block + k] : own;
    }
    return sum / (2 * SMOOTHING + 1);
  });
}

/** Two speak, but no other speaker is near enough to be the second. */
const UNPLACED = -2;

/** Per block, the other speaker who is nearest in time where two speak, or else −1 or `UNPLACED`. */
function secondVoices(first: Int32Array, times: Float64Array, excess: Float32Array): Int32Array {
  return first.map((own, block) => {
    if (own < 0 || excess[block] <= 0) return -1;
    const unplaced = excess[block] > UNPLACED_ODDS ? UNPLACED : -1;
    const reach = excess[block] > AWAY_ODDS ? NEAR_SECONDS : 1;
    for (let k = 1; k < reach / BLOCK_SECONDS; k++) {
      for (const other of [block - k, block + k]) {
        if (first[other] >= 0 && first[other] !== own && Math.abs(times[other] - times[block]) < NEAR_SECONDS) {
          const isUnbroken =
            Math.abs(times[other] - times[block]) < (k + 0.5) * BLOCK_SECONDS &&
            !first.subarray(Math.min(block, other), Math.max(block, other)).includes(-1);
          const away = isUnbroken ? Math.min(1, k * BLOCK_SECONDS) : 1;
          return excess[block] > AWAY_ODDS * away ? first[other] : unplaced;
        }
      }
    }
    return unplaced;
  });
}

/** A turn goes on through a pause up to `longest`, unless another speaker has the floor in it. */
function joinBlocks(first: Int32Array, second: Int32Array, times: Float64Array, longest: number): Turn[] {
  const turns: Turn[] = [];
  let open: Turn[] = [];
  for (const [block, time] of times.entries()) {
    if (first[block] < 0) continue;
    const speakers = second[block] < 0 ? [first[block]] : [first[block], second[block]];
    open = speakers.map((speaker) => {
      let turn = open.find((other) => other.speaker === speaker && time - other.end <= longest);
      if (!turn) {
        turn = { speaker, start: time, end: time, speech: 0, overlap: 0, steps: { from: stepOf(block), to: 0 } };
        turns.push(turn);
      }
      turn.end = time + BLOCK_SECONDS;
      turn.speech += BLOCK_SECONDS;
      if (second[block] === UNPLACED) turn.overlap += BLOCK_SECONDS;
      turn.steps.to = stepOf(block) + 1;
      return turn;
    });
  }
  return turns;
}

/** Widens the turns into the pauses around them, and measures their overlaps. They are in order of their starts. */
function pad(turns: Turn[], padding: number): void {
  let last: Turn | undefined;
  for (const [i, turn] of turns.entries()) {
    for (let j = i + 1; turns[j]?.start < turn.end; j++) {
      const shared = Math.min(turn.end, turns[j].end) - turns[j].start;
      turn.overlap += shared;
      turns[j].overlap += shared;
    }
    const pause = turn.start - (last?.end ?? -Infinity);
    const room = Math.min(padding, pause / 2);
    if (room > 0) turn.start -= room;
    if (room > 0 && last) last.end += room;
    if (!last || turn.end > last.end) last = turn;
  }
  if (last) last.end += padding;
}

/** In order of their starts. `labels` has the speaker of each step. */
export function turnsOf(steps: Steps, labels: Int32Array, settings: DiarizationSettings): Turn[] {
  const times = Float64Array.from(
    steps.speech,
    (_, block) => steps.starts[stepOf(block)] + (block % BLOCKS_PER_STEP) * BLOCK_SECONDS,
  );
  const [speech, overlap] = [steps.speech, steps.overlap].map((odds) => smoothed(odds, times));
  const first = Int32Array.from(speech, (odds, block) => (odds > settings.speech ? labels[stepOf(block)] : -1));
  const second = secondVoices(
    first,
    times,
    overlap.map((odds) => odds - settings.overlap),
  );
  const turns = joinBlocks(first, second, times, settings.pauseSeconds).filter(
    (turn) => turn.speech >= SHORTEST_SECONDS * (labels[turn.steps.from] === turn.speaker ? 1 : 2),
  );
  pad(turns, settings.paddingSeconds);
  return turns;
}
