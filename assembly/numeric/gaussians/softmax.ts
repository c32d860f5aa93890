/**
 * Turns each row of scores + bias into probabilities, in place; `cols` is a multiple of 8. The row's log-sum-exp is
 * peaks[i] + log(sums[i]). Probabilities have a relative error below 10⁻⁵, and none is under e⁻⁴⁰ of the largest.
 */
export function softmax_f32_x8(x: usize, rows: i32, cols: i32, bias: usize, peaks: usize, sums: usize): void {
  const bytes: usize = 4 * <usize>cols;
  for (let i = 0; i < rows; i++, x += bytes, peaks += 4, sums += 4) {
    store<f32>(peaks, addBias(x, bytes, bias));
  }
  // One stage over all rows at a time, so that no row waits for its own maximum or sum.
  for (let i = 0; i < rows; i++) {
    x -= bytes;
    peaks -= 4;
    sums -= 4;
    store<f32>(sums, exponentiate(x, bytes, load<f32>(peaks)));
  }
  for (let i = 0; i < rows; i++, sums += 4) {
    const factor = f32x4.splat(1 / load<f32>(sums));
    for (const end = x + bytes; x < end; x += 32) {
      v128.store(x, f32x4.mul(v128.load(x), factor));
      v128.store(x, f32x4.mul(v128.load(x, 16), factor), 16);
    }
  }
}

/** Returns the largest result. */
function addBias(x: usize, bytes: usize, bias: usize): f32 {
  let even = f32x4.splat(-Infinity);
  let odd = even;
  for (const end = x + bytes; x < end; x += 32, bias += 32) {
    const low = f32x4.add(v128.load(x), v128.load(bias));
    const high = f32x4.add(v128.load(x, 16), v128.load(bias, 16));
    v128.store(x, low);
    v128.store(x, high, 16);
    even = f32x4.pmax(even, low);
    odd = f32x4.pmax(odd, high);
  }
  even = f32x4.pmax(even, odd);
  even = f32x4.pmax(even, v128.shuffle<f32>(even, even, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(even, v128.shuffle<f32>(even, even, 1, 0, 3, 2)), 0);
}

/** x = exp(x − peak), as 2^whole × a polynomial of the fraction. Returns the sum. */
function exponentiate(x: usize, bytes: usize, peak: f32): f32 {
  // V8 rebuilds a constant vector at every use, but keeps a computed one in a register.
  const zero = peak - peak;
  const top = f32x4.splat(peak);
  const floor = f32x4.splat(zero - 40);
  const log2e = f32x4.splat(zero + 1.44269504);
  // Adding 1.5 · 2²³ leaves the rounded integer in the low bits.
  const shift = f32x4.splat(zero + 12582912);
  const c0 = f32x4.splat(zero + 0.99999926);
  const c1 = f32x4.splat(zero + 0.69312181);
  const c2 = f32x4.splat(zero + 0.24024745);
  const c3 = f32x4.splat(zero + 0.05591786);
  const c4 = f32x4.splat(zero + 0.0095701);
  let sum = f32x4.splat(0);
  for (const end = x + bytes; x < end; x += 16) {
    const power = f32x4.mul(f32x4.pmax(f32x4.sub(v128.load(x), top), floor), log2e);
    const whole = f32x4.add(power, shift);
    const f = f32x4.sub(power, f32x4.sub(whole, shift));
    const square = f32x4.mul(f, f);
    const upper = f32x4.add(f32x4.add(c2, f32x4.mul(c3, f)), f32x4.mul(c4, square));
    const fraction = f32x4.add(f32x4.add(c0, f32x4.mul(c1, f)), f32x4.mul(upper, square));
    const value = i32x4.add(fraction, i32x4.shl(whole, 23));
    v128.store(x, value);
    sum = f32x4.add(sum, value);
  }
  sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
  return f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1);
}
