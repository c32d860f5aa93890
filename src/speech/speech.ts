// Speech detection by energy. Every threshold is relative to the recording, and loudness is a natural logarithm.

import { argmax, countAbove, selectAbove } from '../numeric/speech.js';
import type { Arena } from '../runtime/arena.js';

const DB = Math.LN10 / 10;
/** The histogram covers this range below the loudest frame. Anything fainter counts as digital silence. */
const RANGE = 80 * DB;
const STEP = 0.25 * DB;
/** The loudest moments may be clicks, so they do not set the scale. */
const CLICK_SECONDS = 0.06;
const ACTIVE_RANGE = 25 * DB;
const SPEECH_RANGE = 32 * DB;
const ABOVE_NOISE = 5 * DB;
/** Frames this close to the loud ones are always kept: a held note has no pauses that show its noise. */
const ALWAYS_KEPT = 10 * DB;
/** Weak sounds at the edges of words are kept too. */
const MARGIN_SECONDS = 0.02;

export interface Speech {
  /** Frame numbers, rising. */
  frames: Int32Array;
  /** The mean loudness of the frames above the threshold. */
  level: number;
}

function findThreshold(arena: Arena, loudness: Float32Array, hopSeconds: number): number {
  const top = loudness[argmax(arena, loudness)];
  const counts = countAbove(arena, loudness, top, STEP, Math.round(RANGE / STEP));
  const audible = counts[counts.length - 1];
  /** The loudness of the frame of this rank, rounded down to a step. */
  const ranked = (rank: number): number => {
    let step = 0;
    for (let stride = 256; stride >= 1; stride /= 2)
      if (counts[step + stride - 1] < Math.min(rank, audible)) step += stride;
    return top - STEP * (step + 1);
  };
  const clicks = CLICK_SECONDS / hopSeconds;
  const noise = ranked(0.95 * audible);
  // A share of the active frames, not of all, so that the length of the pauses does not matter.
  const faintest = Math.max(ranked(clicks) - ACTIVE_RANGE, noise + ABOVE_NOISE);
  const active = counts[Math.max(0, Math.min(counts.length - 1, Math.round((top - faintest) / STEP)))];
  const loud = ranked(Math.max(clicks, 0.1 * active));
  return Math.max(loud - SPEECH_RANGE, Math.min(noise + ABOVE_NOISE, loud - ALWAYS_KEPT));
}

/** `loudness` holds at least one frame, and only finite values. */
export function detectSpeech(arena: Arena, loudness: Float32Array, hopSeconds: number): Speech {
  const threshold = findThreshold(arena, loudness, hopSeconds);
  const { indices, mean } = selectAbove(arena, loudness, threshold, Math.round(MARGIN_SECONDS / hopSeconds));
  return { frames: indices, level: mean };
}
