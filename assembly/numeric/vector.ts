// Kernels on single float32 vectors of any length.

export function dot_f32(x: usize, y: usize, length: i32): f32 {
  let even = f32x4.splat(0);
  let odd = even;
  let i = 0;
  for (; i + 8 <= length; i += 8, x += 32, y += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(x), v128.load(y)));
    odd = f32x4.add(odd, f32x4.mul(v128.load(x, 16), v128.load(y, 16)));
  }
  const all = f32x4.add(even, odd);
  let sum =
    f32x4.extract_lane(all, 0) + f32x4.extract_lane(all, 1) + (f32x4.extract_lane(all, 2) + f32x4.extract_lane(all, 3));
  for (; i < length; i++, x += 4, y += 4) sum += load<f32>(x) * load<f32>(y);
  return sum;
}

/** y = a·x + b·y. */
export function axpby_f32(a: f32, x: usize, b: f32, y: usize, length: i32): void {
  const av = f32x4.splat(a);
  const bv = f32x4.splat(b);
  let i = 0;
  for (; i + 4 <= length; i += 4, x += 16, y += 16) {
    v128.store(y, f32x4.add(f32x4.mul(av, v128.load(x)), f32x4.mul(bv, v128.load(y))));
  }
  for (; i < length; i++, x += 4, y += 4) store<f32>(y, a * load<f32>(x) + b * load<f32>(y));
}

/** Clears an arena's array. `memory.fill` goes byte by byte on shared memory; this may write 15 bytes too far. */
export function zero_u8(x: usize, bytes: usize): void {
  const zero = i32x4.splat(0);
  for (const end = x + bytes; x < end; x += 16) v128.store(x, zero);
}
