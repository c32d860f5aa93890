// Layer III's hybrid filter bank, from spectral lines to subband samples, on four granules at once.
import { add, mul, productIm, productRe, sub } from '../vectors';
import { earlier, MIXED, ROW, SHORT, Tables } from './layout';

// The work space, in bytes: two windows of 36 vectors, the short blocks' 36 values, and two rows for the long transform.
const WINDOW: usize = 2 * ROW;
const SHORTS: usize = 2 * WINDOW;
const HALFWAY: usize = SHORTS + WINDOW;
const FOLDED: usize = HALFWAY + ROW;

/** Undoes the aliasing between a subband and the one below it, in the lanes of `mask`. */
function reduceAliases(butterflies: usize, x: usize, mask: v128): void {
  for (let i: usize = 0; i < 128; i += 16, butterflies += 32) {
    const below = v128.load(x - 16 - i);
    const above = v128.load(x + i);
    const cs = v128.load(butterflies);
    const ca = v128.load(butterflies, 16);
    v128.store(x - 16 - i, v128.bitselect(sub(mul(below, cs), mul(above, ca)), below, mask));
    v128.store(x + i, v128.bitselect(add(mul(above, cs), mul(below, ca)), above, mask));
  }
}

/**
 * A Fourier transform of three points, each turned by a twiddle first. Real parts lie 96 bytes apart upward from `re`,
 * and imaginary parts downward from `im`. The results go the same ways from `outRe` and `outIm`, `step` apart.
 */
function radix3(re: usize, im: usize, twiddles: usize, outRe: usize, outIm: usize, step: u32): void {
  const re0 = inline.always(productRe(v128.load(re), v128.load(im), twiddles));
  const im0 = inline.always(productIm(v128.load(re), v128.load(im), twiddles));
  const re1 = inline.always(productRe(v128.load(re, 96), v128.load(im - 96), twiddles + 32));
  const im1 = inline.always(productIm(v128.load(re, 96), v128.load(im - 96), twiddles + 32));
  const re2 = inline.always(productRe(v128.load(re, 192), v128.load(im - 192), twiddles + 64));
  const im2 = inline.always(productIm(v128.load(re, 192), v128.load(im - 192), twiddles + 64));
  const sumRe = add(re1, re2);
  const sumIm = add(im1, im2);
  const half = v128.load(twiddles, 96);
  const sine = v128.load(twiddles, 112);
  const midRe = sub(re0, mul(sumRe, half));
  const midIm = sub(im0, mul(sumIm, half));
  const offRe = mul(sub(im1, im2), sine);
  const offIm = mul(sub(re2, re1), sine);
  v128.store(outRe, add(re0, sumRe));
  v128.store(outIm, add(im0, sumIm));
  v128.store(outRe + step, add(midRe, offRe));
  v128.store(outIm - step, add(midIm, offIm));
  v128.store(outRe + 2 * step, sub(midRe, offRe));
  v128.store(outIm - 2 * step, sub(midIm, offIm));
}

/** The DCT-IV of 18 values, through a complex Fourier transform of 3 × 3 points. Its odd results have the wrong sign. */
function dct18(twiddles: usize, x: usize, work: usize, out: usize): void {
  const LAST = ROW - 16;
  for (let i: usize = 0; i < 96; i += 32, twiddles += 128) {
    inline.always(radix3(x + i, x + LAST - i, twiddles, work + 3 * i, work + LAST - 3 * i, 32));
  }
  for (let i: usize = 0; i < 96; i += 32, twiddles += 128) {
    inline.always(radix3(work + i, work + LAST - i, twiddles, out + i, out + LAST - i, 96));
  }
  for (let i: usize = 32; i < ROW; i += 32, twiddles += 32) {
    const re = v128.load(out + i);
    const im = v128.load(out + LAST - i);
    v128.store(out + i, inline.always(productRe(re, im, twiddles)));
    v128.store(out + LAST - i, inline.always(productIm(re, im, twiddles)));
  }
}

/** The three short transforms of the lanes of `mask`, windowed and overlapped into values 6 to 29 of `out`. */
function shortBlocks(basis: usize, x: usize, mask: v128, out: usize): void {
  for (let i: usize = 96; i < 480; i += 16) v128.store(out + i, f32x4.splat(0));
  for (let window: usize = 0; window < 3; window++, x += 16) {
    out += 96;
    const x0 = v128.and(v128.load(x), mask);
    const x1 = v128.and(v128.load(x, 48), mask);
    const x2 = v128.and(v128.load(x, 96), mask);
    const x3 = v128.and(v128.load(x, 144), mask);
    const x4 = v128.and(v128.load(x, 192), mask);
    const x5 = v128.and(v128.load(x, 240), mask);
    // Each sum gives two values, which mirror each other within their half of the window.
    for (let i: usize = 0, row = basis; i < 6; i++, row += 128) {
      const low = add(add(mul(x0, v128.load(row)), mul(x1, v128.load(row, 16))), mul(x2, v128.load(row, 32)));
      const high = add(add(mul(x3, v128.load(row, 48)), mul(x4, v128.load(row, 64))), mul(x5, v128.load(row, 80)));
      const sum = add(low, high);
      const first = out + 16 * (i < 3 ? i : i + 3);
      const mirror = out + 16 * (i < 3 ? 5 - i : 14 - i);
      v128.store(first, add(v128.load(first), mul(sum, v128.load(row, 96))));
      v128.store(mirror, add(v128.load(mirror), mul(sum, v128.load(row, 112))));
    }
  }
}

/** Gathers each lane's long window. That of a short block is zero. */
function gatherWindow(windows: usize, types: v128, out: usize): void {
  const w0 = windows + 144 * i32x4.extract_lane(types, 0);
  const w1 = windows + 144 * i32x4.extract_lane(types, 1);
  const w2 = windows + 144 * i32x4.extract_lane(types, 2);
  const w3 = windows + 144 * i32x4.extract_lane(types, 3);
  for (let i: usize = 0; i < 144; i += 4, out += 16) {
    v128.store(out, f32x4(load<f32>(w0 + i), load<f32>(w1 + i), load<f32>(w2 + i), load<f32>(w3 + i)));
  }
}

/** Writes time slot `i / 16` of a subband: this granule's head on the tail of the one before. */
function overlap(
  i: usize,
  head: v128,
  tail: v128,
  window: usize,
  shorts: usize,
  sign: v128,
  tails: usize,
  out: usize,
): void {
  head = mul(head, v128.load(window + i));
  tail = mul(tail, v128.load(window + i, ROW));
  if (shorts !== 0) {
    head = add(head, v128.load(shorts + i));
    tail = add(tail, v128.load(shorts + i, ROW));
  }
  v128.store(out + i, v128.xor(add(head, earlier(v128.load(tails + i), tail)), sign));
  v128.store(tails + i, tail);
}

/**
 * Turns `count` groups of lines into subband samples, in place. `tails` is a row for each subband, which carries the
 * overlap from call to call. `work` is eight rows, zeroed at first.
 */
export function mpeg_imdct_x4(
  tables: usize,
  x: usize,
  shapes: usize,
  count: u32,
  subbands: u32,
  tails: usize,
  work: usize,
): void {
  const t = changetype<Tables>(tables);
  for (; count > 0; count--, shapes += 16) {
    const shape = v128.load(shapes);
    const upperTypes = v128.and(shape, i32x4.splat(3));
    // The lowest two subbands of a mixed block take the normal window.
    const lowerTypes = v128.and(shape, i32x4.lt_s(shape, i32x4.splat(MIXED)));
    const isMixed = v128.any_true(v128.xor(upperTypes, lowerTypes));
    gatherWindow(t.windows, upperTypes, work);
    if (isMixed) gatherWindow(t.windows, lowerTypes, work + WINDOW);
    for (let band: u32 = 0, tail = tails; band < subbands; band++, x += ROW, tail += ROW) {
      const window = band < 2 && isMixed ? work + WINDOW : work;
      const areShort = i32x4.eq(band < 2 ? lowerTypes : upperTypes, i32x4.splat(SHORT));
      const areLongAbove = i32x4.ne(band < 1 ? lowerTypes : upperTypes, i32x4.splat(SHORT));
      if (band + 1 < subbands) reduceAliases(t.butterflies, x + ROW, areLongAbove);
      const shorts = v128.any_true(areShort) ? work + SHORTS : 0;
      if (shorts !== 0) shortBlocks(t.shortBasis, x, areShort, shorts);
      dct18(t.twiddles, x, work + HALFWAY, work + FOLDED);
      // Odd subbands change the sign of their odd slots.
      const flip = i32x4.splat(band << 31);
      let sign = i32x4.splat(0);
      for (let i: usize = 0; i < 144; i += 16) {
        const head = v128.load(work + i, FOLDED + 144);
        const rest = v128.load(work + 128 - i, FOLDED);
        inline.always(overlap(i, head, rest, window, shorts, sign, tail, x));
        sign = v128.xor(sign, flip);
        inline.always(overlap(272 - i, head, rest, window, shorts, sign, tail, x));
      }
    }
  }
}
