import { OK } from '../clip.js';
import type { Matrix } from '../numeric/matrix.js';
import { mean, peak } from '../numeric/signal.js';
import { analyse, takeLog } from '../numeric/spectrum.js';
import type { Range } from '../numeric/steadiness.js';
import type { Arena } from '../runtime/arena.js';
import { erase, rowsOutside, silenceRows } from './erased.js';
import type { Filterbank } from './filterbank.js';
import { screen, TONE } from './screen.js';
import { SAMPLE_RATE } from './settings.js';
import { detectSpeech } from './speech.js';
import { findTones } from './tones.js';

/** A run of consecutive frames. */
export interface Frames {
  /** Frames × filters: natural-log energies relative to the level of the speech, so gain does not change them. */
  energies: Matrix;
  /** The rows that hold speech, rising. */
  speech: Int32Array;
}

export interface Analysis extends Frames {
  /** `ok`, or why there are no frames. */
  status: string;
  /** The sample at which the first frame starts. Digital silence at either end gets no frames. */
  start: number;
}

export const SILENT = 'silent';
export const TOO_SHORT = 'too short';
export const ECHO = 'not speech: only an echo of another channel';
export const NOT_FINITE = 'has NaN or infinite samples';

const LEAST_SOUND_SECONDS = 0.2;
const LEAST_SPEECH_SECONDS = 0.1;
/** A frame's energy at about −150 dB of full scale: below one step of 24-bit audio. */
const INAUDIBLE = 5e-11;
/** Noise within a few steps of 16-bit audio is what editors write for silence. */
const DITHER = 4 / 32768;

/** Where the signal first and last differs from its end values. */
function soundRange(samples: Float32Array): [from: number, to: number] {
  let from = 0;
  let to = samples.length;
  while (from + 1 < to && samples[from + 1] === samples[0]) from++;
  while (to - 1 > from && samples[to - 2] === samples[to - 1]) to--;
  // The last sample of a silent run is dropped too, so that padding leaves the very same frames.
  return [from > 0 ? from + 1 : 0, to < samples.length ? to - 1 : to];
}

/** Frames that touch the `erased` ranges of samples are left out. If it may look for tones, it stops at finding some. */
function examine(
  arena: Arena,
  filterbank: Filterbank,
  samples: Float32Array,
  erased: Range[],
  findsTones: boolean,
): Analysis & { tones?: Range[] } {
  const [start, end] = soundRange(samples);
  const refuse = (status: string): Analysis => ({
    status,
    start,
    energies: arena.matrix(0, filterbank.count),
    speech: arena.i32(0),
  });
  const sound = samples.subarray(start, end);
  const offset = mean(arena, sound);
  if (!Number.isFinite(offset + (samples[0] ?? 0) + (samples.at(-1) ?? 0))) return refuse(NOT_FINITE);
  if (sound.length < LEAST_SOUND_SECONDS * SAMPLE_RATE) return refuse(end > start || start === 0 ? TOO_SHORT : SILENT);

  const { energies, loudness } = analyse(arena, filterbank, sound, offset);
  silenceRows(loudness, erased, start, filterbank.hop);
  const loudest = peak(arena, loudness);
  if (!(loudest < 1e30)) return refuse(NOT_FINITE);
  if (loudest < INAUDIBLE) return refuse(SILENT);
  takeLog(arena, loudness, 1 / loudest, 1e-12);
  const hopSeconds = filterbank.hop / SAMPLE_RATE;
  const { frames, level } = detectSpeech(arena, loudness, hopSeconds);
  const speech = rowsOutside(frames, erased, start, filterbank.hop);
  if (speech.length * hopSeconds < LEAST_SPEECH_SECONDS) return refuse(TOO_SHORT);
  const heard = { samples: sound, offset, hop: filterbank.hop, speech, loudness };
  const tones = findsTones ? findTones(arena, filterbank, heard, energies) : [];
  if (tones.length > 0) return { ...refuse(TONE), tones: tones.map(([from, to]) => [start + from, start + to]) };
  const status = screen(arena, filterbank.probe, heard);
  if (status !== OK) return refuse(peak(arena, sound) < DITHER ? SILENT : status);
  takeLog(arena, energies.data, Math.exp(-level) / loudest, filterbank.floor);
  return { status: OK, start, energies, speech };
}

/**
 * `samples` are at 16 kHz, in an arena. Tones in them, and the ranges of `echoes`, are overwritten with silence, so that
 * no embedder sees them in the frames, the level or the samples.
 */
export function extractFrames(
  arena: Arena,
  filterbank: Filterbank,
  samples: Float32Array,
  echoes: Range[] = [],
): Analysis {
  erase(arena, samples, echoes);
  const first = examine(arena, filterbank, samples, echoes, true);
  const { tones } = first;
  if (tones) erase(arena, samples, tones);
  const result = tones ? examine(arena, filterbank, samples, [...echoes, ...tones], false) : first;
  if (result.status === OK || result.status === NOT_FINITE) return result;
  return { ...result, status: tones ? TONE : echoes.length > 0 ? ECHO : result.status };
}
