// The tables that the SILK kernel reads.
import { type Arena, pointer } from '../../runtime/arena.js';
import { filled, once, range } from '../constants.js';
import {
  CHOICES,
  CONTOURS,
  DISTRIBUTIONS,
  FREQUENCIES,
  PITCH_FILTERS,
  PREDICTIONS,
  SIGNS,
  SPACINGS,
} from './standard.js';

/** Bytes between the distributions of one kind. */
const ROW = 48;

const rowsOf = (text: string): number[][] => text.split('/').map((row) => row.trim().split(/\s+/).map(Number));

/** For each symbol, the probability of a later one. */
function tails(probabilities: number[]): number[] {
  let left = 256;
  return range(ROW).map((symbol) => (left -= probabilities[symbol] ?? 0));
}

/** The root of how closely a frequency's neighbours lie, in the standard's own arithmetic. */
function weightOf(frequencies: number[], k: number): number {
  const [below, above] = [frequencies[k] - (frequencies[k - 1] ?? 0), (frequencies[k + 1] ?? 256) - frequencies[k]];
  const square = (Math.floor(1024 / below) + Math.floor(1024 / above)) << 16;
  const bits = 32 - Math.clz32(square);
  const root = (bits & 1 ? 32768 : 46214) >> ((32 - bits) >> 1);
  return root + ((213 * ((square >> (bits - 8)) & 127) * root) >> 16);
}

/** The kernel's `Line` for every frequency of every first-stage row. */
function lines(): number[] {
  const [choices, predictions] = [CHOICES.split(/\s+/), rowsOf(PREDICTIONS)];
  return rowsOf(FREQUENCIES).flatMap((frequencies, row) =>
    frequencies.flatMap((frequency, k) => {
      const choice = Number.parseInt(choices[row][k], 16);
      return [frequency << 7, weightOf(frequencies, k), choice >> 1, predictions[choice & 1][k] ?? 0];
    }),
  );
}

/** In steps of π / 128. The standard rounds a few of them up. */
function cosineAt(step: number): number {
  if (step > 64) return -cosineAt(128 - step);
  return Math.round(4096 * Math.cos((Math.PI * step) / 128)) + Number([9, 20, 35, 36, 48, 53].includes(step));
}

export function silkTables(arena: Arena): number {
  return once(arena, 'silk', (lasting) => {
    const cosines = range(129).map(cosineAt);
    const taps = rowsOf(PITCH_FILTERS).flatMap((filter) => filter.map((tap) => tap * 128));
    const integers = [...[SIGNS, SPACINGS, CONTOURS].map((text) => rowsOf(text).flat()), lines(), cosines, taps];
    const tables = [
      ...Object.values(DISTRIBUTIONS).map((text) => filled(lasting, 'u8', rowsOf(text).flatMap(tails))),
      ...integers.map((values) => filled(lasting, 'i32', values)),
    ];
    return filled(lasting, 'i32', tables.map(pointer));
  });
}
