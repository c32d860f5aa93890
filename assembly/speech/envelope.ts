/**
 * Adds the sum and the sum of squares of each frame's samples to a pair in `out`. A frame is `step` samples long, which
 * may be a fraction, and the first ends after `first`. Returns the number of frames that ended.
 */
export function frame_sums_f32(x: usize, length: u32, first: f64, step: f64, out: usize): u32 {
  const last = x + 4 * length;
  let p = x;
  let frame: u32 = 0;
  for (; ; frame++, out += 8) {
    const frameEnd = x + 4 * <u32>ceil(first + frame * step);
    const end = min(frameEnd, last);
    let sums = f32x4.splat(0);
    let squares = sums;
    for (; p < end; p += 16) {
      // What lies past the end is masked off.
      const values = v128.and(v128.load(p), i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(<i32>(end - p))));
      sums = f32x4.add(sums, values);
      squares = f32x4.add(squares, f32x4.mul(values, values));
    }
    p = end;
    const pairs = f32x4.add(v128.shuffle<f32>(sums, squares, 0, 4, 1, 5), v128.shuffle<f32>(sums, squares, 2, 6, 3, 7));
    v128.store64_lane(
      out,
      f32x4.add(v128.load64_zero(out), f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1))),
      0,
    );
    if (frameEnd > last) break;
  }
  return frame;
}
