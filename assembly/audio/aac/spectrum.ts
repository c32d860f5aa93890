// The spectral lines of an AAC channel. Short windows lie one after the other, 128 lines each.
import { leading, lookUpCode, peek, unsigned } from '../bits';
import { Channel, FAILED, LINES, NOISE, Tables } from './channel';

const ESCAPE_BOOK: u32 = 11;
const LARGEST_VALUE: i32 = 8191;
/** Bytes of one codebook's values: four int8 for each of its codes. */
const VALUES_BYTES: u32 = 4 * 289;

/** Reads integers from `out` up to `end`. */
function readValues(t: Tables, book: u32, top: usize, at: u32, out: usize, end: usize): u32 {
  const codes = <usize>load<u32>(t.codes + 4 * book);
  const values = t.values + VALUES_BYTES * book;
  const hasSignBits = book === 3 || book === 4 || book > 6;
  const step: u32 = book < 5 ? 16 : 8;
  for (; out < end; out += step) {
    const word = peek(top, at);
    const entry = inline.always(lookUpCode(codes, word));
    const packed = v128.load32_zero(values + 4 * (entry >> 8));
    let x = i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(packed));
    at += entry & 255;
    if (hasSignBits) {
      // Each value that is not zero takes the next sign bit.
      const used = <u32>i32x4.bitmask(i32x4.gt_s(x, i32x4.splat(0)));
      const masks = i32x4(8, 8 >> (used & 1), 8 >> popcnt(used & 3), 8 >> popcnt(used & 7));
      const signs = i32x4.eq(v128.and(i32x4.splat(leading(word << (entry & 255), 4)), masks), masks);
      at += popcnt(used);
      for (let i = 0; book === ESCAPE_BOOK && i < 2; i++) {
        if (load<u8>(values + 4 * (entry >> 8) + i) < 16) continue;
        const ones = min<u32>(8, <u32>clz(~peek(top, at)));
        const value = (16 << ones) + unsigned(top, at + ones + 1, ones + 4);
        x = i === 0 ? i32x4.replace_lane(x, 0, value) : i32x4.replace_lane(x, 1, value);
        at += 2 * ones + 5;
      }
      x = i32x4.sub(v128.xor(x, signs), signs);
    }
    if (step === 16) v128.store(out, x);
    else v128.store64_lane(out, x, 0);
  }
  return at;
}

/** Makes up to four values larger. Pulses come only with long windows. */
function addPulses(c: Channel, top: usize, at: u32): void {
  const band = unsigned(top, at + 2, 6);
  if (band >= c.bandCount) return;
  let line = c.edge(band);
  for (let left = unsigned(top, at, 2) + 1, next = at + 8; left > 0; left--, next += 9) {
    line += unsigned(top, next, 5);
    if (line >= LINES) return;
    const value = load<i32>(c.lines + 4 * line);
    const size = <i32>unsigned(top, next + 5, 4);
    store<i32>(c.lines + 4 * line, value > 0 ? value + size : value - size);
  }
}

/** Fills a band with noise whose energy is the square of `gain`. `seed` holds the generator's state. */
function fillNoise(seed: usize, gain: f32, x: usize, end: usize): void {
  let energy: f32 = 0;
  for (let p = x; p < end; p += 4) {
    store<i32>(seed, load<i32>(seed) * 1664525 + 1013904223);
    const value = <f32>load<i32>(seed);
    store<f32>(p, value);
    energy += value * value;
  }
  for (const scale = gain / sqrt(energy); x < end; x += 4) store<f32>(x, scale * load<f32>(x));
}

function dequantise(powers: usize, gain: f32, x: usize, end: usize): void {
  for (; x < end; x += 4) {
    const value = load<i32>(x);
    const size = gain * load<f32>(powers + 4 * min(abs(value), LARGEST_VALUE));
    store<i32>(x, reinterpret<i32>(size) | (value & i32.MIN_VALUE));
  }
}

export function clearLines(c: Channel): void {
  for (let p = c.lines, end = p + 4 * LINES; p < end; p += 16) v128.store(p, i32x4.splat(0));
}

/** `pulsesAt` is 0 if there are none. */
export function readLines(t: Tables, c: Channel, top: usize, at: u32, limit: u32, pulsesAt: u32, seed: usize): u32 {
  clearLines(c);
  // The first pass reads integers, and the second turns them into lines.
  for (let pass = 0; pass < 2; pass++) {
    for (let first: u32 = 0, i: u32 = 0; first < c.windows; first = c.groupEnd(first)) {
      const last = c.groupEnd(first);
      for (let band: u32 = 0; band < c.bandCount; band++, i++) {
        const book = <u32>load<u8>(c.books + i);
        for (let window = first; window < last; window++) {
          const from = c.lines + 512 * window + 4 * c.edge(band);
          const to = c.lines + 512 * window + 4 * c.edge(band + 1);
          const hasValues = book > 0 && book < NOISE;
          if (at > limit) return FAILED;
          if (pass === 0) at = hasValues ? readValues(t, book, top, at, from, to) : at;
          else if (book === NOISE) fillNoise(seed, load<f32>(c.gains + 4 * i), from, to);
          else if (hasValues) dequantise(t.powers, load<f32>(c.gains + 4 * i), from, to);
        }
      }
    }
    if (pass === 0 && pulsesAt !== 0) addPulses(c, top, pulsesAt);
  }
  return at;
}

/** Middle-side and intensity stereo. `mode` 1 has a flag for each band at `flagsAt`, and 2 sets them all. */
export function joinStereo(left: Channel, right: Channel, top: usize, mode: u32, flagsAt: u32): void {
  for (let first: u32 = 0, i: u32 = 0; first < right.windows; first = right.groupEnd(first)) {
    for (let band: u32 = 0; band < right.bandCount; band++, i++) {
      const isFlagged = mode === 2 || (mode === 1 && unsigned(top, flagsAt + i, 1) === 1);
      const book = <u32>load<u8>(right.books + i);
      if (book <= NOISE && !(isFlagged && book < NOISE && load<u8>(left.books + i) < NOISE)) continue;
      const gain = f32x4.splat(load<f32>(right.gains + 4 * i) * ((book === NOISE + 1) === isFlagged ? 1 : -1));
      for (let window = first; window < right.groupEnd(first); window++) {
        for (let p = 512 * window + 4 * right.edge(band); p < 512 * window + 4 * right.edge(band + 1); p += 16) {
          const a = v128.load(left.lines + p);
          const b = v128.load(right.lines + p);
          v128.store(right.lines + p, book > NOISE ? f32x4.mul(a, gain) : f32x4.sub(a, b));
          if (book < NOISE) v128.store(left.lines + p, f32x4.add(a, b));
        }
      }
    }
  }
}
