// The pitch filter and the short-term filter (section 4.2.7.9). The arithmetic is that of the standard's reference decoder,
// so that the samples are libopus's own. The filters work on values divided by the subframe's gain.
import {
  EXCITATION,
  FILTERS,
  GAINS,
  get,
  LAGS,
  ORDER,
  RESIDUAL,
  SOUND,
  State,
  SUBFRAME,
  TAPS,
  UNSCALED,
} from './layout';

const BYTES: usize = 4 * SUBFRAME;

function scaled(a: i32, b: i32): i32 {
  return <i32>((<i64>a * <i64>b) >> 16);
}

/** a · b >> 16, in each lane. */
function scaledLanes(a: v128, b: v128): v128 {
  const low = i64x2.extmul_low_i32x4_s(a, b);
  const high = i64x2.extmul_high_i32x4_s(a, b);
  return v128.shuffle<u16>(low, high, 1, 2, 5, 6, 9, 10, 13, 14);
}

/** The same, and quicker, for `small` factors of 16 bits and a value in its two halves. */
function scaledHalves(small: v128, high: v128, low: v128): v128 {
  return i32x4.add(i32x4.mul(small, high), i32x4.shr_s(i32x4.mul(small, low), 16));
}

/** Shifted down with rounding, and kept within 16 bits. */
function toSamples(x: v128, bits: i32): v128 {
  const rounded = i32x4.shr_s(i32x4.add(i32x4.shr_s(x, bits - 1), i32x4.splat(1)), 1);
  return i32x4.min_s(i32x4.splat(32767), i32x4.max_s(i32x4.splat(-32768), rounded));
}

/** About 2⁴⁷ / gain. */
function inverseOf(gain: i32): i32 {
  const room = clz(gain) - 1;
  const rough = 0x1fffffff / ((gain << room) >> 16);
  return ((rough << 16) + scaled(((1 << 29) - scaled(gain << room, rough)) << 3, rough)) >> (14 - room);
}

/** About 2¹⁶ · a / b. */
function ratioOf(a: i32, b: i32): i32 {
  const top = a << (clz(a) - 1);
  const bottom = b << (clz(b) - 1);
  const rough = 0x1fffffff / (bottom >> 16);
  const first = scaled(top, rough);
  const ratio = first + scaled(top - ((<i32>((<i64>bottom * <i64>first) >> 32)) << 3), rough);
  const shift = 13 + clz(a) - clz(b);
  return shift < 0 ? ratio << -shift : ratio >> shift;
}

/** The `count` values below `end`. */
function rescale(end: usize, count: i32, factor: i32): void {
  for (let at = end - 4 * <usize>count; at < end; at += 4) store<i32>(at, scaled(load<i32>(at), factor));
}

/** Makes the last `count` values of the residual anew from the sound, as this filter would have needed them. */
function whiten(filter: usize, sound: usize, residual: usize, count: i32, factor: i32): void {
  for (let back: usize = 4 * <usize>((count + 3) & ~3); back > 0; back -= 16) {
    let error = i32x4.shl(v128.load(sound - back), 12);
    for (let k: usize = 0; k < 4 * <usize>ORDER; k += 4)
      error = i32x4.sub(error, i32x4.mul(v128.load32_splat(filter + k), v128.load(sound - back - 4 - k)));
    v128.store(residual - back, scaledLanes(toSamples(error, 12), i32x4.splat(factor)));
  }
}

/** Adds the residual of a pitch period ago to the excitation, and keeps twice the sum as this subframe's residual. */
function repeat(taps: usize, lag: i32, excitation: usize, residual: usize): void {
  const earlier = residual - 4 * <usize>(lag - 2);
  for (let at: usize = 0; at < BYTES; at += 16) {
    let sum = i32x4.splat(2);
    for (let k: usize = 0; k < 20; k += 4) {
      const x = v128.load(earlier + at - k);
      const low = v128.and(x, i32x4.splat(65535));
      sum = i32x4.add(sum, inline.always(scaledHalves(v128.load32_splat(taps + k), i32x4.shr_s(x, 16), low)));
    }
    sum = i32x4.add(v128.load(excitation + at), i32x4.shl(sum, 1));
    v128.store(excitation + at, sum);
    v128.store(residual + at, i32x4.shl(sum, 1));
  }
}

/** The all-pole filter in transposed form. Its memory is rebuilt from the 16 values below `out`. */
function resonate(filter: usize, excitation: usize, out: usize): void {
  const a0 = v128.load(filter);
  const a1 = v128.load(filter, 16);
  const a2 = v128.load(filter, 32);
  const a3 = v128.load(filter, 48);
  const zero = i32x4.splat(0);
  let s0 = zero;
  let s1 = zero;
  let s2 = zero;
  let s3 = zero;
  for (let at: isize = -4 * ORDER; at < <isize>BYTES; at += 4) {
    let y = v128.load32_splat(out + at);
    if (at >= 0) {
      const predicted = i32x4.shl(v128.shuffle<i32>(s0, s0, 0, 0, 0, 0), 4);
      y = i32x4.add(predicted, i32x4.splat(load<i32>(excitation + at) + 128));
      v128.store32_lane(out + at, y, 0);
    }
    const high = i32x4.shr_s(y, 16);
    const low = v128.shuffle<u16>(y, zero, 0, 8, 2, 8, 4, 8, 6, 8);
    s0 = i32x4.add(v128.shuffle<i32>(s0, s1, 1, 2, 3, 4), inline.always(scaledHalves(a0, high, low)));
    s1 = i32x4.add(v128.shuffle<i32>(s1, s2, 1, 2, 3, 4), inline.always(scaledHalves(a1, high, low)));
    s2 = i32x4.add(v128.shuffle<i32>(s2, s3, 1, 2, 3, 4), inline.always(scaledHalves(a2, high, low)));
    s3 = i32x4.add(v128.shuffle<i32>(s3, zero, 1, 2, 3, 4), inline.always(scaledHalves(a3, high, low)));
  }
}

/** From the frame's excitation to its sound. */
export function synthesise(state: State): void {
  const base = changetype<usize>(state);
  const unscaled = base + UNSCALED;
  for (let subframe = 0; subframe < 4; subframe++) {
    const filter = base + FILTERS + (subframe < 2 && state.isInterpolated ? 0 : 4 * ORDER);
    const own = base + BYTES * subframe;
    const gain = get(base + GAINS, subframe);
    const change = state.gain === 0 || state.gain === gain ? 65536 : ratioOf(state.gain, gain);
    state.gain = gain;
    rescale(unscaled, ORDER, change);
    if (state.isVoiced) {
      const lag = get(base + LAGS, subframe);
      if (subframe === 0)
        whiten(filter, own + SOUND, own + RESIDUAL, lag + 2, scaled(inverseOf(gain), state.pitchScale) << 2);
      else if (subframe === 2 && state.isInterpolated)
        whiten(filter, own + SOUND, own + RESIDUAL, lag + 2, inverseOf(gain));
      else if (change !== 65536) rescale(own + RESIDUAL, lag + 2, change);
      repeat(<usize>get(base + TAPS, subframe), lag, own + EXCITATION, own + RESIDUAL);
    }
    resonate(filter, own + EXCITATION, unscaled);
    for (let at: usize = 0; at < BYTES; at += 16)
      v128.store(own + SOUND + at, toSamples(scaledLanes(v128.load(unscaled + at), i32x4.splat(gain >> 6)), 8));
    for (let at = unscaled - 4 * ORDER; at < unscaled; at += 16) v128.store(at, v128.load(at + BYTES));
  }
}
