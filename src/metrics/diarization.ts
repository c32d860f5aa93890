// The diarization error rate of the NIST Rich Transcription evaluations, counted as pyannote.metrics counts it.
import type { Cell } from './contingency.js';
import { bestPartners } from './matching.js';

/** Seconds in one recording. */
export interface Turn {
  start: number;
  end: number;
  speaker: string;
}

export interface RecordingTurns {
  found: readonly Turn[];
  truth: readonly Turn[];
}

/** The rates are shares of `speech`. */
export interface DiarizationScores {
  /** The sum of the next three. */
  diarizationErrorRate: number;
  missedSpeech: number;
  falseAlarm: number;
  confusion: number;
  /** The error rate when one match of speakers must serve all the recordings. */
  linkedErrorRate: number;
  /** Seconds of reference speech that were scored. Two people who speak at once count twice. */
  speech: number;
}

/** A time in which nobody starts or stops, with the number of turns that each speaker has open. */
interface Stretch {
  ticks: number;
  found: Map<string, number>;
  truth: Map<string, number>;
}

/** Whole microseconds add up exactly. */
const TICKS = 1e6;

/** `collar` is the whole width, in seconds, of the zone around each reference boundary that is not scored. */
export function scoreTurns(recordings: readonly RecordingTurns[], collar = 0): DiarizationScores {
  const byRecording = recordings.map((turns) => stretchesOf(turns, collar));
  const all = byRecording.flat();
  const ticksOf = (count: (truth: number, found: number) => number): number =>
    all.reduce((sum, { ticks, truth, found }) => sum + ticks * count(voices(truth), voices(found)), 0);
  const speech = ticksOf((truth) => truth);
  const shared = ticksOf(Math.min);
  const [missed, invented] = [speech - shared, ticksOf((_, found) => found) - shared];
  const confused = byRecording.reduce((rest, stretches) => rest - matchedTicks(stretches), shared);
  const rate = (ticks: number): number => (speech > 0 ? ticks / speech : Math.sign(ticks));
  return {
    diarizationErrorRate: rate(missed + invented + confused),
    missedSpeech: rate(missed),
    falseAlarm: rate(invented),
    confusion: rate(confused),
    linkedErrorRate: rate(missed + invented + shared - matchedTicks(all)),
    speech: speech / TICKS,
  };
}

function voices(open: Map<string, number>): number {
  let count = 0;
  for (const turns of open.values()) count += turns;
  return count;
}

function stretchesOf(turns: RecordingTurns, collar: number): Stretch[] {
  const [found, truth, collars] = [0, 1, 2].map(() => new Map<string, number>());
  const events: { tick: number; open: Map<string, number>; speaker: string; step: number }[] = [];
  const add = (open: Map<string, number>, { start, end, speaker }: Turn): void => {
    const [from, to] = [Math.round(start * TICKS), Math.round(end * TICKS)];
    if (to > from) events.push({ tick: from, open, speaker, step: 1 }, { tick: to, open, speaker, step: -1 });
  };
  for (const turn of turns.found) add(found, turn);
  for (const turn of turns.truth.filter(({ start, end }) => end > start)) {
    add(truth, turn);
    for (const edge of [turn.start, turn.end])
      add(collars, { start: edge - collar / 2, end: edge + collar / 2, speaker: '' });
  }
  const stretches: Stretch[] = [];
  let now = 0;
  for (const { tick, open, speaker, step } of events.sort((a, b) => a.tick - b.tick)) {
    if (tick > now && collars.size === 0 && found.size + truth.size > 0)
      stretches.push({ ticks: tick - now, found: new Map(found), truth: new Map(truth) });
    now = tick;
    const count = (open.get(speaker) ?? 0) + step;
    if (count === 0) open.delete(speaker);
    else open.set(speaker, count);
  }
  return stretches;
}

/** The time that is right under the one-to-one match of speakers who are together longest. */
function matchedTicks(stretches: readonly Stretch[]): number {
  const numbers = new Map<string, number>();
  const pairs = new Map<string, Map<number, Cell & { right: number }>>();
  for (const { ticks, found, truth } of stretches) {
    for (const [cluster, ours] of found) {
      const cells = pairs.get(cluster) ?? new Map<number, Cell & { right: number }>();
      pairs.set(cluster, cells);
      for (const [name, theirs] of truth) {
        const speaker = numbers.get(name) ?? numbers.size;
        const cell = cells.get(speaker) ?? { speaker, count: 0, right: 0 };
        numbers.set(name, speaker);
        cells.set(speaker, cell);
        cell.count += ticks * ours * theirs;
        cell.right += ticks * Math.min(ours, theirs);
      }
    }
  }
  const table = [...pairs.values()].map((cells) => [...cells.values()]);
  return bestPartners(table, numbers.size).reduce((sum, cell) => sum + (cell?.right ?? 0), 0);
}
