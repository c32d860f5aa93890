// Reading FLAC's numbers and Rice codes from reversed bytes. No read starts past `limit`.
import { peek, unsigned } from './bits';

export const FAILED: u32 = 0xffffffff;

/** 0 to 57 bits. */
function signed(top: usize, at: u32, bits: u32): i64 {
  return bits === 0 ? 0 : <i64>peek(top, at) >> (64 - bits);
}

/** Reads `count` numbers of a fixed width into 64 bits each, and returns the place after them. */
export function readPlain(top: usize, at: u32, limit: u32, bits: u32, count: u32, out: usize): u32 {
  if (at > limit || bits * count > limit - at) return FAILED;
  for (; count > 0; count--, at += bits, out += 8) store<i64>(out, signed(top, at, bits));
  return at;
}

/** Odd codes are negative numbers. */
function unfold(code: u64): i64 {
  return (code >> 1) ^ -(code & 1);
}

export function readRice(top: usize, at: u32, limit: u32, k: u64, count: u32, out: usize): u32 {
  // A code is some zeros, a one and `k` more bits. The one is read with those bits and taken off the quotient.
  const end = out + 8 * count;
  const tail = k + 1;
  const unit: u64 = 1 << k;
  const mask = 2 * unit - 1;
  while (out < end) {
    // Three codes usually fit in one load, whose latency is most of the cost.
    while (out + 24 <= end) {
      if (at > limit) return FAILED;
      let word = inline.always(peek(top, at));
      const zeros1 = clz(word);
      word = rotl(word << zeros1, tail);
      store<i64>(out, inline.always(unfold((zeros1 - 1) * unit + (word & mask))));
      const zeros2 = clz(word);
      word = rotl(word << zeros2, tail);
      store<i64>(out, inline.always(unfold((zeros2 - 1) * unit + (word & mask))), 8);
      const zeros3 = clz(word);
      word = rotl(word << zeros3, tail);
      store<i64>(out, inline.always(unfold((zeros3 - 1) * unit + (word & mask))), 16);
      const used = <u32>(3 * tail + zeros1 + zeros2 + zeros3);
      if (used > 57) break;
      at += used;
      out += 24;
    }
    if (out === end) break;
    let zeros: u64 = 0;
    for (; at <= limit && peek(top, at) >> 32 === 0; at += 32) zeros += 32;
    if (at > limit) return FAILED;
    const more = clz(peek(top, at));
    at += <u32>more;
    store<i64>(out, unfold(((zeros + more - 1) << k) + unsigned(top, at, <u32>tail)));
    at += <u32>tail;
    out += 8;
  }
  return at;
}
