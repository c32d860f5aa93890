// Filterbank energies, four frames per vector. Each lane walks its own stretch of the signal, so a sample is moved
// into its lane once, however much the frames overlap.

import { powerSpectrum } from './fft';

function emphasise(x: usize, factor: v128, offset: v128): v128 {
  return f32x4.sub(f32x4.sub(v128.load(x, 4), offset), f32x4.mul(factor, v128.load(x)));
}

/**
 * Lane `l` of `out[n]` becomes `x[n + 1] − factor·x[n] − offset`, with `x` starting `min<usize>(l·step, last)` samples in.
 * Zeros follow, so that the last frame can be read as 512 points.
 */
export function interleave_f32x4(
  x: usize,
  step: usize,
  last: usize,
  length: usize,
  factor: f32,
  offset: f32,
  padding: usize,
  out: usize,
): void {
  const factors = f32x4.splat(factor);
  const offsets = f32x4.splat(offset);
  const second: usize = 4 * min<usize>(step, last);
  const third: usize = 4 * min<usize>(2 * step, last);
  const fourth: usize = 4 * min<usize>(3 * step, last);
  const end = out + 16 * length;
  for (; out < end; x += 16, out += 64) {
    const x0 = inline.always(emphasise(x, factors, offsets));
    const x1 = inline.always(emphasise(x + second, factors, offsets));
    const x2 = inline.always(emphasise(x + third, factors, offsets));
    const x3 = inline.always(emphasise(x + fourth, factors, offsets));
    const low01 = v128.shuffle<f32>(x0, x1, 0, 4, 1, 5);
    const low23 = v128.shuffle<f32>(x2, x3, 0, 4, 1, 5);
    const high01 = v128.shuffle<f32>(x0, x1, 2, 6, 3, 7);
    const high23 = v128.shuffle<f32>(x2, x3, 2, 6, 3, 7);
    v128.store(out, v128.shuffle<f64>(low01, low23, 0, 2));
    v128.store(out, v128.shuffle<f64>(low01, low23, 1, 3), 16);
    v128.store(out, v128.shuffle<f64>(high01, high23, 0, 2), 32);
    v128.store(out, v128.shuffle<f64>(high01, high23, 1, 3), 48);
  }
  for (let p = end; p < end + 16 * padding; p += 16) v128.store(p, f32x4.splat(0));
}

/** Stores the lanes at `out` and three distances from it. */
function scatter(x: v128, out: usize, second: usize, third: usize, fourth: usize): void {
  v128.store32_lane(out, x, 0);
  v128.store32_lane(out + second, x, 1);
  v128.store32_lane(out + third, x, 2);
  v128.store32_lane(out + fourth, x, 3);
}

/**
 * Takes `frames` frames from an interleaved signal whose lanes hold a quarter of them each, rounded up. `spans` has
 * the first bin and the even bin count of `count + 1` filters, whose weights follow each other in `weights`.
 * `count` filters fill the rows of `energies`, and the last one fills `loudness`.
 */
export function filterbank_f32x4(
  signal: usize,
  frames: usize,
  hop: usize,
  table: usize,
  spans: usize,
  weights: usize,
  count: usize,
  work: usize,
  energies: usize,
  loudness: usize,
): void {
  const run = (frames + 3) >> 2;
  const second: usize = 4 * min<usize>(run, frames - run);
  const third: usize = 4 * min<usize>(2 * run, frames - run);
  const fourth: usize = 4 * (frames - run);
  for (let i: usize = 0; i < run; i++, signal += 16 * hop, loudness += 4) {
    powerSpectrum(signal, table, work);
    let weight = weights;
    for (let span = spans; ; span += 8, energies += 4) {
      let bin = work + 16 * load<u32>(span);
      const end = bin + 16 * load<u32>(span, 4);
      let sum = f32x4.splat(0);
      do {
        const even = f32x4.mul(v128.load(bin), v128.load(weight));
        sum = f32x4.add(sum, f32x4.add(even, f32x4.mul(v128.load(bin, 16), v128.load(weight, 16))));
        bin += 32;
        weight += 32;
      } while (bin !== end);
      if (span === spans + 8 * count) {
        inline.always(scatter(sum, loudness, second, third, fourth));
        break;
      }
      inline.always(scatter(sum, energies, second * count, third * count, fourth * count));
    }
  }
}
