// Ward linkage on rows of float32 squared distances. Infinity marks the diagonal and clusters that are gone.
//   d(a ∪ b, k) = ((|a| + |k|)·d(a, k) + (|b| + |k|)·d(b, k) − |k|·d(a, b)) / (|a| + |b| + |k|)

/** Brings the row of k up to date with `count` merges: pairs (a, b) of i32, and `terms` (|a|, |b|, d(a, b)). */
export function replay_ward_f32(row: usize, size: f32, merges: usize, terms: usize, count: i32): void {
  for (let i = 0; i < count; i++, merges += 8, terms += 12) {
    const a = row + 4 * <usize>load<i32>(merges);
    const b = row + 4 * <usize>load<i32>(merges, 4);
    const sizeA = load<f32>(terms);
    const sizeB = load<f32>(terms, 4);
    const sum = (sizeA + size) * load<f32>(a) + (sizeB + size) * load<f32>(b) - size * load<f32>(terms, 8);
    store<f32>(a, sum / (sizeA + sizeB + size));
    store<f32>(b, Infinity);
  }
}

/** Row a becomes the row of a ∪ b. `sizes` holds each column's |k|; `length` is a multiple of 4. */
export function merge_ward_f32_x4(a: usize, b: usize, sizes: usize, terms: usize, length: i32): void {
  const sizeA = v128.load32_splat(terms);
  const sizeB = v128.load32_splat(terms, 4);
  const height = v128.load32_splat(terms, 8);
  for (let i = 0; i < length; i += 4, a += 16, b += 16, sizes += 16) {
    const k = v128.load(sizes);
    const sum = f32x4.add(f32x4.mul(f32x4.add(sizeA, k), v128.load(a)), f32x4.mul(f32x4.add(sizeB, k), v128.load(b)));
    v128.store(a, f32x4.div(f32x4.sub(sum, f32x4.mul(k, height)), f32x4.add(f32x4.add(sizeA, sizeB), k)));
  }
}
