// The int16 matrix product. Sums are exact, so its result does not depend on any order.

import { packRows } from './gemm';
import { dot_f32 } from './vector';

/** out = round(x · factor), saturated. `out` has room for `length` rounded up to 8; the padding becomes 0. */
function quantise(x: usize, length: i32, factor: f32, out: usize): void {
  const scale = f32x4.splat(factor);
  // Adding 1.5 · 2²³ leaves the rounded integer in the low bits, without the slow checks of a true conversion.
  const shift = f32x4.splat(12582912);
  let i = 0;
  for (; i + 8 <= length; i += 8, x += 32, out += 16) {
    const low = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x), scale), shift), shift);
    const high = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x, 16), scale), shift), shift);
    v128.store(out, i16x8.narrow_i32x4_s(low, high));
  }
  if (i < length) v128.store(out, i32x4.splat(0));
  for (; i < length; i++, x += 4, out += 2) {
    store<i16>(out, <i16>(<i32>max<f32>(-32768, min<f32>(32767, nearest<f32>(load<f32>(x) * factor)))));
  }
}

/**
 * Scales each row to a length just under 2¹⁵ and rounds it, so no dot product of two rows can overflow 32 bits.
 * Output rows are padded to a multiple of 8 values; `scales` gets the factor that restores each.
 */
export function quantise_f32_i16(x: usize, rows: i32, cols: i32, out: usize, scales: usize): void {
  for (let i = 0; i < rows; i++, x += 4 * <usize>cols, out += 2 * <usize>((cols + 7) & ~7)) {
    const scale = sqrt<f32>(dot_f32(x, x, cols)) / 32760;
    store<f32>(scales + 4 * <usize>i, scale);
    quantise(x, cols, scale > 0 ? 1 / scale : 0, out);
  }
}

function storeRow(c: usize, sums0: v128, sums1: v128, scale: f32, colScales: usize, width: i32): void {
  const factor = f32x4.splat(scale);
  let low = f32x4.mul(f32x4.convert_i32x4_s(sums0), f32x4.mul(factor, v128.load(colScales)));
  let high = f32x4.mul(f32x4.convert_i32x4_s(sums1), f32x4.mul(factor, v128.load(colScales, 16)));
  if (width === 8) {
    v128.store(c, low);
    v128.store(c, high, 16);
    return;
  }
  for (let i = 0; i < width; i++, c += 4) {
    v128.store32_lane(c, low, 0);
    low = v128.shuffle<f32>(low, high, 1, 2, 3, 4);
    high = v128.shuffle<f32>(high, high, 1, 2, 3, 3);
  }
}

/**
 * C[i][j] = aScales[i] · bScales[j] · (row i of A · row j of B). A row is `pairs` pairs of int16. B is packed by
 * `pack_f32_x8`, each pair moved as one float. `scratch` holds 4 × pairs floats.
 */
export function gemm_i16_4x8(
  a: usize,
  aScales: usize,
  b: usize,
  bScales: usize,
  c: usize,
  cStep: usize,
  rows: i32,
  pairs: i32,
  cols: i32,
  scratch: usize,
): void {
  const end = scratch + 16 * <usize>pairs;
  for (let i = 0; i < rows; i += 4, a += 16 * <usize>pairs, aScales += 16) {
    const height = min(4, rows - i);
    packRows(a, 4 * <usize>pairs, 4, height, pairs, scratch);
    let panel = b;
    for (let j = 0; j < cols; j += 8) {
      let c00 = i32x4.splat(0);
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
        c00 = i32x4.add(c00, i32x4.dot_i16x8_s(x, b0));
        c01 = i32x4.add(c01, i32x4.dot_i16x8_s(x, b1));
        x = v128.load32_splat(p, 4);
        c10 = i32x4.add(c10, i32x4.dot_i16x8_s(x, b0));
        c11 = i32x4.add(c11, i32x4.dot_i16x8_s(x, b1));
        x = v128.load32_splat(p, 8);
        c20 = i32x4.add(c20, i32x4.dot_i16x8_s(x, b0));
        c21 = i32x4.add(c21, i32x4.dot_i16x8_s(x, b1));
        x = v128.load32_splat(p, 12);
        c30 = i32x4.add(c30, i32x4.dot_i16x8_s(x, b0));
        c31 = i32x4.add(c31, i32x4.dot_i16x8_s(x, b1));
        p += 16;
        panel += 32;
      } while (p !== end);
      const out = c + <usize>i * cStep + 4 * <usize>j;
      const scales = bScales + 4 * <usize>j;
      const width = min(8, cols - j);
      inline.always(storeRow(out, c00, c01, load<f32>(aScales), scales, width));
      if (height > 1) inline.always(storeRow(out + cStep, c10, c11, load<f32>(aScales, 4), scales, width));
      if (height > 2) inline.always(storeRow(out + 2 * cStep, c20, c21, load<f32>(aScales, 8), scales, width));
      if (height > 3) inline.always(storeRow(out + 3 * cStep, c30, c31, load<f32>(aScales, 12), scales, width));
    }
  }
}
