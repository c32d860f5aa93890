// Symmetric tridiagonal matrices: diagonal[i], and beside[i], which joins i − 1 and i. beside[0] is 0.

/**
 * Implicit QR steps with Wilkinson's shift, until diagonal[last] is an eigenvalue. Calling it for each `last` from
 * the end down leaves all the eigenvalues. Values beside the diagonal up to `tiny` count as 0.
 */
export function deflate_f64(diagonal: usize, beside: usize, last: i32, tiny: f64): void {
  const end: usize = 8 * <usize>last;
  for (let round = 0; round < 100 && abs(load<f64>(beside + end)) > tiny; round++) {
    let at = end - 8;
    while (abs(load<f64>(beside + at)) > tiny) at -= 8;
    const b = load<f64>(beside + end);
    const half = (load<f64>(diagonal + end - 8) - load<f64>(diagonal + end)) / 2;
    const shift = load<f64>(diagonal + end) - (b * b) / (half + copysign(sqrt(half * half + b * b), half));
    let upper = load<f64>(diagonal + at);
    let link = load<f64>(beside + at, 8);
    // Each rotation clears `bulge` against `x`, and makes a new bulge one row further down.
    let x = upper - shift;
    let bulge = link;
    for (const first = at; at < end; at += 8) {
      const length = sqrt(x * x + bulge * bulge);
      const c = length > 0 ? x / length : 1;
      const s = length > 0 ? bulge / length : 0;
      if (at > first) store<f64>(beside + at, length);
      const lower = load<f64>(diagonal + at, 8);
      const t = s * (lower - upper) + 2 * c * link;
      store<f64>(diagonal + at, upper + s * t);
      upper = lower - s * t;
      x = c * t - link;
      const next = load<f64>(beside + at, 16);
      bulge = s * next;
      link = c * next;
    }
    store<f64>(diagonal + end, upper);
    store<f64>(beside + end, x);
  }
}

/**
 * x = (T − shift·I)⁻¹ · x, by elimination with row exchanges. A pivot under `tiny` is raised to it. `beside`
 * has room for one more value, which is 0; `scratch` holds 2 × size values.
 */
export function solve_f64(
  diagonal: usize,
  beside: usize,
  size: i32,
  shift: f64,
  tiny: f64,
  x: usize,
  scratch: usize,
): void {
  const end: usize = 8 * <usize>(size - 1);
  // The row still to be used as a pivot is (first, second | right).
  let first = load<f64>(diagonal) - shift;
  let second = load<f64>(beside, 8);
  let right = load<f64>(x);
  for (let at: usize = 0; at < end; at += 8) {
    const below = load<f64>(beside + at, 8);
    const middle = load<f64>(diagonal + at, 8) - shift;
    const after = load<f64>(beside + at, 16);
    const nextRight = load<f64>(x + at, 8);
    if (abs(below) > abs(first) && abs(below) > tiny) {
      const inverse = 1 / below;
      const ratio = first * inverse;
      store<f64>(scratch + 2 * at, middle * inverse);
      store<f64>(scratch + 2 * at, after * inverse, 8);
      store<f64>(x + at, nextRight * inverse);
      first = second - ratio * middle;
      second = -ratio * after;
      right -= ratio * nextRight;
    } else {
      const inverse = 1 / (abs(first) > tiny ? first : tiny);
      store<f64>(scratch + 2 * at, second * inverse);
      store<f64>(scratch + 2 * at, 0, 8);
      store<f64>(x + at, right * inverse);
      first = middle - below * second * inverse;
      second = after;
      right = nextRight - below * inverse * right;
    }
  }
  let near = right / (abs(first) > tiny ? first : tiny);
  let far: f64 = 0;
  store<f64>(x + end, near);
  for (let at = end; at > 0; ) {
    at -= 8;
    const value = load<f64>(x + at) - load<f64>(scratch + 2 * at, 8) * far - load<f64>(scratch + 2 * at) * near;
    store<f64>(x + at, value);
    far = near;
    near = value;
  }
}
