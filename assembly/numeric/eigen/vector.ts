// Kernels on single float64 vectors of any length.

export function dot_f64(x: usize, y: usize, length: i32): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  let i = 0;
  for (; i + 4 <= length; i += 4, x += 32, y += 32) {
    even = f64x2.add(even, f64x2.mul(v128.load(x), v128.load(y)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(x, 16), v128.load(y, 16)));
  }
  even = f64x2.add(even, odd);
  let sum = f64x2.extract_lane(even, 0) + f64x2.extract_lane(even, 1);
  for (; i < length; i++, x += 8, y += 8) sum += load<f64>(x) * load<f64>(y);
  return sum;
}

/** y = a·x + b·y. */
export function axpby_f64(a: f64, x: usize, b: f64, y: usize, length: i32): void {
  const av = f64x2.splat(a);
  const bv = f64x2.splat(b);
  let i = 0;
  for (; i + 2 <= length; i += 2, x += 16, y += 16) {
    v128.store(y, f64x2.add(f64x2.mul(av, v128.load(x)), f64x2.mul(bv, v128.load(y))));
  }
  if (i < length) store<f64>(y, a * load<f64>(x) + b * load<f64>(y));
}
