// Both kernels return the first position of the smallest value. They find the value first, which needs no branches.

export function argmin_f32(x: usize, length: i32): i32 {
  let even = f32x4.splat(Infinity);
  let odd = even;
  let i = 0;
  for (; i + 8 <= length; i += 8) {
    even = f32x4.pmin(even, v128.load(x + 4 * <usize>i));
    odd = f32x4.pmin(odd, v128.load(x + 4 * <usize>i, 16));
  }
  for (; i < length; i++) even = f32x4.pmin(even, v128.load32_splat(x + 4 * <usize>i));
  let least = f32x4.pmin(even, odd);
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2));
  for (i = 0; i < length; i += 4, x += 16) {
    const hits = i32x4.bitmask(f32x4.eq(v128.load(x), least));
    if (hits) return min(i + ctz(hits), length - 1);
  }
  return 0;
}

/** `length` is a multiple of 32. */
export function argmin_i16_x32(x: usize, length: i32): i32 {
  let least = i16x8.splat(i16.MAX_VALUE);
  for (let at = x, end = x + 2 * <usize>length; at < end; at += 64) {
    const low = i16x8.min_s(v128.load(at), v128.load(at, 16));
    least = i16x8.min_s(least, i16x8.min_s(low, i16x8.min_s(v128.load(at, 32), v128.load(at, 48))));
  }
  least = i16x8.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
  least = i16x8.min_s(least, v128.shuffle<i32>(least, least, 1, 0, 3, 2));
  least = i16x8.min_s(least, v128.shuffle<i16>(least, least, 1, 0, 3, 2, 5, 4, 7, 6));
  let i = 0;
  for (; ; i += 16, x += 32) {
    if (v128.any_true(v128.or(i16x8.eq(v128.load(x), least), i16x8.eq(v128.load(x, 16), least)))) break;
  }
  for (const value = i16x8.extract_lane_s(least, 0); load<i16>(x) !== value; x += 2) i++;
  return i;
}
