// A dense layer with int8 weights. Each input row is rounded to 0–127 on its own scale, so the sums are exact integers.
// This file is compiled three times: without relaxed SIMD it multiplies 8 words at a time, and with it 16 bytes. With
// `WIDE` too, it takes two panels at once, which pays where V8 joins vectors to 256 bits. All give the same bits.
import { SIZE } from './panels';

/** `--use WIDE=1` defines it. So would a declaration here, in every build. */
const IS_WIDE = isDefined(WIDE);
/** Bytes between the rounded rows of a strip. A constant lets one pointer serve all five. */
const ROW: usize = 2624;
/** Rows at a time. The product of words needs the registers of a fifth. */
const TALL = ASC_FEATURE_RELAXED_SIMD ? 5 : 4;

function roundEight(x: usize, least: v128, factor: v128): v128 {
  // Adding 1.5 · 2²³ leaves the rounded integer in the low bits.
  const shift = f32x4.splat(12582912);
  const low = f32x4.add(f32x4.mul(f32x4.sub(v128.load(x), least), factor), shift);
  const high = f32x4.add(f32x4.mul(f32x4.sub(v128.load(x, 16), least), factor), shift);
  return i16x8.narrow_i32x4_s(i32x4.sub(low, shift), i32x4.sub(high, shift));
}

/** Writes a row as `least + step · integer`, with those two floats at `range`. */
function roundRow(x: usize, depth: i32, out: usize, range: usize): void {
  const end = x + 4 * <usize>depth;
  let least = v128.load(x);
  let most = least;
  for (let at = x; at < end; at += 64) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    least = f32x4.pmin(least, f32x4.pmin(f32x4.pmin(a, b), f32x4.pmin(c, d)));
    most = f32x4.pmax(most, f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)));
  }
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 1, 0, 3, 2));
  const step = f32x4.pmax(f32x4.div(f32x4.sub(most, least), f32x4.splat(127)), f32x4.splat(1e-20));
  v128.store32_lane(range, least, 0);
  v128.store32_lane(range + 4, step, 0);
  const factor = f32x4.div(f32x4.splat(1), step);
  for (; x < end; x += 64, out += 16 * SIZE) {
    const low = inline.always(roundEight(x, least, factor));
    const high = inline.always(roundEight(x + 32, least, factor));
    if (ASC_FEATURE_RELAXED_SIMD) v128.store(out, i8x16.narrow_i16x8_s(low, high));
    else {
      v128.store(out, low);
      v128.store(out, high, 16);
    }
  }
}

/** The `sums` are 16 bits wide if `narrow`, and else 32. */
function multiplyAdd(weights: v128, inputs: v128, sums: v128, narrow: bool): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) {
    if (narrow) return i16x8.add(sums, i16x8.relaxed_dot_i8x16_i7x16_s(weights, inputs));
    return i32x4.relaxed_dot_i8x16_i7x16_add_s(weights, inputs, sums);
  }
  return i32x4.add(sums, i32x4.dot_i16x8_s(weights, inputs));
}

/** Adds 16-bit sums in pairs to the 32-bit ones in memory. */
function widenEight(low: v128, high: v128, ones: v128, at: usize): void {
  low = i32x4.add(v128.load(at), i32x4.dot_i16x8_s(low, ones));
  high = i32x4.add(v128.load(at, 16), i32x4.dot_i16x8_s(high, ones));
  v128.store(at, low);
  v128.store(at, high, 16);
}

/** Puts a row's sums in memory. */
function keepRow(a: v128, b: v128, c: v128, d: v128, narrow: bool, ones: v128, at: usize): void {
  if (narrow) {
    inline.always(widenEight(a, b, ones, at));
    if (IS_WIDE) inline.always(widenEight(c, d, ones, at + 32));
    return;
  }
  v128.store(at, a);
  v128.store(at, b, 16);
  if (IS_WIDE) v128.store(at, c, 32);
  if (IS_WIDE) v128.store(at, d, 48);
}

function finished(sums: v128, scales: v128, totals: v128, biases: v128, least: v128, step: v128, floor: v128): v128 {
  const scaled = f32x4.mul(f32x4.convert_i32x4_s(sums), f32x4.mul(step, scales));
  return f32x4.pmax(f32x4.add(scaled, f32x4.add(f32x4.mul(least, totals), biases)), floor);
}

/** The two halves differ only in constant offsets, so that V8 can join them into 256-bit instructions. */
function finishEight(sums: usize, range: usize, at: usize, floor: v128, kept: v128, out: usize): void {
  const least = v128.load32_splat(range);
  const step = v128.load32_splat(range, 4);
  let low = v128.load(sums);
  let high = v128.load(sums, 16);
  low = inline.always(finished(low, v128.load(at), v128.load(at, 32), v128.load(at, 64), least, step, floor));
  high = inline.always(finished(high, v128.load(at, 16), v128.load(at, 48), v128.load(at, 80), least, step, floor));
  low = f32x4.add(low, v128.and(v128.load(out), kept));
  high = f32x4.add(high, v128.and(v128.load(out, 16), kept));
  v128.store(out, low);
  v128.store(out, high, 16);
}

function tiles(
  narrow: bool,
  x: usize,
  xStep: usize,
  rows: i32,
  depth: i32,
  run: usize,
  panels: usize,
  columns: usize,
  cols: i32,
  least: f32,
  residual: bool,
  out: usize,
  strip: usize,
): void {
  const sums = strip + 5 * ROW;
  const ranges = sums + 5 * 64;
  const end = strip + SIZE * <usize>depth;
  const outStep: usize = 4 * <usize>cols;
  // V8 would make a constant anew on every turn of the loop.
  const ones = i16x8.splat(<i16>min(rows, 1));
  for (let i = 0; i < rows; i += TALL, out += <usize>TALL * outStep) {
    const height = <usize>min(TALL, rows - i);
    for (let r: usize = 0; r < height; r++, x += xStep) roundRow(x, depth, strip + r * ROW, ranges + 8 * r);
    let panel = panels;
    for (let j: usize = 0; j < outStep; j += IS_WIDE ? 64 : 32) {
      for (let at = sums; narrow && at < ranges; at += 32) {
        v128.store(at, i32x4.splat(0));
        v128.store(at, i32x4.splat(0), 16);
      }
      let p = strip;
      let next = panel + 8 * SIZE * <usize>depth;
      do {
        let c00 = i32x4.splat(0);
        let c01 = c00;
        let c02 = c00;
        let c03 = c00;
        let c10 = c00;
        let c11 = c00;
        let c12 = c00;
        let c13 = c00;
        let c20 = c00;
        let c21 = c00;
        let c22 = c00;
        let c23 = c00;
        let c30 = c00;
        let c31 = c00;
        let c32 = c00;
        let c33 = c00;
        let c40 = c00;
        let c41 = c00;
        let c42 = c00;
        let c43 = c00;
        const stop = narrow ? p + run : end;
        do {
          const b0 = v128.load(panel);
          const b1 = v128.load(panel, 16);
          const b2 = IS_WIDE ? v128.load(next) : b0;
          const b3 = IS_WIDE ? v128.load(next, 16) : b1;
          let a = v128.load32_splat(p);
          c00 = inline.always(multiplyAdd(b0, a, c00, narrow));
          c01 = inline.always(multiplyAdd(b1, a, c01, narrow));
          if (IS_WIDE) c02 = inline.always(multiplyAdd(b2, a, c02, narrow));
          if (IS_WIDE) c03 = inline.always(multiplyAdd(b3, a, c03, narrow));
          a = v128.load32_splat(p, ROW);
          c10 = inline.always(multiplyAdd(b0, a, c10, narrow));
          c11 = inline.always(multiplyAdd(b1, a, c11, narrow));
          if (IS_WIDE) c12 = inline.always(multiplyAdd(b2, a, c12, narrow));
          if (IS_WIDE) c13 = inline.always(multiplyAdd(b3, a, c13, narrow));
          a = v128.load32_splat(p, 2 * ROW);
          c20 = inline.always(multiplyAdd(b0, a, c20, narrow));
          c21 = inline.always(multiplyAdd(b1, a, c21, narrow));
          if (IS_WIDE) c22 = inline.always(multiplyAdd(b2, a, c22, narrow));
          if (IS_WIDE) c23 = inline.always(multiplyAdd(b3, a, c23, narrow));
          a = v128.load32_splat(p, 3 * ROW);
          c30 = inline.always(multiplyAdd(b0, a, c30, narrow));
          c31 = inline.always(multiplyAdd(b1, a, c31, narrow));
          if (IS_WIDE) c32 = inline.always(multiplyAdd(b2, a, c32, narrow));
          if (IS_WIDE) c33 = inline.always(multiplyAdd(b3, a, c33, narrow));
          if (TALL > 4) {
            a = v128.load32_splat(p, 4 * ROW);
            c40 = inline.always(multiplyAdd(b0, a, c40, narrow));
            c41 = inline.always(multiplyAdd(b1, a, c41, narrow));
            if (IS_WIDE) c42 = inline.always(multiplyAdd(b2, a, c42, narrow));
            if (IS_WIDE) c43 = inline.always(multiplyAdd(b3, a, c43, narrow));
          }
          p += 4;
          panel += 32;
          next += 32;
        } while (p !== stop);
        inline.always(keepRow(c00, c01, c02, c03, narrow, ones, sums));
        inline.always(keepRow(c10, c11, c12, c13, narrow, ones, sums + 64));
        inline.always(keepRow(c20, c21, c22, c23, narrow, ones, sums + 128));
        inline.always(keepRow(c30, c31, c32, c33, narrow, ones, sums + 192));
        if (TALL > 4) inline.always(keepRow(c40, c41, c42, c43, narrow, ones, sums + 256));
      } while (p !== end);
      const own = columns + 3 * j;
      const floor = f32x4.splat(least);
      const kept = i32x4.splat(residual ? -1 : 0);
      for (let r: usize = 0, at = out + j; r < height; r++, at += outStep) {
        inline.always(finishEight(sums + 64 * r, ranges + 8 * r, own, floor, kept, at));
        if (IS_WIDE) inline.always(finishEight(sums + 64 * r + 32, ranges + 8 * r, own + 96, floor, kept, at + 32));
      }
      if (IS_WIDE) panel = next;
    }
  }
}

/**
 * Whether the processor multiplies bytes and adds them to words in one instruction. Without one, V8 takes five, in which
 * an input of 255 saturates. Two are enough while the sums stay within 16 bits.
 */
function canFuse(input: i8): bool {
  if (ASC_FEATURE_RELAXED_SIMD) {
    const sums = i32x4.relaxed_dot_i8x16_i7x16_add_s(i8x16.splat(127), i8x16.splat(input), i32x4.splat(0));
    return i32x4.extract_lane(sums, 0) !== 2 * 32767;
  }
  return false;
}

/**
 * out = max(x · weightsᵀ + bias, least), or out += that if `residual`. Rows of `x` are `xStep` bytes apart and may
 * overlap. `depth`, up to 1,280, and `cols` are multiples of 16. Per panel, `columns` holds 8 scales, 8 sums of the
 * scaled weights and 8 biases. `run` is from `run_i8`. `strip` is 14 KiB of scratch space.
 */
export function dense_i8_5x8(
  x: usize,
  xStep: usize,
  rows: i32,
  depth: i32,
  run: usize,
  panels: usize,
  columns: usize,
  cols: i32,
  least: f32,
  residual: bool,
  out: usize,
  strip: usize,
): void {
  if (ASC_FEATURE_RELAXED_SIMD && !canFuse(<i8>-min(rows, 1)))
    inline.always(tiles(true, x, xStep, rows, depth, run, panels, columns, cols, least, residual, out, strip));
  else inline.always(tiles(false, x, xStep, rows, depth, run, panels, columns, cols, least, residual, out, strip));
}
