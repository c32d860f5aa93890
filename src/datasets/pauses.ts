// Where to cut speech so that no word is split: at the quietest moments that the wanted lengths allow.
import type { Span, Times } from './turns.js';

/** Loudness is measured this many times a second. */
export const FRAME_RATE = 100;

/** Seconds. */
export interface Lengths {
  least: number;
  most: number;
}

/** A cut is judged on the frames within `reach` of it, and pays `toll` decibels for each frame of speech that it gives up. */
const EDGE = { reach: 3, frames: 50, toll: 0.3 };
/** A pause between phrases is longer than the closure of a plosive. The earliest cut pays `toll` more than the latest. */
const INNER = { reach: 10, toll: 6 };

/** Cuts a span into pieces of allowed lengths. `power` holds the variance of each frame of the whole recording. */
export function cutInPauses(
  { start, end, trimmed }: Omit<Span, 'row'>,
  power: Float32Array,
  lengths: Lengths,
): Times[] {
  const least = Math.max(1, Math.ceil(lengths.least * FRAME_RATE - 1e-6));
  const most = Math.max(least, Math.floor(lengths.most * FRAME_RATE + 1e-6));
  let [from, to] = [Math.ceil(start * FRAME_RATE - 1e-6), Math.min(power.length, Math.floor(end * FRAME_RATE + 1e-6))];
  if (to - from < least) return [];
  const slack = (): number => Math.min(EDGE.frames, to - from - least);
  if (trimmed[0]) from = quietest(power, from, from + slack(), EDGE.reach, EDGE.toll);
  if (trimmed[1]) to = quietest(power, to, to - slack(), EDGE.reach, EDGE.toll);
  const cuts = [from];
  while (to - from > most) {
    // Enough is left for one more piece, where the lengths allow that.
    const latest = to - from < 2 * least ? from + most : Math.min(from + most, to - least);
    from = quietest(power, latest, from + least, INNER.reach, INNER.toll / Math.max(1, latest - from - least));
    cuts.push(from);
  }
  if (to - from >= least) cuts.push(to);
  return cuts.slice(1).map((cut, i) => [cuts[i] / FRAME_RATE, cut / FRAME_RATE]);
}

/** The best frame from `first` to `last`, in either direction, with `toll` decibels for each step from `first`. */
function quietest(power: Float32Array, first: number, last: number, reach: number, toll: number): number {
  let [best, lowest] = [first, Infinity];
  for (let steps = 0; steps <= Math.abs(last - first); steps++) {
    const at = first + steps * Math.sign(last - first);
    const around = power.subarray(Math.max(0, at - reach), at + reach);
    const cost = 10 * Math.log10(around.reduce((sum, value) => sum + value, 0) / around.length + 1e-10) + toll * steps;
    if (cost < lowest) [best, lowest] = [at, cost];
  }
  return best;
}
