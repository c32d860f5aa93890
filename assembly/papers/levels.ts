function round(x: usize, scale: v128, shift: v128, bits: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.mul(v128.load(x), scale), shift), bits);
}

/**
 * Rounds x · scale + offset to int16 for a block of a symmetric matrix, and stores the block at `out` and its transpose
 * at `mirror`. Both have rows of `step` bytes, and room for the block's sizes rounded up to 4.
 */
export function levels_f32_i16_4x4(
  x: usize,
  rows: i32,
  cols: i32,
  factor: f32,
  offset: i32,
  out: usize,
  mirror: usize,
  step: usize,
): void {
  const scale = f32x4.splat(factor);
  // Adding 1.5 · 2²³ leaves the rounded integer in the low bits.
  const shift = f32x4.splat(<f32>offset + 12582912);
  const bits = i32x4.sub(shift, i32x4.splat(offset));
  const down: usize = 4 * <usize>cols;
  for (let i = 0; i < rows; i += 4, x += 4 * down, out += 4 * step, mirror += 8) {
    // Missing rows repeat the last.
    const x1 = x + down * <usize>min(1, rows - i - 1);
    const x2 = x + down * <usize>min(2, rows - i - 1);
    const x3 = x + down * <usize>min(3, rows - i - 1);
    for (let at: usize = 0, to = out, across = mirror; at < down; at += 16, to += 8, across += 4 * step) {
      const upper = i16x8.narrow_i32x4_s(round(x + at, scale, shift, bits), round(x1 + at, scale, shift, bits));
      const lower = i16x8.narrow_i32x4_s(round(x2 + at, scale, shift, bits), round(x3 + at, scale, shift, bits));
      v128.store64_lane(to, upper, 0);
      v128.store64_lane(to + step, upper, 1);
      v128.store64_lane(to + 2 * step, lower, 0);
      v128.store64_lane(to + 3 * step, lower, 1);
      const even = v128.shuffle<i16>(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11);
      const odd = v128.shuffle<i16>(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15);
      const left = v128.shuffle<i16>(even, odd, 0, 8, 1, 9, 2, 10, 3, 11);
      const right = v128.shuffle<i16>(even, odd, 4, 12, 5, 13, 6, 14, 7, 15);
      v128.store64_lane(across, left, 0);
      v128.store64_lane(across + step, left, 1);
      v128.store64_lane(across + 2 * step, right, 0);
      v128.store64_lane(across + 3 * step, right, 1);
    }
  }
}
