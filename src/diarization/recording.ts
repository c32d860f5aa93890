// One recording, from its steps to its turns.
import type { Judge } from '../clustering/judge/network.js';
import { renumber } from '../clustering/members.js';
import { row } from '../numeric/matrix.js';
import { addToRow, normaliseRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { defineTask } from '../runtime/task.js';
import { possibleChanges } from './changes.js';
import { loadScorer } from './scorer.js';
import { DIARIZATION, type DiarizationSettings } from './settings.js';
import { type Bounds, findLocalSpeakers, recordingOf } from './speakers.js';
import { joinSteps, type Steps } from './steps.js';
import { type Turn, turnsOf } from './turns.js';

export interface EmbeddedTurn extends Turn {
  /** The probability that the turn is with the right one of the recording's speakers. */
  posterior: number;
  possibleChanges: number[];
  /** The mean of its windows, at length 1. */
  embedding: Float32Array;
}

export interface RecordingJob {
  stretches: Steps[];
  bounds: Bounds;
}

/** Speakers are numbered from 0 as they first speak. */
export function diarizeSteps(
  arena: Arena,
  { stretches, bounds }: RecordingJob,
  scorer: Judge,
  settings: DiarizationSettings = DIARIZATION,
): EmbeddedTurn[] {
  const steps = joinSteps(arena, stretches);
  const rows = steps.starts.length;
  if (rows === 0) return [];
  const embeddings = { rows, cols: steps.embeddings.length / rows, data: steps.embeddings };
  const recording = recordingOf(arena, steps, embeddings, settings);
  const { labels, posteriors } = findLocalSpeakers(recording, scorer, bounds);
  renumber(labels);
  const turns = turnsOf(steps, labels, settings);
  const changes = possibleChanges(arena, steps, recording.points, turns, labels, settings);
  const speakers = Int32Array.from(turns, ({ speaker }) => speaker);
  renumber(speakers);
  const sums = arena.matrix(turns.length, embeddings.cols);
  const certainties = turns.map(({ speaker, steps: { from, to } }, i) => {
    let sum = 0;
    for (let step = from; step < to; step++) {
      const own = labels[step] === speaker;
      addToRow(arena, sums, i, embeddings, step, own ? 1 : 0.01);
      sum += own ? posteriors[step] : 0.5;
    }
    return sum / (to - from);
  });
  normaliseRows(arena, sums);
  return turns.map((turn, i) => ({
    ...turn,
    speaker: speakers[i],
    posterior: certainties[i],
    possibleChanges: changes[i],
    embedding: row(sums, i).slice(),
  }));
}

export const diarizeRecording = defineTask<RecordingJob, EmbeddedTurn[]>('diarizeRecording', async ({ scratch }, job) =>
  diarizeSteps(scratch, job, await loadScorer()),
);
