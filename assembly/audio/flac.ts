// The inside of a FLAC frame (RFC 9639). Damaged input gives FAILED or wrong samples, never a stray write.

import { peek, unsigned } from './bits';
import { BITS, COUNT, ORDER, SAMPLES, SHIFT, WASTED } from './predictor';
import { FAILED, readPlain, readRice } from './rice';

/** `tables` has eight rows of 256: the checksum of each byte followed by 0 to 7 zero bytes. */
export function crc_u16(x: usize, length: usize, tables: usize): u32 {
  const end = x + length;
  let crc: u32 = 0;
  for (; x + 8 <= end; x += 8) {
    const rest =
      load<u16>(tables + 2 * load<u8>(x, 2), 2560) ^
      load<u16>(tables + 2 * load<u8>(x, 3), 2048) ^
      load<u16>(tables + 2 * load<u8>(x, 4), 1536) ^
      load<u16>(tables + 2 * load<u8>(x, 5), 1024) ^
      load<u16>(tables + 2 * load<u8>(x, 6), 512) ^
      load<u16>(tables + 2 * load<u8>(x, 7));
    const first = load<u16>(tables + 2 * ((crc >> 8) ^ load<u8>(x)), 3584);
    crc = rest ^ first ^ load<u16>(tables + 2 * ((crc & 255) ^ load<u8>(x, 1)), 3072);
  }
  for (; x < end; x++) crc = ((crc & 255) << 8) ^ load<u16>(tables + 2 * ((crc >> 8) ^ load<u8>(x)));
  return crc;
}

function readResidual(top: usize, at: u32, limit: u32, count: u32, order: u32, out: usize): u32 {
  if (at > limit) return FAILED;
  const method = unsigned(top, at, 2);
  const partitionOrder = unsigned(top, at + 2, 4);
  const size = count >> partitionOrder;
  if (method > 1 || size << partitionOrder !== count || size < order) return FAILED;
  const width = 4 + method;
  at += 6;
  for (let from = order, to = size; to <= count; from = to, to += size) {
    if (at > limit) return FAILED;
    const k = unsigned(top, at, width);
    at += width;
    if (k < (1 << width) - 1) at = readRice(top, at, limit, k, to - from, out + 8 * from);
    else at = readPlain(top, at + 5, limit, unsigned(top, at, 5), to - from, out + 8 * from);
  }
  return at;
}

function readPredicted(top: usize, at: u32, limit: u32, kind: u32, bits: u32, count: u32, slot: usize): u32 {
  const order = kind >= 32 ? kind - 31 : kind - 8;
  if (order > count) return FAILED;
  store<u32>(slot, order, ORDER);
  at = readPlain(top, at, limit, bits, order, slot + SAMPLES);
  if (at > limit) return FAILED;
  if (kind >= 32) {
    const shift = unsigned(top, at + 4, 5);
    if (shift > 15) return FAILED;
    store<u32>(slot, shift, SHIFT);
    at = readPlain(top, at + 9, limit, unsigned(top, at, 4) + 1, order, slot);
  } else {
    // The fixed predictors are binomial coefficients with alternating signs.
    for (let i = 0, weight = -1; i < <i32>order; i++) {
      weight = (weight * (i - <i32>order)) / (i + 1);
      store<i64>(slot + 8 * i, weight);
    }
  }
  return readResidual(top, at, limit, count, order, slot + SAMPLES);
}

/** Reads one channel's predictor and residual into a slot. Returns the place after it, past `limit` on failure. */
export function flac_subframe(top: usize, at: u32, limit: u32, bits: u32, count: u32, slot: usize): u32 {
  if (at > limit) return FAILED;
  const head = unsigned(top, at, 8);
  const kind = head >> 1;
  const wasted: u32 = head & 1 ? <u32>clz(peek(top, at + 8)) + 1 : 0;
  if (wasted >= bits || kind > 63) return FAILED;
  at += 8 + wasted;
  bits -= wasted;
  const out = slot + SAMPLES;
  for (let p = slot; p < out; p += 16) v128.store(p, i64x2.splat(0));
  store<u32>(slot, bits, BITS);
  store<u32>(slot, wasted, WASTED);
  store<u32>(slot, count, COUNT);
  if (kind >= 32 || (kind >= 8 && kind <= 12)) return readPredicted(top, at, limit, kind, bits, count, slot);
  if (kind > 1) return FAILED;
  at = readPlain(top, at, limit, bits, kind === 0 ? 1 : count, out);
  if (kind === 0) for (let p = out + 8; p < out + 8 * count; p += 8) store<i64>(p, load<i64>(out));
  return at;
}

/** Turns left and side (8), side and right (9), or mid and side (10) into left and right, in the low 32 bits. */
export function flac_decorrelate(x: usize, y: usize, count: usize, coupling: u32): void {
  for (const end = x + 8 * count; x < end; x += 16, y += 16) {
    const a = v128.load(x);
    const b = v128.load(y);
    if (coupling === 8) v128.store(y, i64x2.sub(a, b));
    else if (coupling === 9) v128.store(x, i64x2.add(a, b));
    else {
      const right = i64x2.sub(a, i64x2.shr_u(b, 1));
      v128.store(x, i64x2.add(right, b));
      v128.store(y, right);
    }
  }
}

/** The low 32 bits of each sample, times `scale`. It may write three values too far. */
export function flac_to_f32(x: usize, count: usize, scale: f32, out: usize): void {
  const scales = f32x4.splat(scale);
  for (const end = out + 4 * count; out < end; x += 32, out += 16) {
    const low = v128.shuffle<i32>(v128.load(x), v128.load(x, 16), 0, 2, 4, 6);
    v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(low), scales));
  }
}
