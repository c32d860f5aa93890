// Reading bits. WebAssembly cannot load big-endian words, so the bytes are kept in reverse order: a little-endian
// load at `top − n` then starts with byte n. Places are in bits.

/** Copies bytes in reverse order, so that the first lies just below `end`. It may write 15 bytes too far down. */
export function reverse_u8(x: usize, length: usize, end: usize): void {
  for (const last = x + length; x < last; x += 16) {
    end -= 16;
    const bytes = v128.load(x);
    v128.store(end, v128.shuffle<u8>(bytes, bytes, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
  }
}

/** At least 57 bits, at the top of a word. */
export function peek(top: usize, at: u32): u64 {
  return load<u64>(top - (at >> 3)) << (at & 7);
}

/** The first 0 to 32 bits of a word. */
export function leading(word: u64, bits: u32): u32 {
  return <u32>((word >> 1) >> (63 - bits));
}

/** 0 to 32 bits. */
export function unsigned(top: usize, at: u32, bits: u32): u32 {
  return leading(peek(top, at), bits);
}

/** The Huffman code that a word starts with, as `symbol << 8 | length`. `src/numeric/codes.ts` makes the table. */
export function lookUpCode(table: usize, word: u64): u32 {
  const entry = load<i32>(table + 4 * <u32>(word >> 56));
  return entry >= 0 ? entry : load<i32>(table + 4 * ((~entry >> 8) + leading(word << 8, ~entry & 255)));
}
