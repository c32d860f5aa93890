/**
 * Kaldi's framing. Each of `count` frames of `size` samples, `hop` apart, loses its mean and is then pre-emphasised on
 * its own, with the first sample as its own predecessor. `size` is a multiple of 4. The frames end up side by side.
 */
export function kaldi_frames_f32x4(x: usize, count: usize, size: usize, hop: usize, factor: f32, out: usize): void {
  const factors = f32x4.splat(factor);
  for (const end = out + 4 * count * size; out < end; x += 4 * hop, out += 4 * size) {
    let sums = f32x4.splat(0);
    for (let i: usize = 0; i < 4 * size; i += 16) sums = f32x4.add(sums, v128.load(x + i));
    const low = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
    const mean = (low + f32x4.extract_lane(sums, 2) + f32x4.extract_lane(sums, 3)) / <f32>size;
    const means = f32x4.splat(mean);
    let before = f32x4.splat(load<f32>(x) - mean);
    for (let i: usize = 0; i < 4 * size; i += 16) {
      const now = f32x4.sub(v128.load(x + i), means);
      v128.store(out + i, f32x4.sub(now, f32x4.mul(factors, v128.shuffle<f32>(before, now, 3, 4, 5, 6))));
      before = now;
    }
  }
}
