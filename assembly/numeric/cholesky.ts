// A = UᵀU on the upper triangle of a matrix whose size is a multiple of 8. It is stored as panels of 8 columns, each
// from row 0 down to the end of its diagonal block, 32 bytes a row. What lies under the diagonal is never used.

function panelAt(a: usize, column: i32): usize {
  const p = <usize>(column >> 3);
  return a + 128 * p * (p + 1);
}

function subtractFrom(row: usize, low: v128, high: v128): void {
  v128.store(row, f32x4.sub(v128.load(row), low));
  v128.store(row, f32x4.sub(v128.load(row, 16), high), 16);
}

/** Takes from four rows of a panel what the `count` finished rows above them account for. */
function update(left: usize, panel: usize, count: i32): void {
  let c00 = f32x4.splat(0);
  let c01 = c00;
  let c10 = c00;
  let c11 = c00;
  let c20 = c00;
  let c21 = c00;
  let c30 = c00;
  let c31 = c00;
  for (const end = panel + 32 * <usize>count; panel !== end; panel += 32, left += 32) {
    const low = v128.load(panel);
    const high = v128.load(panel, 16);
    let x = v128.load32_splat(left);
    c00 = f32x4.add(c00, f32x4.mul(x, low));
    c01 = f32x4.add(c01, f32x4.mul(x, high));
    x = v128.load32_splat(left, 4);
    c10 = f32x4.add(c10, f32x4.mul(x, low));
    c11 = f32x4.add(c11, f32x4.mul(x, high));
    x = v128.load32_splat(left, 8);
    c20 = f32x4.add(c20, f32x4.mul(x, low));
    c21 = f32x4.add(c21, f32x4.mul(x, high));
    x = v128.load32_splat(left, 12);
    c30 = f32x4.add(c30, f32x4.mul(x, low));
    c31 = f32x4.add(c31, f32x4.mul(x, high));
  }
  inline.always(subtractFrom(panel, c00, c01));
  inline.always(subtractFrom(panel + 32, c10, c11));
  inline.always(subtractFrom(panel + 64, c20, c21));
  inline.always(subtractFrom(panel + 96, c30, c31));
}

/** Replaces A by U for the matrix A + ridge · I, and writes 1 / diagonal to `inverse`. */
export function cholesky_f32_4x8(a: usize, size: i32, ridge: f32, inverse: usize): void {
  for (let i = 0; i < size; i += 4) {
    const left = panelAt(a, i) + 4 * <usize>(i & 7);
    for (let j = i & ~7; j < size; j += 8) {
      const panel = panelAt(a, j);
      inline.always(update(left, panel, i));
      for (let r = i; r < i + 4; r++) {
        const row = panel + 32 * <usize>r;
        const column = left + 4 * <usize>(r - i);
        let low = v128.load(row);
        let high = v128.load(row, 16);
        for (let k: usize = 32 * <usize>i; k < 32 * <usize>r; k += 32) {
          const x = v128.load32_splat(column + k);
          low = f32x4.sub(low, f32x4.mul(x, v128.load(panel + k)));
          high = f32x4.sub(high, f32x4.mul(x, v128.load(panel + k, 16)));
        }
        if (j <= i) {
          v128.store(row, low);
          v128.store(row, high, 16);
          store<f32>(inverse + 4 * <usize>r, 1 / sqrt<f32>(load<f32>(column + 32 * <usize>r) + ridge));
        }
        const factor = v128.load32_splat(inverse + 4 * <usize>r);
        v128.store(row, f32x4.mul(low, factor));
        v128.store(row, f32x4.mul(high, factor), 16);
      }
    }
  }
}

/** x = U⁻ᵀ x. */
export function forward_f32_x8(u: usize, size: i32, inverse: usize, x: usize): void {
  for (let j = 0; j < size; j += 8) {
    let row = panelAt(u, j);
    let low = f32x4.splat(0);
    let high = low;
    const block = x + 4 * <usize>j;
    for (let done = x; done < block; done += 4, row += 32) {
      const value = v128.load32_splat(done);
      low = f32x4.add(low, f32x4.mul(value, v128.load(row)));
      high = f32x4.add(high, f32x4.mul(value, v128.load(row, 16)));
    }
    subtractFrom(block, low, high);
    for (let k: usize = 0; k < 32; k += 4, row += 32) {
      const value = load<f32>(block + k) * load<f32>(inverse + 4 * <usize>j + k);
      store<f32>(block + k, value);
      for (let at = k + 4; at < 32; at += 4)
        store<f32>(block + at, load<f32>(block + at) - value * load<f32>(row + at));
    }
  }
}

/** x = U⁻¹ x. */
export function backward_f32_x8(u: usize, size: i32, inverse: usize, x: usize): void {
  for (let j = size - 8; j >= 0; j -= 8) {
    let row = panelAt(u, j);
    const block = x + 4 * <usize>j;
    for (let k = 7; k >= 0; k--) {
      let value = load<f32>(block + 4 * k);
      const own = row + 32 * <usize>(j + k);
      for (let at = k + 1; at < 8; at++) value -= load<f32>(own + 4 * at) * load<f32>(block + 4 * at);
      store<f32>(block + 4 * k, value * load<f32>(inverse + 4 * <usize>(j + k)));
    }
    const low = v128.load(block);
    const high = v128.load(block, 16);
    for (let rest = x; rest < block; rest += 4, row += 32) {
      let sum = f32x4.add(f32x4.mul(low, v128.load(row)), f32x4.mul(high, v128.load(row, 16)));
      sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
      store<f32>(rest, load<f32>(rest) - (f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1)));
    }
  }
}
