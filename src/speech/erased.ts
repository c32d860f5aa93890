// Ranges of samples that are not the voice. They become silence, so that all times stay as they are.
import { mean } from '../numeric/signal.js';
import { FFT_SIZE } from '../numeric/spectrum.js';
import type { Range } from '../numeric/steadiness.js';
import type { Arena } from '../runtime/arena.js';

export function erase(arena: Arena, samples: Float32Array, ranges: Range[]): void {
  if (ranges.length === 0) return;
  const offset = mean(arena, samples);
  for (const [from, to] of ranges) samples.fill(offset, from, to);
}

/** The rows that touch a range, where the first row starts at sample `start`. */
function rowsOf([from, to]: Range, start: number, hop: number): Range {
  return [Math.max(0, Math.ceil((from - start - FFT_SIZE) / hop)), Math.max(0, Math.ceil((to - start) / hop))];
}

/** A frame that was cut short has a click in it, which must not set the level. */
export function silenceRows(loudness: Float32Array, ranges: Range[], start: number, hop: number): void {
  for (const range of ranges) loudness.fill(0, ...rowsOf(range, start, hop));
}

/** Drops from `rows`, in place, those that the margins of speech have brought back. */
export function rowsOutside(rows: Int32Array, ranges: Range[], start: number, hop: number): Int32Array {
  if (ranges.length === 0 || rows.length === 0) return rows;
  const isErased = new Uint8Array(rows[rows.length - 1] + 1);
  for (const range of ranges) isErased.fill(1, ...rowsOf(range, start, hop));
  const kept = rows.filter((row) => isErased[row] === 0);
  rows.set(kept);
  return rows.subarray(0, kept.length);
}
