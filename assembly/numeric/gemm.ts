// The float32 matrix product. Steps are in bytes. Each output sums its terms in index order, so a row of the
// result does not depend on which other rows are in the call.

/** Copies B (depth × cols) into panels of 8 columns, depth-major, padding the last panel with zeros. */
export function pack_f32_x8(b: usize, depthStep: usize, colStep: usize, depth: i32, cols: i32, out: usize): void {
  for (let j = 0; j < cols; j += 8) {
    const width = min(8, cols - j);
    let from = b + <usize>j * colStep;
    for (let k = 0; k < depth; k++, from += depthStep, out += 32) {
      if (width === 8 && colStep === 4) {
        v128.store(out, v128.load(from));
        v128.store(out, v128.load(from, 16), 16);
      } else {
        for (let i = 0; i < 8; i++) store<f32>(out + 4 * i, i < width ? load<f32>(from + <usize>i * colStep) : 0);
      }
    }
  }
}

function storeRow(c: usize, low: v128, high: v128, width: i32, add: bool): void {
  if (width === 8) {
    v128.store(c, add ? f32x4.add(low, v128.load(c)) : low);
    v128.store(c, add ? f32x4.add(high, v128.load(c, 16)) : high, 16);
    return;
  }
  // The remainder: shift one lane out at a time.
  for (let i = 0; i < width; i++, c += 4) {
    const value = f32x4.extract_lane(low, 0);
    store<f32>(c, add ? value + load<f32>(c) : value);
    low = v128.shuffle<f32>(low, high, 1, 2, 3, 4);
    high = v128.shuffle<f32>(high, high, 1, 2, 3, 3);
  }
}

/** Interleaves four rows of A, so that one load gives a column. Missing rows repeat the last. */
export function packRows(a: usize, rowStep: usize, depthStep: usize, height: i32, depth: i32, out: usize): void {
  const r1 = <usize>min(1, height - 1) * rowStep;
  const r2 = <usize>min(2, height - 1) * rowStep;
  const r3 = <usize>min(3, height - 1) * rowStep;
  let k = 0;
  if (depthStep === 4) {
    for (; k + 4 <= depth; k += 4, a += 16, out += 64) {
      const x0 = v128.load(a);
      const x1 = v128.load(a + r1);
      const x2 = v128.load(a + r2);
      const x3 = v128.load(a + r3);
      const low01 = v128.shuffle<f32>(x0, x1, 0, 4, 1, 5);
      const low23 = v128.shuffle<f32>(x2, x3, 0, 4, 1, 5);
      const high01 = v128.shuffle<f32>(x0, x1, 2, 6, 3, 7);
      const high23 = v128.shuffle<f32>(x2, x3, 2, 6, 3, 7);
      v128.store(out, v128.shuffle<f64>(low01, low23, 0, 2));
      v128.store(out, v128.shuffle<f64>(low01, low23, 1, 3), 16);
      v128.store(out, v128.shuffle<f64>(high01, high23, 0, 2), 32);
      v128.store(out, v128.shuffle<f64>(high01, high23, 1, 3), 48);
    }
  } else if (rowStep === 4 && height === 4) {
    for (; k < depth; k++, a += depthStep, out += 16) v128.store(out, v128.load(a));
  }
  for (; k < depth; k++, a += depthStep, out += 16) {
    store<f32>(out, load<f32>(a));
    store<f32>(out, load<f32>(a + r1), 4);
    store<f32>(out, load<f32>(a + r2), 8);
    store<f32>(out, load<f32>(a + r3), 12);
  }
}

/** C (rows × cols) = A (rows × depth) · B, or += when `add`. B is packed; `scratch` holds 4 × depth floats. */
export function gemm_f32_4x8(
  a: usize,
  rowStep: usize,
  depthStep: usize,
  b: usize,
  c: usize,
  cStep: usize,
  rows: i32,
  depth: i32,
  cols: i32,
  add: bool,
  scratch: usize,
): void {
  const end = scratch + 16 * <usize>depth;
  for (let i = 0; i < rows; i += 4) {
    const height = min(4, rows - i);
    packRows(a + <usize>i * rowStep, rowStep, depthStep, height, depth, scratch);
    let panel = b;
    for (let j = 0; j < cols; j += 8) {
      let c00 = f32x4.splat(0);
      let c01 = c00;
      let c10 = c00;
      let c11 = c00;
      let c20 = c00;
      let c21 = c00;
      let c30 = c00;
      let c31 = c00;
      let p = scratch;
      do {
        const b0 = v128.load(panel);
        const b1 = v128.load(panel, 16);
        let x = v128.load32_splat(p, 0);
        c00 = f32x4.add(c00, f32x4.mul(x, b0));
        c01 = f32x4.add(c01, f32x4.mul(x, b1));
        x = v128.load32_splat(p, 4);
        c10 = f32x4.add(c10, f32x4.mul(x, b0));
        c11 = f32x4.add(c11, f32x4.mul(x, b1));
        x = v128.load32_splat(p, 8);
        c20 = f32x4.add(c20, f32x4.mul(x, b0));
        c21 = f32x4.add(c21, f32x4.mul(x, b1));
        x = v128.load32_splat(p, 12);
        c30 = f32x4.add(c30, f32x4.mul(x, b0));
        c31 = f32x4.add(c31, f32x4.mul(x, b1));
        p += 16;
        panel += 32;
      } while (p !== end);
      const out = c + <usize>i * cStep + 4 * <usize>j;
      const width = min(8, cols - j);
      inline.always(storeRow(out, c00, c01, width, add));
      if (height > 1) inline.always(storeRow(out + cStep, c10, c11, width, add));
      if (height > 2) inline.always(storeRow(out + 2 * cStep, c20, c21, width, add));
      if (height > 3) inline.always(storeRow(out + 3 * cStep, c30, c31, width, add));
    }
  }
}
