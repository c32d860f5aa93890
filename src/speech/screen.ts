// Tells a voice from tones and steady noise by a few of its loudest frames. The shape of a voice's spectrum keeps
// changing, or on a held note, its pitch wanders. Level plays no part, so fades and gaps do not fool it.
import { OK } from '../clip.js';
import { type Matrix, row } from '../numeric/matrix.js';
import { copy, mean, peak } from '../numeric/signal.js';
import { type Analyser, analyse, createAnalyser, FFT_SIZE, takeLog } from '../numeric/spectrum.js';
import { argmax, residualVariance, whitenBands } from '../numeric/speech.js';
import { dot, scale } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';

export const TONE = 'not speech: a tone or hum';
export const NOISE = 'not speech: only noise';

/** Columns of a spectrum, 62.5 Hz each. */
const COLUMNS = 128;
/** Change is measured in 15 bands of 250 Hz, from 125 Hz up, where telephones and codecs keep the most. */
const BANDS = 15;
const FIRST_COLUMN = 2;
/** Below this share of the strongest column, a spectrum may be only the window's leakage. */
const LEAKAGE = 5e-4;
/** Nearly all speech shows clear change within a few frames. The rest gets a closer look. */
const GLANCE = { frames: 8, change: 0.7 };
/** Steady noise of any colour changes by about 0.2. */
const CLOSE_LOOK = { frames: 48, change: 0.3 };
/** No voice holds a note so evenly that it changes less than this. */
const MECHANICAL = 0.04;
/** The share of a tone's power that may lie outside its peaks. */
const IMPURITY = 0.003;
/** Lags of 10 to 25 ms hold a whole number of periods of any pitch, and of mains hum. */
const LAGS = { from: 160, count: 240 };
const PERIODIC = 0.7;
const WANDER = 0.03;

/** Samples, and where their speech frames start, with the loudness of each. */
export interface Sound {
  samples: Float32Array;
  offset: number;
  hop: number;
  speech: Int32Array;
  loudness: Float32Array;
}

export function createProbe(arena: Arena): Analyser {
  const columns = Array.from({ length: COLUMNS }, (_, i) => ({ first: 2 * i, weights: [1, 1] }));
  return createAnalyser(arena, { window: FFT_SIZE, hop: FFT_SIZE + 1, preEmphasis: 0.97 }, columns, columns[0]);
}

/** The first sample of the loudest frame in each of `count` equal shares of the speech. */
function pickFrames(arena: Arena, { samples, hop, speech, loudness }: Sound, count: number): number[] {
  const shares = Math.min(count, speech.length);
  const edge = (share: number): number => Math.ceil((share * speech.length) / shares);
  return Array.from({ length: shares }, (_, i) => {
    const loudest = argmax(arena, loudness, speech[edge(i)], speech[edge(i + 1) - 1] + 1);
    return Math.min(loudest * hop, samples.length - 2 * FFT_SIZE);
  });
}

/** Frames × columns of power, each frame relative to its strongest column. */
function spectraAt(arena: Arena, probe: Analyser, { samples, offset }: Sound, starts: number[]): Matrix {
  const gathered = arena.f32(starts.length * probe.hop);
  for (let i = 0; i < starts.length; i++) {
    copy(arena, samples.subarray(starts[i], starts[i] + probe.hop), gathered.subarray(i * probe.hop));
  }
  const spectra = analyse(arena, probe, gathered, offset).energies;
  for (let i = 0; i < spectra.rows; i++) {
    const spectrum = row(spectra, i);
    scale(arena, spectrum, 1 / Math.max(peak(arena, spectrum), 1e-30));
  }
  return spectra;
}

/** Clears the strongest peak, and returns its column. */
function removePeak(arena: Arena, spectrum: Float32Array): number {
  const column = argmax(arena, spectrum);
  spectrum.fill(0, Math.max(0, column - 2), column + 3);
  return column;
}

/** One sine, or two that are not an octave apart, as a telephone's keys make. */
function isPure(arena: Arena, spectrum: Float32Array): boolean {
  const rest = arena.f32(COLUMNS);
  copy(arena, spectrum, rest);
  const allowed = IMPURITY * mean(arena, rest);
  const first = removePeak(arena, rest);
  if (mean(arena, rest) < allowed) return true;
  const second = removePeak(arena, rest);
  return mean(arena, rest) < allowed && Math.abs(Math.max(first, second) - 2 * Math.min(first, second)) > 1;
}

/** Whether all but a quarter of the frames are pure, which allows for the clicks where tones start and stop. */
function isTones(arena: Arena, spectra: Matrix): boolean {
  let impure = 0;
  for (let i = 0; i < spectra.rows && impure <= spectra.rows / 4; i++) if (!isPure(arena, row(spectra, i))) impure++;
  return impure <= spectra.rows / 4;
}

/** The variance over time of the bands' log power, once the mean spectrum and each frame's gain are divided out. */
function spectralChange(arena: Arena, spectra: Matrix): number {
  const bands = whitenBands(arena, spectra, FIRST_COLUMN, BANDS, LEAKAGE);
  takeLog(arena, bands.data, 1, 1e-12);
  return residualVariance(arena, bands);
}

/** How well the frames match themselves one lag later: each at its own best lag, and all at the same one. */
function periodicity(arena: Arena, { samples }: Sound, starts: number[]): { own: number; shared: number } {
  const slope = arena.f32(FFT_SIZE + LAGS.from + LAGS.count);
  const frame = slope.subarray(0, FFT_SIZE);
  const sums = new Float64Array(LAGS.count);
  let own = 0;
  for (const start of starts) {
    // The slope of the signal smoothed over four samples, which leaves out both rumble and breath.
    const smooth = (i: number): number => samples[i] + samples[i + 1] + samples[i + 2] + samples[i + 3];
    for (let i = 0; i < slope.length; i++) slope[i] = smooth(start + i + 4) - smooth(start + i);
    const size = Math.sqrt(dot(arena, frame, frame));
    const matches = sums.map((_, i) => {
      const later = slope.subarray(LAGS.from + i, LAGS.from + i + FFT_SIZE);
      return dot(arena, frame, later) / (size * Math.sqrt(dot(arena, later, later)) || 1);
    });
    own += Math.max(...matches);
    for (const [i, match] of matches.entries()) sums[i] += match;
  }
  return { own: own / starts.length, shared: Math.max(...sums) / starts.length };
}

/** `ok`, or what the sound is instead of a voice. */
export function screen(arena: Arena, probe: Analyser, sound: Sound): string {
  const few = spectraAt(arena, probe, sound, pickFrames(arena, sound, GLANCE.frames));
  if (!isTones(arena, few) && spectralChange(arena, few) > GLANCE.change) return OK;
  const starts = pickFrames(arena, sound, CLOSE_LOOK.frames);
  const spectra = spectraAt(arena, probe, sound, starts);
  if (isTones(arena, spectra)) return TONE;
  const change = spectralChange(arena, spectra);
  if (change > CLOSE_LOOK.change) return OK;
  if (change < MECHANICAL) return TONE;
  const { own, shared } = periodicity(arena, sound, starts);
  if (own < PERIODIC) return NOISE;
  return own - shared > WANDER ? OK : TONE;
}
