/** x = ln(gain·x + floor) in place, to about 2e-6. The floor must be positive. It may write three values too far. */
export function log_f32(x: usize, length: usize, gain: f32, floor: f32): void {
  const gains = f32x4.splat(gain);
  const floors = f32x4.splat(floor);
  const rootHalf = i32x4.splat(0x3f3504f3);
  const one = f32x4.splat(1);
  const c1 = f32x4.splat(2);
  const c3 = f32x4.splat(0.66655);
  const c5 = f32x4.splat(0.41222);
  const ln2 = f32x4.splat(0.69314718);
  for (const end = x + 4 * length; x < end; x += 16) {
    const value = f32x4.add(f32x4.mul(v128.load(x), gains), floors);
    // value = 2^exponent · m with m in [√½, √2), and ln m = 2 atanh((m − 1) / (m + 1)).
    const exponent = i32x4.shr_s(i32x4.sub(value, rootHalf), 23);
    const m = i32x4.sub(value, i32x4.shl(exponent, 23));
    const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
    const square = f32x4.mul(s, s);
    const series = f32x4.add(c1, f32x4.mul(square, f32x4.add(c3, f32x4.mul(square, c5))));
    v128.store(x, f32x4.add(f32x4.mul(s, series), f32x4.mul(f32x4.convert_i32x4_s(exponent), ln2)));
  }
}
