// Householder reduction of a symmetric matrix to tridiagonal form, from the last row up. Only the lower triangle is
// used. Each step's rank-2 update is put off until the next step, which needs to read the same values anyway.

import { axpby_f64, dot_f64 } from './vector';

function total(x: v128): f64 {
  return f64x2.extract_lane(x, 0) + f64x2.extract_lane(x, 1);
}

/** Row i of A −= v·wᵀ + w·vᵀ, then p += that row's share of A·u, for the columns from `first` to the diagonal. */
function sweepRow(row: usize, i: usize, first: usize, v: usize, w: usize, u: usize, p: usize): void {
  const vi = load<f64>(v + 8 * i);
  const wi = load<f64>(w + 8 * i);
  const ui = load<f64>(u + 8 * i);
  let sum: f64 = 0;
  for (let at = first * 8; at <= i * 8; at += 8) {
    const x = load<f64>(row + at) - (vi * load<f64>(w + at) + wi * load<f64>(v + at));
    store<f64>(row + at, x);
    sum += x * load<f64>(u + at);
    if (at < i * 8) store<f64>(p + at, load<f64>(p + at) + x * ui);
  }
  store<f64>(p + 8 * i, load<f64>(p + 8 * i) + sum);
}

/** The same for rows i and i + 1 at once, for the columns before i, which is even. */
function sweepPair(row0: usize, row1: usize, i: usize, v: usize, w: usize, u: usize, p: usize): void {
  const end: usize = 8 * i;
  const v0 = v128.load64_splat(v + end);
  const v1 = v128.load64_splat(v + end, 8);
  const w0 = v128.load64_splat(w + end);
  const w1 = v128.load64_splat(w + end, 8);
  const u0 = v128.load64_splat(u + end);
  const u1 = v128.load64_splat(u + end, 8);
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  for (let at: usize = 0; at < end; at += 16) {
    const vj = v128.load(v + at);
    const wj = v128.load(w + at);
    const x0 = f64x2.sub(v128.load(row0 + at), f64x2.add(f64x2.mul(v0, wj), f64x2.mul(w0, vj)));
    const x1 = f64x2.sub(v128.load(row1 + at), f64x2.add(f64x2.mul(v1, wj), f64x2.mul(w1, vj)));
    v128.store(row0 + at, x0);
    v128.store(row1 + at, x1);
    const uj = v128.load(u + at);
    sum0 = f64x2.add(sum0, f64x2.mul(x0, uj));
    sum1 = f64x2.add(sum1, f64x2.mul(x1, uj));
    v128.store(p + at, f64x2.add(v128.load(p + at), f64x2.add(f64x2.mul(x0, u0), f64x2.mul(x1, u1))));
  }
  store<f64>(p + end, total(sum0));
  store<f64>(p + end, total(sum1), 8);
}

/** Overwrites x with the u for which (I − u·uᵀ)·x is 0 but for its last value, and returns that value. */
function makeReflector(x: usize, length: i32): f64 {
  const squared = dot_f64(x, x, length);
  // The matrix is scaled to values of at most 1, so anything this small is far below its rounding errors.
  if (squared < 1e-60) {
    axpby_f64(0, x, 0, x, length);
    return 0;
  }
  const last = x + 8 * <usize>(length - 1);
  const result = -copysign(sqrt(squared), load<f64>(last));
  const factor = 1 / sqrt(squared - result * load<f64>(last));
  store<f64>(last, load<f64>(last) - result);
  axpby_f64(factor, x, 0, x, length);
  return result;
}

/**
 * Reduces row k: sets diagonal[k] and beside[k] (which joins k − 1 and k), and leaves the reflector in the row,
 * followed by a 0. Row k + 1 and `w` hold the update that is still due; `p` gets the next step's `w`.
 */
export function tridiagonalise_f64_2x2(
  a: usize,
  step: usize,
  k: i32,
  w: usize,
  p: usize,
  diagonal: usize,
  beside: usize,
): void {
  const size = <usize>k;
  const u = a + size * step;
  const v = u + step;
  axpby_f64(-load<f64>(v + 8 * size), w, 1, u, k + 1);
  axpby_f64(-load<f64>(w + 8 * size), v, 1, u, k + 1);
  store<f64>(diagonal + 8 * size, load<f64>(u + 8 * size));
  store<f64>(u + 8 * size, 0);
  store<f64>(beside + 8 * size, makeReflector(u, k));

  for (let i: usize = 0; i < size; i += 2) {
    const row = a + i * step;
    if (i + 1 < size) {
      sweepPair(row, row + step, i, v, w, u, p);
      sweepRow(row, i, i, v, w, u, p);
      sweepRow(row + step, i + 1, i, v, w, u, p);
    } else {
      store<f64>(p + 8 * i, 0);
      sweepRow(row, i, 0, v, w, u, p);
    }
  }
  axpby_f64(-dot_f64(u, p, k) / 2, u, 1, p, k);
}
