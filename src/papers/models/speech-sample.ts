import { type Clip, OK, type ScannedClip } from '../../clip.js';
import type { Gmm } from '../../numeric/gmm.js';
import { trainGmm } from '../../numeric/gmm-training.js';
import { type Matrix, rowRange } from '../../numeric/matrix.js';
import { gatherRows } from '../../numeric/rows.js';
import { Random } from '../../random.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { type Scanned, streamClips } from '../../speech/scan/scan.js';
import type { CepstralSettings } from './clip-cepstra.js';
import type { LimitedScanOptions } from './clip-vectors.js';

/** The frames of a set of clips, or an even share of them when all would not fit. */
export interface SpeechSample {
  clips: ScannedClip[];
  /** One arena matrix for each clip whose status is `ok`. */
  frames: Matrix[];
  /** Whether no frame was left out. */
  whole: boolean;
  /** Frees the frames. */
  release(): void;
}

export interface SampleOptions extends LimitedScanOptions {
  /** The most values to hold; 96 MiB by default, about three hours of speech. */
  budget?: number;
}

const BUDGET = 24 * 2 ** 20;
/** Frames per component: the least for which there is a component, and the most that training looks at. */
const LEAST_FRAMES = 100;
const MOST_FRAMES = 300;
const EM_ROUNDS = 6;

/**
 * Holds every frame, or every second, fourth, … frame of each clip: the first of these that fits the budget. That
 * depends on the clips alone, not on the order in which they arrive.
 */
export async function sampleSpeech(
  engine: Engine,
  clips: readonly Clip[],
  settings: CepstralSettings,
  { admit, budget = BUDGET, ...scan }: SampleOptions,
): Promise<SpeechSample> {
  const all: Scanned<Matrix>[] = [];
  let store = engine.arena.child();
  let held: Scanned<Matrix>[] = [];
  let values = 0;
  let stride = 1;
  const hold = (scanned: Scanned<Matrix>, step: number): void => {
    scanned.output = thin(store, scanned.output as Matrix, step);
    values += scanned.output.data.length;
    held.push(scanned);
  };
  await streamClips<Matrix>(engine, clips, scan, { id: 'frameExtractor', settings }, (batch) => {
    for (const scanned of batch) {
      all.push(scanned);
      if (scanned.clip.status === OK) hold(scanned, stride);
      while (values > Math.max(budget, held.length * settings.cepstra)) {
        const old = { store, held };
        [store, held, values, stride] = [engine.arena.child(), [], 0, 2 * stride];
        for (const earlier of old.held) hold(earlier, 2);
        old.store.release();
      }
    }
    admit?.(held.length);
  });
  all.sort((a, b) => a.index - b.index);
  return {
    clips: all.map(({ clip }) => clip),
    frames: all.flatMap(({ output }) => output ?? []),
    whole: stride === 1,
    release: () => store.release(),
  };
}

function thin(arena: Arena, { rows, cols, data }: Matrix, step: number): Matrix {
  if (step === 1) return arena.matrix(rows, cols, data);
  const out = arena.matrix(Math.ceil(rows / step), cols);
  for (let i = 0; i < out.rows; i++) out.data.set(data.subarray(i * step * cols, (i * step + 1) * cols), i * cols);
  return out;
}

/** The universal background model of some clips' frames. Little speech gets fewer than `components`. */
export function trainUbm(engine: Engine, clips: Matrix[], components: number, seed = 0): Promise<Gmm> {
  return engine.arena.scopeAsync((scratch) => {
    const total = clips.reduce((sum, { rows }) => sum + rows, 0);
    const sample = scratch.matrix(Math.min(total, components * MOST_FRAMES), clips[0].cols);
    // One frame from a random place in each of so many equal stretches.
    const random = new Random(seed);
    const picks = Array.from({ length: sample.rows }, (_, i) =>
      Math.floor(((i + random.next()) * total) / sample.rows),
    );
    let [taken, passed] = [0, 0];
    for (const frames of clips) {
      const rows: number[] = [];
      for (let i = taken; picks[i] < passed + frames.rows; i++) rows.push(picks[i] - passed);
      gatherRows(scratch, rowRange(sample, taken, sample.rows), frames, rows);
      taken += rows.length;
      passed += frames.rows;
    }
    return trainGmm(engine, sample, {
      components: Math.min(components, Math.ceil(total / LEAST_FRAMES)),
      iterations: EM_ROUNDS,
      seed,
    });
  });
}
