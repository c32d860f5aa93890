// AAC's filter bank: an inverse MDCT of one long window or eight short ones, overlapped with the frame before.
import { add, bounded, mul, productIm, productRe, sub } from '../vectors';
import { Channel, EIGHT_SHORT, LINES, START, STOP, Tables } from './channel';

/** Bytes of a complex vector: four real parts, then four imaginary ones. */
const COMPLEX: u32 = 32;

/** Four Fourier transforms at once, of `count` complex vectors in bit-reversed order. */
function fft(twiddles: usize, x: usize, count: u32): void {
  const end = x + COMPLEX * count;
  for (let span = COMPLEX, step = (COMPLEX * count) / 2; span < COMPLEX * count; span *= 2, step /= 2) {
    for (let start = x; start < end; start += 2 * span) {
      for (let p = start, twiddle = twiddles; p < start + span; p += COMPLEX, twiddle += step) {
        const re = inline.always(productRe(v128.load(p + span), v128.load(p + span, 16), twiddle));
        const im = inline.always(productIm(v128.load(p + span), v128.load(p + span, 16), twiddle));
        v128.store(p + span, sub(v128.load(p), re));
        v128.store(p + span, sub(v128.load(p, 16), im), 16);
        v128.store(p, add(v128.load(p), re));
        v128.store(p, add(v128.load(p, 16), im), 16);
      }
    }
  }
}

/** Lanes 0 + 2, 1 + 3, 0 − 2 and 1 − 3. */
function crossed(x: v128): v128 {
  return add(v128.shuffle<f32>(x, x, 2, 3, 0, 1), mul(x, f32x4(1, 1, -1, -1)));
}

/**
 * The DCT-IV of `size` values in place, through a complex Fourier transform of half as many. Each lane transforms every
 * fourth of those, and a last step of radix 4 joins the lanes. `table` has, for each eighth of `size`, a twiddle for
 * before, for the lanes' transforms, for the joining and for after; and then the bit-reversed places.
 */
function dct4(table: usize, x: usize, size: u32, work: usize): void {
  const count = size / 8;
  const part = COMPLEX * count;
  const last = x + 4 * size - 4;
  for (let i: u32 = 0; i < part; i += COMPLEX) {
    const re = v128.shuffle<f32>(v128.load(x + i), v128.load(x + i, 16), 0, 2, 4, 6);
    const im = v128.shuffle<f32>(v128.load(last - 28 - i), v128.load(last - 12 - i), 7, 5, 3, 1);
    const out = work + COMPLEX * <u32>load<f32>(table + 4 * part + i / 8);
    v128.store(out, productRe(re, im, table + i));
    v128.store(out, productIm(re, im, table + i), 16);
  }
  fft(table + part, work, count);
  for (let i: u32 = 0, even = x, odd = last; i < part; i += COMPLEX, even += 8, odd -= 8) {
    const a = crossed(productRe(v128.load(work + i), v128.load(work + i, 16), table + 2 * part + i));
    const b = crossed(productIm(v128.load(work + i), v128.load(work + i, 16), table + 2 * part + i));
    const turnedRe = mul(v128.shuffle<f32>(a, b, 1, 7, 1, 7), f32x4(1, 1, -1, -1));
    const turnedIm = mul(v128.shuffle<f32>(a, b, 5, 3, 5, 3), f32x4(1, -1, -1, 1));
    const re = add(v128.shuffle<f32>(a, a, 0, 2, 0, 2), turnedRe);
    const im = add(v128.shuffle<f32>(b, b, 0, 2, 0, 2), turnedIm);
    const evens = productRe(re, im, table + 3 * part + i);
    const odds = f32x4.neg(productIm(re, im, table + 3 * part + i));
    v128.store32_lane(even, evens, 0);
    v128.store32_lane(even + size, evens, 1);
    v128.store32_lane(even + 2 * size, evens, 2);
    v128.store32_lane(even + 3 * size, evens, 3);
    v128.store32_lane(odd, odds, 0);
    v128.store32_lane(odd - size, odds, 1);
    v128.store32_lane(odd - 2 * size, odds, 2);
    v128.store32_lane(odd - 3 * size, odds, 3);
  }
}

function reversed(x: v128): v128 {
  return v128.shuffle<f32>(x, x, 3, 2, 1, 0);
}

/** Unfolds a DCT-IV into twice as many values, and adds them to `out` under a window of two slopes, both stored rising. */
function addWindow(x: usize, size: u32, rise: usize, fall: usize, out: usize): void {
  const tail = out + 4 * size;
  for (let i: u32 = 0, mirror: u32 = 4 * size - 16; i < mirror; i += 16, mirror -= 16) {
    const head = v128.load(x + 2 * size + i);
    const rest = v128.load(x + mirror - 2 * size);
    v128.store(out + i, add(v128.load(out + i), mul(head, v128.load(rise + i))));
    v128.store(out + mirror, sub(v128.load(out + mirror), mul(reversed(head), v128.load(rise + mirror))));
    v128.store(tail + i, sub(v128.load(tail + i), reversed(mul(rest, v128.load(fall + mirror)))));
    v128.store(tail + mirror, sub(v128.load(tail + mirror), mul(rest, reversed(v128.load(fall + i)))));
  }
}

/** Each shape has a long slope, and a short one in the middle of as many values. */
function slopeOf(t: Tables, shape: u32, isShort: bool): usize {
  return t.slopes + 4 * LINES * (2 * shape + <u32>isShort);
}

/** Turns the channel's lines into the next 1,024 samples. `work` is 4 KiB. */
export function synthesise(t: Tables, c: Channel, work: usize, out: usize): void {
  const SHORT_START: u32 = 4 * 448;
  if (c.sequence === EIGHT_SHORT) {
    for (let at: u32 = 0; at < 4 * LINES; at += 512) {
      const rise = slopeOf(t, at === 0 ? c.lastShape : c.shape, true) + SHORT_START;
      dct4(t.shortTransform, c.lines + at, 128, work);
      addWindow(c.lines + at, 128, rise, slopeOf(t, c.shape, true) + SHORT_START, c.sound + SHORT_START + at);
    }
  } else {
    const rise = slopeOf(t, c.lastShape, c.sequence === STOP);
    dct4(t.longTransform, c.lines, LINES, work);
    addWindow(c.lines, LINES, rise, slopeOf(t, c.shape, c.sequence === START), c.sound);
  }
  c.lastShape = c.shape;
  for (let p = c.sound, end = p + 4 * LINES; p < end; p += 16, out += 16) {
    // An unstable noise shaping filter, from damage, can give NaN.
    const x = v128.load(p);
    v128.store(out, inline.always(bounded(v128.and(x, f32x4.eq(x, x)))));
    v128.store(p, v128.load(p, 4 * LINES));
    v128.store(p, f32x4.splat(0), 4 * LINES);
  }
}
