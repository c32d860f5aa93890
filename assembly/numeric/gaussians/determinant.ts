/**
 * out[j] = the determinant of (a + b[j]) · factors[j], for four symmetric positive-definite b[j], by LDLᵀ. Matrices
 * are lower triangles, row by row. The four b are interleaved, 32 bytes from one value to the next. `out` is float64;
 * `scratch` holds a vector for each value of a triangle and for each row.
 */
export function determinants_f32_x4(a: usize, b: usize, size: i32, factors: usize, out: usize, scratch: usize): void {
  const factor = v128.load(factors);
  // The current row times D. The rows of L follow it, with 1 / D in place of their diagonal.
  const scaled = scratch;
  const lower = scratch + 16 * <usize>size;
  let low = f64x2.splat(1);
  let high = low;
  for (let row = lower, length: usize = 0; length < <usize>size * 16; length += 16, row += length) {
    let pivot = f32x4.splat(0);
    for (let other = lower, j: usize = 0; j <= length; j += 16, other += j, a += 4, b += 32) {
      let rest = f32x4.mul(f32x4.add(v128.load32_splat(a), v128.load(b)), factor);
      for (let k: usize = 0; k < j; k += 16)
        rest = f32x4.sub(rest, f32x4.mul(v128.load(scaled + k), v128.load(other + k)));
      v128.store(scaled + j, rest);
      if (j < length) v128.store(row + j, f32x4.mul(rest, v128.load(other + j)));
      pivot = rest;
    }
    v128.store(row + length, f32x4.div(f32x4.splat(1), pivot));
    low = f64x2.mul(low, f64x2.promote_low_f32x4(pivot));
    high = f64x2.mul(high, f64x2.promote_low_f32x4(v128.shuffle<f32>(pivot, pivot, 2, 3, 2, 3)));
  }
  v128.store(out, low);
  v128.store(out, high, 16);
}
