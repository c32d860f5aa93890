// Readies the weights of a dense layer for its kernel.

/** Bytes per weight and per rounded input. */
export const SIZE: usize = ASC_FEATURE_RELAXED_SIMD ? 1 : 2;

/** Lays out `cols` rows of `depth` int8 weights in panels of 8 columns. `panels` has room for two bytes a weight. */
export function pack_dense_i8(weights: usize, cols: i32, depth: i32, panels: usize): void {
  const step = <usize>depth;
  for (let j = 0; j < cols; j += 8, weights += 8 * step) {
    for (let k: usize = 0; k < step; k += 4 / SIZE) {
      for (let at = weights + k, end = at + 8 * step; at < end; at += step, panels += 4) {
        if (ASC_FEATURE_RELAXED_SIMD) store<i32>(panels, load<i32>(at));
        else store<i32>(panels, (<i32>load<i8>(at) & 0xffff) | ((<i32>load<i8>(at, 1)) << 16));
      }
    }
  }
}

/** `length` is a multiple of 16. */
export function sum_i8(x: usize, length: i32): i32 {
  let sums = i32x4.splat(0);
  for (const end = x + <usize>length; x < end; x += 16) {
    sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_s(i16x8.extadd_pairwise_i8x16_s(v128.load(x))));
  }
  sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
}

/** Of 32 bytes, the sum of bytes 0 and 1 of every four, and that of bytes 2 and 3, each four times over. */
function halvesOf(low: v128, high: v128): v128 {
  let sums = i16x8.add(i16x8.extadd_pairwise_i8x16_u(low), i16x8.extadd_pairwise_i8x16_u(high));
  sums = i16x8.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  return i16x8.add(sums, v128.shuffle<i32>(sums, sums, 1, 0, 3, 2));
}

/**
 * How many inputs the kernel may take before a 16-bit sum could overflow: 32, or else 4. A sum gets two of every four
 * products, and holds 127 × 258 of either sign.
 */
export function run_i8(weights: usize, cols: i32, depth: i32): i32 {
  if (depth % 32 !== 0) return 4;
  const zero = i8x16.splat(0);
  let most = zero;
  for (const end = weights + <usize>(cols * depth); weights < end; weights += 32) {
    const low = v128.load(weights);
    const high = v128.load(weights, 16);
    const above = halvesOf(i8x16.max_s(low, zero), i8x16.max_s(high, zero));
    const below = halvesOf(i8x16.abs(i8x16.min_s(low, zero)), i8x16.abs(i8x16.min_s(high, zero)));
    most = i16x8.max_s(most, i16x8.max_s(above, below));
  }
  return i16x8.all_true(i16x8.le_s(most, i16x8.splat(258))) ? 32 : 4;
}
