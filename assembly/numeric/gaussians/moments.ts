/**
 * Writes each frame x as [z, z²], where z = (x − centre) · scale. Both halves are `dims` rounded up to 4 wide, and
 * `scale` is 0 in the padding.
 */
export function moments_f32(x: usize, rows: i32, dims: i32, centre: usize, scale: usize, out: usize): void {
  const half: usize = 4 * <usize>((dims + 3) & ~3);
  for (let i = 0; i < rows; i++, x += 4 * <usize>dims, out += 2 * half) {
    for (let at: usize = 0; at < half; at += 16) {
      const factor = v128.load(scale + at);
      // The padding reads whatever follows the frame, and a NaN there would survive a product with 0.
      const inside = f32x4.ne(factor, f32x4.splat(0));
      const z = v128.and(f32x4.mul(f32x4.sub(v128.load(x + at), v128.load(centre + at)), factor), inside);
      v128.store(out + at, z);
      v128.store(out + half + at, f32x4.mul(z, z));
    }
  }
}
