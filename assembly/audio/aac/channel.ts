// How one channel of an AAC-LC frame (ISO 14496-3, subpart 4) is coded: its windows, sections and scale factors.
import { leading, lookUpCode, peek, unsigned } from '../bits';

/** Stands for a place in bits after damage, and is past every limit. */
export const FAILED: u32 = 0x7fff0000;
export const LINES: u32 = 1024;

// Window sequences.
export const START: u32 = 1;
export const EIGHT_SHORT: u32 = 2;
export const STOP: u32 = 3;
// Codebooks that hold no lines. Those after `NOISE` are intensity stereo, out of phase and in phase.
export const RESERVED: u32 = 12;
export const NOISE: u32 = 13;

/** Addresses of the constant tables, which `src/numeric/aac/tables.ts` describes and lists in this order. */
@unmanaged
export class Tables {
  codes: usize;
  values: usize;
  powers: usize;
  reflections: usize;
  slopes: usize;
  longTransform: usize;
  shortTransform: usize;
}

/** The bands of one window size at one rate. */
@unmanaged
export class Bands {
  count: u32;
  /** Noise shaping stops at this band. */
  mostShaped: u32;

  edge(band: u32): u32 {
    return load<u32>(changetype<usize>(this) + 4 * band, 8);
  }
}

/** Bytes from a rate's `Bands` for long windows to those for short ones. */
const SHORT_BANDS: usize = 256;
export const CHANNEL_BYTES: u32 = 16384;

/** Codebooks and gains are indexed by group, and then by band. */
@unmanaged
export class Channel {
  sequence: u32;
  shape: u32;
  lastShape: u32;
  bandCount: u32;
  /** Bit 7 − w is set where window w is in the group of the one before it. */
  grouping: u32;
  bands: Bands | null;
  /** The place of the noise shaping filters, or 0. */
  shapingAt: u32;

  get windows(): u32 {
    return this.sequence === EIGHT_SHORT ? 8 : 1;
  }

  get books(): usize {
    return changetype<usize>(this) + 64;
  }

  get gains(): usize {
    return changetype<usize>(this) + 256;
  }

  get lines(): usize {
    return changetype<usize>(this) + 1024;
  }

  /** Two frames of sound, in which windows overlap. */
  get sound(): usize {
    return changetype<usize>(this) + 8192;
  }

  edge(band: u32): u32 {
    return changetype<Bands>(this.bands).edge(band);
  }

  /** The window after the group that starts with `window`. */
  groupEnd(window: u32): u32 {
    do window++;
    while (window < this.windows && this.grouping & (128 >> window));
    return window;
  }
}

/** Like all readers here, it returns the place after what it read. */
export function readWindows(c: Channel, top: usize, at: u32, bands: usize): u32 {
  const word = peek(top, at);
  c.sequence = leading(word << 1, 2);
  c.shape = leading(word << 3, 1);
  const isShort = c.sequence === EIGHT_SHORT;
  const chosen = changetype<Bands>(isShort ? bands + SHORT_BANDS : bands);
  c.bands = chosen;
  c.bandCount = leading(word << 4, isShort ? 4 : 6);
  c.grouping = leading(word << 8, 7);
  // Prediction belongs to other profiles.
  if (c.bandCount > chosen.count || (!isShort && leading(word << 10, 1) === 1)) return FAILED;
  return at + (isShort ? 15 : 11);
}

export function readSections(c: Channel, top: usize, at: u32, limit: u32): u32 {
  const width: u32 = c.windows === 8 ? 3 : 5;
  for (let window: u32 = 0, out = c.books; window < c.windows; window = c.groupEnd(window)) {
    for (const groupEnd = out + c.bandCount; out < groupEnd; ) {
      const book = unsigned(top, at, 4);
      let end = out;
      at += 4;
      for (let more = true; more; at += width) {
        const length = unsigned(top, at, width);
        end += length;
        more = length + 1 === 1 << width;
        if (at > limit || end > groupEnd || book === RESERVED) return FAILED;
      }
      for (; out < end; out++) store<u8>(out, book);
    }
  }
  return at;
}

/** 2 to the power of a quarter of `steps`. */
function gainOf(steps: i32): f32 {
  const root: f32 = steps & 2 ? (steps & 1 ? 1.68179283 : 1.41421356) : steps & 1 ? 1.18920712 : 1;
  return root * reinterpret<f32>((127 + (min(max(steps, -155), 155) >> 2)) << 23);
}

export function readGains(t: Tables, c: Channel, top: usize, at: u32, globalGain: u32): u32 {
  let factor = <i32>globalGain;
  let noise = factor - 90;
  let position = 0;
  let hadNoise = false;
  for (let window: u32 = 0, i: u32 = 0; window < c.windows; window = c.groupEnd(window)) {
    for (const end = i + c.bandCount; i < end; i++) {
      const book = <u32>load<u8>(c.books + i);
      if (book === 0) continue;
      const entry = lookUpCode(load<u32>(t.codes), peek(top, at));
      // The first noise level is given in full.
      const isPlain = book === NOISE && !hadNoise;
      const step = isPlain ? <i32>unsigned(top, at, 9) - 256 : (<i32>entry >> 8) - 60;
      at += isPlain ? 9 : entry & 255;
      if (book === NOISE) hadNoise = true;
      if (book === NOISE) noise += step;
      else if (book > NOISE) position -= step;
      else factor += step;
      if (<u32>factor > 255) return FAILED;
      store<f32>(c.gains + 4 * i, gainOf(book === NOISE ? noise : book > NOISE ? position : factor - 100));
    }
  }
  return at;
}
