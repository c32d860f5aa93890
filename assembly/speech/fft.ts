// The power spectra of four real 512-point frames, one per lane, through a 256-point complex FFT. It is radix 4
// with Pease's constant geometry: every pass reads a quarter apart and writes side by side, so all offsets are fixed.
// A complex value is two vectors, 32 bytes.

const QUARTER: usize = 64 * 32;
const POINTS: usize = 256 * 32;

// The table: the window; three twiddles for each of 64 butterflies; a twiddle and two places for each last step.
const TWIDDLES: usize = 512 * 16;
const UNPACKING: usize = TWIDDLES + 64 * 96;

function rotate(out: usize, re: v128, im: v128, cos: v128, sin: v128): void {
  v128.store(out, f32x4.add(f32x4.mul(re, cos), f32x4.mul(im, sin)));
  v128.store(out, f32x4.sub(f32x4.mul(im, cos), f32x4.mul(re, sin)), 16);
}

function butterfly(
  out: usize,
  twiddles: usize,
  ar: v128,
  cr: v128,
  br: v128,
  dr: v128,
  ai: v128,
  ci: v128,
  bi: v128,
  di: v128,
): void {
  const sumR = f32x4.add(ar, cr);
  const difR = f32x4.sub(ar, cr);
  const oddSumR = f32x4.add(br, dr);
  const oddDifR = f32x4.sub(br, dr);
  const sumI = f32x4.add(ai, ci);
  const difI = f32x4.sub(ai, ci);
  const oddSumI = f32x4.add(bi, di);
  const oddDifI = f32x4.sub(bi, di);
  v128.store(out, f32x4.add(sumR, oddSumR));
  v128.store(out, f32x4.add(sumI, oddSumI), 16);
  let re = f32x4.sub(sumR, oddSumR);
  let im = f32x4.sub(sumI, oddSumI);
  inline.always(rotate(out + 64, re, im, v128.load(twiddles, 32), v128.load(twiddles, 48)));
  re = f32x4.add(difR, oddDifI);
  im = f32x4.sub(difI, oddDifR);
  inline.always(rotate(out + 32, re, im, v128.load(twiddles), v128.load(twiddles, 16)));
  re = f32x4.sub(difR, oddDifI);
  im = f32x4.add(difI, oddDifR);
  inline.always(rotate(out + 96, re, im, v128.load(twiddles, 64), v128.load(twiddles, 80)));
}

/** Windows the samples on the way in. Even ones become real parts and odd ones imaginary parts. */
function firstPass(x: usize, table: usize, out: usize): void {
  let twiddles = table + TWIDDLES;
  for (let w = table; w < table + QUARTER; w += 32, x += 32, out += 128, twiddles += 96) {
    inline.always(
      butterfly(
        out,
        twiddles,
        f32x4.mul(v128.load(x), v128.load(w)),
        f32x4.mul(v128.load(x, 2 * QUARTER), v128.load(w, 2 * QUARTER)),
        f32x4.mul(v128.load(x, QUARTER), v128.load(w, QUARTER)),
        f32x4.mul(v128.load(x, 3 * QUARTER), v128.load(w, 3 * QUARTER)),
        f32x4.mul(v128.load(x, 16), v128.load(w, 16)),
        f32x4.mul(v128.load(x, 2 * QUARTER + 16), v128.load(w, 2 * QUARTER + 16)),
        f32x4.mul(v128.load(x, QUARTER + 16), v128.load(w, QUARTER + 16)),
        f32x4.mul(v128.load(x, 3 * QUARTER + 16), v128.load(w, 3 * QUARTER + 16)),
      ),
    );
  }
}

/** `run` consecutive butterflies share their twiddles. */
function middlePass(x: usize, table: usize, run: usize, out: usize): void {
  for (let i: usize = 0; i < 64; i++, x += 32, out += 128) {
    inline.always(
      butterfly(
        out,
        table + TWIDDLES + 96 * (i & ~(run - 1)),
        v128.load(x),
        v128.load(x, 2 * QUARTER),
        v128.load(x, QUARTER),
        v128.load(x, 3 * QUARTER),
        v128.load(x, 16),
        v128.load(x, 2 * QUARTER + 16),
        v128.load(x, QUARTER + 16),
        v128.load(x, 3 * QUARTER + 16),
      ),
    );
  }
}

function norm(re: v128, im: v128): v128 {
  return f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im));
}

/** Bins k and 256 − k of the real spectrum come from complex points a = k and b = 256 − k. */
function unpack(low: usize, high: usize, ar: v128, ai: v128, br: v128, bi: v128, cos: v128, sin: v128): void {
  const evenR = f32x4.add(ar, br);
  const oddI = f32x4.sub(br, ar);
  const evenI = f32x4.sub(ai, bi);
  const oddR = f32x4.add(ai, bi);
  const re = f32x4.add(f32x4.mul(oddR, cos), f32x4.mul(oddI, sin));
  const im = f32x4.sub(f32x4.mul(oddI, cos), f32x4.mul(oddR, sin));
  v128.store(low, inline.always(norm(f32x4.add(evenR, re), f32x4.add(evenI, im))));
  v128.store(high, inline.always(norm(f32x4.sub(evenR, re), f32x4.sub(evenI, im))));
}

/** Butterfly 64 is butterfly 0 with its inputs turned by 0 to 3 quarters. They are put after the points. */
function wrapAround(x: usize): void {
  for (let leg: usize = 0; leg < 4; leg++, x += QUARTER) {
    const re = v128.load(x + 16 * (leg & 1));
    const im = v128.load(x + 16 * (~leg & 1));
    v128.store(x, leg < 2 ? re : f32x4.neg(re), POINTS);
    v128.store(x, leg === 0 || leg === 3 ? im : f32x4.neg(im), POINTS + 16);
  }
}

/**
 * The last pass needs no twiddles, and goes straight on to the real spectrum. Points k and k + 128 come from
 * butterfly k, and their partners from butterfly 64 − k. The table gives the places of both, digits reversed.
 */
function lastPass(x: usize, table: usize, out: usize): void {
  wrapAround(x);
  for (let high = out + 128 * 16; out <= high; table += 48, out += 16, high -= 16) {
    const a = x + load<u32>(table, 32);
    const b = x + load<u32>(table, 36);
    const sumR = f32x4.add(v128.load(a), v128.load(a, 2 * QUARTER));
    const oddSumR = f32x4.add(v128.load(a, QUARTER), v128.load(a, 3 * QUARTER));
    const sumI = f32x4.add(v128.load(a, 16), v128.load(a, 2 * QUARTER + 16));
    const oddSumI = f32x4.add(v128.load(a, QUARTER + 16), v128.load(a, 3 * QUARTER + 16));
    const difR = f32x4.sub(v128.load(b), v128.load(b, 2 * QUARTER));
    const oddDifR = f32x4.sub(v128.load(b, QUARTER), v128.load(b, 3 * QUARTER));
    const difI = f32x4.sub(v128.load(b, 16), v128.load(b, 2 * QUARTER + 16));
    const oddDifI = f32x4.sub(v128.load(b, QUARTER + 16), v128.load(b, 3 * QUARTER + 16));
    const cos = v128.load(table);
    const sin = v128.load(table, 16);
    let re = f32x4.add(sumR, oddSumR);
    let im = f32x4.add(sumI, oddSumI);
    inline.always(unpack(out, high + 2048, re, im, f32x4.sub(difR, oddDifI), f32x4.add(difI, oddDifR), cos, sin));
    re = f32x4.add(difR, oddDifI);
    im = f32x4.sub(difI, oddDifR);
    inline.always(unpack(high, out + 2048, re, im, f32x4.sub(sumR, oddSumR), f32x4.sub(sumI, oddSumI), sin, cos));
  }
}

/** Leaves four times the power of 257 bins at the start of `work`, which holds 1,536 vectors. */
export function powerSpectrum(x: usize, table: usize, work: usize): void {
  const other = work + POINTS + 128;
  firstPass(x, table, other);
  middlePass(other, table, 4, work);
  middlePass(work, table, 16, other);
  lastPass(other, table + UNPACKING, work);
}
