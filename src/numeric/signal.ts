import { type Arena, pointer } from '../runtime/arena.js';

/** Copies `x` to the start of `out`, an arena's array. Where the two overlap, `out` must come first. */
export function copy(arena: Arena, x: Float32Array, out: Float32Array): void {
  if (x.length > out.length) throw new RangeError(`cannot copy ${x.length} values into ${out.length}`);
  arena.kernels.copy_f32(pointer(x), x.length, pointer(out));
}

export function mean(arena: Arena, x: Float32Array): number {
  const RUN = 16384;
  let sum = 0;
  for (let i = 0; i < x.length; i += RUN) sum += arena.kernels.sum_f32(pointer(x) + 4 * i, Math.min(RUN, x.length - i));
  return sum / Math.max(1, x.length);
}

/** The largest magnitude, or NaN if there is one. */
export function peak(arena: Arena, x: Float32Array): number {
  return arena.kernels.peak_f32(pointer(x), x.length);
}

/** Writes the sums of x², y² and xy about the means, over a quarter of the samples. */
export function scatterInto(arena: Arena, out: Float32Array, x: Float32Array, y: Float32Array): void {
  arena.kernels.scatter_f32(pointer(x), pointer(y), x.length, pointer(out));
}

/** `up` rows of `taps` weights, scaled by `gain`, that turn `down` samples into `up`. */
export interface Polyphase {
  up: number;
  down: number;
  taps: number;
  gain: number;
  /** The first input of each row. */
  starts: Int32Array;
  filters: Int16Array;
}

/**
 * Fills `out`, whose length is a multiple of `4·up`. `x` holds the samples that this uses up, and `taps` more.
 * They are rounded to 16 bits below their own peak, in `work`, so quiet audio loses nothing.
 */
export function resampleInto(
  arena: Arena,
  out: Float32Array,
  x: Float32Array,
  { up, down, taps, gain, starts, filters }: Polyphase,
  work: Int16Array,
): void {
  const largest = peak(arena, x);
  if (!(largest > 1e-30 && largest < Infinity)) {
    out.fill(largest < 1 ? 0 : NaN);
    return;
  }
  const scale = Math.fround(32767 / largest);
  const groups = out.length / (4 * up);
  arena.kernels.quantise_i16(pointer(x), x.length, scale, pointer(work));
  arena.kernels.resample_i16_x4(
    pointer(work),
    groups,
    up,
    down,
    pointer(starts),
    pointer(filters),
    taps,
    1 / (scale * gain),
    pointer(out),
  );
}
