// The network's view of a recording: for every step of 0.24 s, whether it is speech, and an embedding of its window.
import type { NeuralModel } from '../embedding/neural/model.js';
import { BLOCKS_PER_STEP, runNetwork, STEP_FRAMES } from '../embedding/neural/network.js';
import { embedStatistics } from '../embedding/neural/pooling.js';
import { sigmoid } from '../numeric/logistic.js';
import { addToRow } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { topEvidence } from '../speech/bandwidth.js';
import type { ExtractorFactory } from '../speech/scan/extractor.js';
import type { Stretch } from '../speech/scan/stretch.js';
import { SAMPLE_RATE } from '../speech/settings.js';

export const STEP_SECONDS = 0.24;
export const BLOCK_SECONDS = STEP_SECONDS / BLOCKS_PER_STEP;

/** The steps of a stretch that may hold speech, in order of time. */
export interface Steps {
  /** Seconds in the file. */
  starts: Float64Array;
  /** Per block of 80 ms, the log-odds of speech and of two voices at once. */
  speech: Float32Array;
  overlap: Float32Array;
  /** Steps × the model's dimension, in unit rows. */
  embeddings: Float32Array;
  /** So many of their first columns are the voice, and the rest the timbre. */
  voiceColumns: number;
  /** See `topEvidence`. */
  top: number;
}

/** A window's weights, from its own step outwards. */
const WINDOW = [1, 1, 0.6];
export const WINDOW_STEPS = 2 * WINDOW.length - 1;
/** The mean that the network takes off a frame is that of this many steps around it. */
const MEAN_STEPS = 15;
/** A step none of whose blocks reaches these log-odds is left out. */
const POSSIBLE = -1.5;
/** The detector's log-odds at which a dip in the speech, and a hint of two voices, count half. */
const [DIP_ODDS, HINT_ODDS] = [3, -2];

/** The detector's log-odds in the steps from `from` up to `to`. */
export const blocksOf = (odds: Float32Array, from: number, to = from + 1): Float32Array =>
  odds.subarray(from * BLOCKS_PER_STEP, to * BLOCKS_PER_STEP);

export function stepsOf(arena: Arena, model: NeuralModel, stretch: Omit<Stretch, 'samples' | 'lead'>): Steps {
  const { places, statistics, speech, overlap } = runNetwork(arena, model, stretch, { meanSteps: MEAN_STEPS });
  const kept = [...places.keys()].filter((step) => Math.max(...blocksOf(speech, step)) > POSSIBLE);
  const windows = arena.matrix(kept.length, statistics.cols);
  for (const [i, step] of kept.entries()) {
    addToRow(arena, windows, i, statistics, step);
    // A window ends at a pause, since another voice may follow it.
    for (const side of [-1, 1]) {
      for (let k = 1; k < WINDOW.length && places[kept[i + side * k]] === places[step] + side * k; k++) {
        addToRow(arena, windows, i, statistics, kept[i + side * k], WINDOW[k]);
      }
    }
  }
  const { start, hop } = stretch;
  return {
    starts: Float64Array.from(kept, (step) => (start + places[step] * STEP_FRAMES * hop) / SAMPLE_RATE),
    speech: Float32Array.from(kept.flatMap((step) => [...blocksOf(speech, step)])),
    overlap: Float32Array.from(kept.flatMap((step) => [...blocksOf(overlap, step)])),
    embeddings: embedStatistics(arena, model, windows).data.slice(),
    voiceColumns: model.voice.bias.length,
    top: topEvidence(arena, model.filterbank, stretch),
  };
}

/** A clip's output is the steps of each of its stretches. */
export const stepExtractor: ExtractorFactory<NeuralModel, Steps[]> = (arena, model) => {
  const ended: Steps[][] = [];
  const open: Steps[] = [];
  return {
    filterbank: model.filterbank,
    add: (stretch) => void open.push(arena.scope((scratch) => stepsOf(scratch, model, stretch))),
    end: () => void ended.push(open.splice(0)),
    drop: () => void open.splice(0),
    flush: () => ended.splice(0),
  };
};

/** Joins the stretches of one recording, in whatever order they come. The embeddings are put in the arena. */
export function joinSteps(arena: Arena, stretches: readonly Steps[]): Steps {
  const parts = stretches.filter(({ starts }) => starts.length > 0).sort((a, b) => a.starts[0] - b.starts[0]);
  const join = <T extends Float32Array | Float64Array>(
    field: Exclude<keyof Steps, 'top' | 'voiceColumns'>,
    create: (length: number) => T,
  ): T => {
    const out = create(parts.reduce((sum, part) => sum + part[field].length, 0));
    let at = 0;
    for (const part of parts) {
      out.set(part[field], at);
      at += part[field].length;
    }
    return out;
  };
  const floats = (length: number): Float32Array => arena.f32(length);
  return {
    starts: join('starts', (length) => arena.f64(length)),
    speech: join('speech', floats),
    overlap: join('overlap', floats),
    embeddings: join('embeddings', floats),
    voiceColumns: parts[0]?.voiceColumns,
    top: parts.reduce((sum, { top }) => sum + top, 0),
  };
}

/** Whether a pause lies between a step and the one before it. */
export function followsPause({ starts }: Pick<Steps, 'starts'>, step: number): boolean {
  return step === 0 || starts[step] - starts[step - 1] > 1.5 * STEP_SECONDS;
}

const around = (odds: Float32Array, step: number, reach: number): Float32Array =>
  odds.subarray(Math.max(0, BLOCKS_PER_STEP * step - reach), BLOCKS_PER_STEP * step + reach + 1);

/** From 0 to 1, how far the speech breaks off at the start of a step. */
export const dipAt = (steps: Steps, step: number): number =>
  followsPause(steps, step) ? 1 : sigmoid(DIP_ODDS - Math.min(...around(steps.speech, step, 1)));

/** From 0 to 1, how much it sounds like two voices there. */
export const hintAt = ({ overlap }: Steps, step: number): number =>
  sigmoid(Math.max(...around(overlap, step, 2)) - HINT_ODDS);

/** Whether the stretches of a recording have speech above the telephone band. */
export function isWideBand(stretches: readonly Steps[]): boolean {
  return stretches.reduce((sum, { top }) => sum + top, 0) > 0;
}
