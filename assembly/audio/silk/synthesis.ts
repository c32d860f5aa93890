// The pitch filter and the short-term filter (section 4.2.7.9), in floats on the scale of 16-bit samples.
import { EXACT, FILTERS, get, LAGS, ORDER, RESIDUAL, SOUND, State, SUBFRAME, TAPS } from './layout';

const BYTES: usize = 4 * SUBFRAME;

function clamped(x: v128): v128 {
  return f32x4.pmin(f32x4.splat(32767), f32x4.pmax(f32x4.splat(-32768), x));
}

/** Σ taps[k] · x[−k], for four places. */
function filtered(taps: usize, count: usize, x: usize): v128 {
  let sum = f32x4.splat(0);
  for (let k: usize = 0; k < 4 * count; k += 4)
    sum = f32x4.add(sum, f32x4.mul(v128.load32_splat(taps + k), v128.load(x - k)));
  return sum;
}

/** Makes the last `count` values of the residual anew from the sound, as this filter would have needed them. */
function whiten(filter: usize, sound: usize, residual: usize, count: i32, scale: f32): void {
  for (let back: usize = 4 * <usize>((count + 3) & ~3); back > 0; back -= 16) {
    const error = f32x4.sub(v128.load(sound - back), inline.always(filtered(filter, ORDER, sound - back - 4)));
    v128.store(residual - back, f32x4.mul(f32x4.nearest(clamped(error)), f32x4.splat(scale)));
  }
}

/** The all-pole filter in transposed form. Its memory is rebuilt from the 16 values below `out`. */
function resonate(filter: usize, residual: usize, out: usize): void {
  const a0 = v128.load(filter);
  const a1 = v128.load(filter, 16);
  const a2 = v128.load(filter, 32);
  const a3 = v128.load(filter, 48);
  const zero = f32x4.splat(0);
  let s0 = zero;
  let s1 = zero;
  let s2 = zero;
  let s3 = zero;
  for (let at: isize = -4 * ORDER; at < <isize>BYTES; at += 4) {
    let y = v128.load32_splat(out + at);
    if (at >= 0) {
      y = f32x4.add(v128.shuffle<f32>(s0, s0, 0, 0, 0, 0), v128.load32_splat(residual + at));
      v128.store32_lane(out + at, y, 0);
    }
    s0 = f32x4.add(v128.shuffle<f32>(s0, s1, 1, 2, 3, 4), f32x4.mul(a0, y));
    s1 = f32x4.add(v128.shuffle<f32>(s1, s2, 1, 2, 3, 4), f32x4.mul(a1, y));
    s2 = f32x4.add(v128.shuffle<f32>(s2, s3, 1, 2, 3, 4), f32x4.mul(a2, y));
    s3 = f32x4.add(v128.shuffle<f32>(s3, zero, 1, 2, 3, 4), f32x4.mul(a3, y));
  }
}

/** From the frame's excitation to its sound. */
export function synthesise(state: State): void {
  const base = changetype<usize>(state);
  const exact = base + EXACT;
  for (let subframe = 0; subframe < 4; subframe++) {
    const filter = base + FILTERS + (subframe < 2 && state.isInterpolated ? 0 : 4 * ORDER);
    const residual = base + RESIDUAL + BYTES * subframe;
    const sound = base + SOUND + BYTES * subframe;
    if (state.isVoiced) {
      const lag = get(base + LAGS, subframe);
      if (subframe === 0) whiten(filter, sound, residual, lag + 2, state.pitchScale);
      else if (subframe === 2 && state.isInterpolated) whiten(filter, sound, residual, lag + 2, 1);
      const taps = <usize>get(base + TAPS, subframe);
      for (let at = residual; at < residual + BYTES; at += 16)
        v128.store(at, f32x4.add(v128.load(at), inline.always(filtered(taps, 5, at - 4 * <usize>(lag - 2)))));
    }
    resonate(filter, residual, exact);
    for (let at: usize = 0; at < BYTES; at += 16) v128.store(sound + at, f32x4.nearest(clamped(v128.load(exact + at))));
    for (let at = exact - 4 * ORDER; at < exact; at += 16) v128.store(at, v128.load(at + BYTES));
  }
}
