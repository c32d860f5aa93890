import { mean } from '../numeric/signal.js';
import { addToRow } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Frames } from './frames.js';
import { type FilterbankSettings, floorOf } from './settings.js';

/** Speech is compared in these two ranges to see whether a recording has a top at all. */
const CORE_HZ = [300, 3400];
const TOP_FRAMES = 32;
const TOP_HZ = [6200, 7000];
/** Hardly any wide-band speech is this much weaker on top. Telephones and the smallest MP3s leave only leakage. */
const LEAST_TOP = -24 * (Math.LN10 / 10);
/** Where the front end's floor is high, an empty top lies on that floor, and so nearer to the core. */
const OVER_FLOOR = 4 * (Math.LN10 / 10);

/** The first filter inside a range, and the one after the last. */
export function filtersWithin({ edges }: FilterbankSettings, low: number, high: number): [from: number, to: number] {
  return [edges.findIndex((hz) => hz >= low), edges.findLastIndex((hz) => hz <= high) - 1];
}

/** Positive when the speech has energy above the telephone band. The values of a clip's windows add up. */
export function topEvidence(arena: Arena, filterbank: FilterbankSettings, { energies, speech }: Frames): number {
  const sums = arena.matrix(1, energies.cols);
  const step = Math.ceil(speech.length / TOP_FRAMES);
  for (let i = 0; i < speech.length; i += step) addToRow(arena, sums, 0, energies, speech[i]);
  const level = ([low, high]: number[]): number =>
    mean(arena, sums.data.subarray(...filtersWithin(filterbank, low, high))) / Math.ceil(speech.length / step);
  const least = Math.max(level(CORE_HZ) + LEAST_TOP, Math.log(floorOf(filterbank)) + OVER_FLOOR);
  return (level(TOP_HZ) - least) * speech.length;
}
