/** One bit for each of up to 64 values that exceeds `least`; `count` is a multiple of 8. */
function above(x: usize, count: i32, least: v128): u64 {
  let mask: u64 = 0;
  for (let i = 0; i < count; i += 8, x += 32) {
    const both = i16x8.narrow_i32x4_s(f32x4.gt(v128.load(x), least), f32x4.gt(v128.load(x, 16), least));
    mask |= (<u64>i16x8.bitmask(both)) << i;
  }
  return mask;
}

/**
 * For each frame i and each component c whose posterior p exceeds `least`: counts[c] += p, and
 * sums[c] += p × the first `width` values of the frame. Few components pass, so this beats a matrix product.
 * `components` is a multiple of 8 and `width` of 4; `frameStep` is in bytes.
 */
export function accumulate_f32(
  posteriors: usize,
  rows: i32,
  components: i32,
  least: f32,
  frames: usize,
  frameStep: usize,
  width: i32,
  counts: usize,
  sums: usize,
): void {
  const bytes: usize = 4 * <usize>width;
  const threshold = f32x4.splat(least);
  for (let i = 0; i < rows; i++, posteriors += 4 * <usize>components, frames += frameStep) {
    for (let first = 0; first < components; first += 64) {
      let mask = inline.always(above(posteriors + 4 * <usize>first, min(64, components - first), threshold));
      for (; mask !== 0; mask &= mask - 1) {
        const c = <usize>first + <usize>ctz(mask);
        const p = v128.load32_splat(posteriors + 4 * c);
        store<f32>(counts + 4 * c, load<f32>(counts + 4 * c) + f32x4.extract_lane(p, 0));
        let to = sums + c * bytes;
        let from = frames;
        const end = to + bytes;
        for (; to + 48 <= end; to += 48, from += 48) {
          v128.store(to, f32x4.add(v128.load(to), f32x4.mul(p, v128.load(from))));
          v128.store(to, f32x4.add(v128.load(to, 16), f32x4.mul(p, v128.load(from, 16))), 16);
          v128.store(to, f32x4.add(v128.load(to, 32), f32x4.mul(p, v128.load(from, 32))), 32);
        }
        for (; to < end; to += 16, from += 16) v128.store(to, f32x4.add(v128.load(to), f32x4.mul(p, v128.load(from))));
      }
    }
  }
}
