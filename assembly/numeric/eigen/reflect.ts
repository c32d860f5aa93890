function negatedTotal(x: v128): v128 {
  x = f32x4.add(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return f32x4.neg(f32x4.add(x, v128.shuffle<f32>(x, x, 1, 0, 3, 2)));
}

/**
 * Turns four eigenvectors of the tridiagonal form, the rows at `z`, into eigenvectors of the original matrix, by
 * applying the reflectors in the first `size` rows of `a`; one more row follows them. Row i is 0 from column i on.
 * Both have rows of `step` bytes, a multiple of 16.
 */
export function reflect_f32_4x4(a: usize, step: usize, size: i32, z: usize): void {
  const z1 = z + step;
  const z2 = z1 + step;
  const z3 = z2 + step;
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  // Each pass applies one reflector, and takes the products that the next one needs.
  for (let end: usize = 4; end <= <usize>size * 4; end += 4, a += step) {
    const next = a + step;
    const c0 = inline.always(negatedTotal(s0));
    const c1 = inline.always(negatedTotal(s1));
    const c2 = inline.always(negatedTotal(s2));
    const c3 = inline.always(negatedTotal(s3));
    s0 = f32x4.splat(0);
    s1 = s0;
    s2 = s0;
    s3 = s0;
    let at: usize = 0;
    do {
      const u = v128.load(a + at);
      const v = v128.load(next + at);
      const x0 = f32x4.add(v128.load(z + at), f32x4.mul(u, c0));
      v128.store(z + at, x0);
      s0 = f32x4.add(s0, f32x4.mul(v, x0));
      const x1 = f32x4.add(v128.load(z1 + at), f32x4.mul(u, c1));
      v128.store(z1 + at, x1);
      s1 = f32x4.add(s1, f32x4.mul(v, x1));
      const x2 = f32x4.add(v128.load(z2 + at), f32x4.mul(u, c2));
      v128.store(z2 + at, x2);
      s2 = f32x4.add(s2, f32x4.mul(v, x2));
      const x3 = f32x4.add(v128.load(z3 + at), f32x4.mul(u, c3));
      v128.store(z3 + at, x3);
      s3 = f32x4.add(s3, f32x4.mul(v, x3));
      at += 16;
    } while (at < end);
  }
}
