import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

export const FFT_SIZE = 512;
export const BINS = FFT_SIZE / 2 + 1;
/** Frames per kernel call. */
const BLOCK = 256;

/** Weights on the power of consecutive bins, from `first` on. */
export interface Filter {
  first: number;
  weights: number[];
}

/** Framing in samples, and filters laid out for the kernel. The work space makes it one thread's own. */
export interface Analyser {
  window: number;
  hop: number;
  preEmphasis: number;
  count: number;
  table: Float32Array;
  spans: Int32Array;
  weights: Float32Array;
  signal: Float32Array;
  work: Float32Array;
}

/** Repeats each value in all four lanes. */
function splat(arena: Arena, values: number[]): Float32Array {
  const out = arena.f32(4 * values.length);
  for (let i = 0; i < out.length; i++) out[i] = values[i >> 2];
  return out;
}

/** A symmetric window, by the cosine of the way through it. */
export type Taper = (cosine: number) => number;
export const hamming: Taper = (cosine) => 0.54 - 0.46 * cosine;

function fftTable(arena: Arena, window: number, taper: Taper): Float32Array {
  const turn = (part: number): number[] => [Math.cos(2 * Math.PI * part), Math.sin(2 * Math.PI * part)];
  const values: number[] = [];
  // Half the window, since the kernel doubles the spectrum.
  for (let i = 0; i < FFT_SIZE; i++) values.push(i < window ? taper(turn(i / (window - 1))[0]) / 2 : 0);
  for (let i = 0; i < 64; i++) for (let leg = 1; leg < 4; leg++) values.push(...turn((i * leg) / 256));
  const lastSteps = values.length;
  for (let bin = 0; bin <= 64; bin++) values.push(...turn(bin / FFT_SIZE), 0);
  const table = splat(arena, values);
  const place = (k: number): number => 32 * (k === 64 ? 256 : ((k & 3) << 4) | (k & 12) | (k >> 4));
  const places = new Int32Array(table.buffer, table.byteOffset, table.length);
  for (let bin = 0; bin <= 64; bin++) places.set([place(bin), place(64 - bin)], 4 * (lastSteps + 3 * bin + 2));
  return table;
}

/** `filters` give the columns of the energies, and `loudness` one more value per frame. */
export function createAnalyser(
  arena: Arena,
  { window, hop, preEmphasis, taper = hamming }: Pick<Analyser, 'window' | 'hop' | 'preEmphasis'> & { taper?: Taper },
  filters: Filter[],
  loudness: Filter,
): Analyser {
  const spans = arena.i32(2 * filters.length + 2);
  const weights: number[] = [];
  for (const [i, filter] of [...filters, loudness].entries()) {
    // The kernel takes bins in pairs.
    const padded = filter.weights.length % 2 === 0 ? filter.weights : [...filter.weights, 0];
    spans[2 * i] = filter.first;
    spans[2 * i + 1] = padded.length;
    weights.push(...padded);
  }
  return {
    window,
    hop,
    preEmphasis,
    count: filters.length,
    table: fftTable(arena, window, taper),
    spans,
    weights: splat(arena, weights),
    signal: arena.f32(BLOCK * hop + 4 * FFT_SIZE),
    work: arena.f32(4 * 1536),
  };
}

/** Frame `i` covers the samples from `i·hop + 1` on, since pre-emphasis looks one back. `offset` is taken off them. */
export function analyse(
  arena: Arena,
  { window, hop, preEmphasis, count, table, spans, weights, signal, work }: Analyser,
  samples: Float32Array,
  offset: number,
): { energies: Matrix; loudness: Float32Array } {
  const rows = Math.max(0, Math.floor((samples.length - 1 - window) / hop) + 1);
  const energies = arena.blankMatrix(rows, count);
  const loudness = arena.f32(rows);
  for (let i = 0; i < rows; i += BLOCK) {
    const frames = Math.min(BLOCK, rows - i);
    const run = Math.ceil(frames / 4);
    arena.kernels.interleave_f32x4(
      pointer(samples) + 4 * i * hop,
      run * hop,
      (frames - run) * hop,
      (run - 1) * hop + window,
      preEmphasis,
      (1 - preEmphasis) * offset,
      FFT_SIZE - window,
      pointer(signal),
    );
    arena.kernels.filterbank_f32x4(
      pointer(signal),
      frames,
      hop,
      pointer(table),
      pointer(spans),
      pointer(weights),
      count,
      pointer(work),
      pointer(energies.data) + 4 * i * count,
      pointer(loudness) + 4 * i,
    );
  }
  return { energies, loudness };
}

/** x = ln(gain·x + floor), in place, on a whole array from an arena. */
export function takeLog(arena: Arena, x: Float32Array, gain: number, floor: number): void {
  arena.kernels.log_f32(pointer(x), x.length, gain, floor);
}
