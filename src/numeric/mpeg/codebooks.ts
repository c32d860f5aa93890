// Look-up tables for Layer III's Huffman codes, in the forms that `assembly/audio/mpeg/huffman.ts` reads.
import { type Arena, pointer } from '../../runtime/arena.js';
import { type Code, LONGEST_CODE, parseCodes, twoLevels } from '../codes.js';
import { ESCAPE_BITS, PAIR_CODES, QUAD_CODES } from './standard.js';

const QUICK_BITS = 10;

/**
 * Enters a code with every choice of signs, if all fits in ten bits. An entry is the whole length in six bits, then ten
 * for each pair: its index in `pairs`, which is a sign and four bits for either value.
 */
function enterSigned(table: Int16Array | Int32Array, { start, length }: Code, values: number[]): void {
  let signBits = 0;
  for (const value of values) if (value > 0) signBits++;
  const spare = QUICK_BITS - length - signBits;
  for (let signs = 0; spare >= 0 && signs < 1 << signBits; signs++) {
    let entry = length + signBits;
    for (let i = 0, bit = signBits; i < values.length; i++) {
      if (values[i] > 0) entry |= (values[i] + 16 * ((signs >> --bit) & 1)) << (6 + 5 * i);
    }
    const from = (start >> (LONGEST_CODE - QUICK_BITS)) + (signs << spare);
    table.fill(entry, from, from + (1 << spare));
  }
}

function pairTables(arena: Arena, number: number): [quick: number, codes: number] {
  const codes = parseCodes(PAIR_CODES[number]);
  const quick = arena.i16(1 << QUICK_BITS);
  for (const code of codes) if (code.x < 15 && code.y < 15) enterSigned(quick, code, [code.x, code.y]);
  return [pointer(quick), pointer(twoLevels(arena, codes))];
}

export function createCodebooks(arena: Arena): Record<'codebooks' | 'quads' | 'pairs', ArrayBufferView> {
  const codebooks = arena.i32(3 * 32);
  for (let number = 0; number < 32; number++) {
    if (number in PAIR_CODES) codebooks.set(pairTables(arena, number), 3 * number);
    else if (number > 16) codebooks.copyWithin(3 * number, 3 * number - 3, 3 * number);
    codebooks[3 * number + 2] = number < 16 ? 0 : ESCAPE_BITS[number - 16];
  }
  const quads = arena.i32(2 << QUICK_BITS);
  for (const [i, text] of QUAD_CODES.entries()) {
    for (const code of parseCodes(text)) {
      const values = [3, 2, 1, 0].map((bit) => (code.x >> bit) & 1);
      enterSigned(quads.subarray(i << QUICK_BITS), code, values);
    }
  }
  const pairs = arena.f32(2 << QUICK_BITS);
  for (let i = 0; i < pairs.length; i++) {
    const value = i >> (i & 1 ? 6 : 1);
    pairs[i] = (value & 16 ? -1 : 1) * (value & 15) * Math.cbrt(value & 15);
  }
  return { codebooks, quads, pairs };
}
