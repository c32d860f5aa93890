// Look-up tables for Layer III's Huffman codes, in the forms that `assembly/audio/mpeg/huffman.ts` reads.
import { type Arena, pointer } from '../../runtime/arena.js';
import { ESCAPE_BITS, PAIR_CODES, QUAD_CODES } from './standard.js';

const LONGEST_CODE = 19;
const FIRST_BITS = 8;
const QUICK_BITS = 10;
const LARGEST_VALUE = 15 + 2 ** 13;

interface Code {
  /** The code's bits, followed by zeros up to the longest length. */
  start: number;
  length: number;
  x: number;
  y: number;
}

function parseCodes(text: string): Code[] {
  let next = 0;
  return text.split(/\s+/).map((word) => {
    const length = Number.parseInt(word[0], 36);
    const start = next;
    next += 1 << (LONGEST_CODE - length);
    return { start, length, x: Number.parseInt(word[1], 36), y: Number.parseInt(word[2] ?? '0', 36) };
  });
}

/**
 * Indexed by eight bits. An entry is `y << 12 | x << 8 | length`, or for longer codes the complement of
 * `place << 8 | bits`, which leads to a further table.
 */
function twoLevels(arena: Arena, codes: Code[]): Int32Array {
  const rest = LONGEST_CODE - FIRST_BITS;
  const extraBits = new Uint8Array(1 << FIRST_BITS);
  for (const { start, length } of codes) {
    extraBits[start >> rest] = Math.max(extraBits[start >> rest], length - FIRST_BITS);
  }
  const table = arena.i32(extraBits.reduce((size, bits) => size + (1 << bits), extraBits.length));
  let size = extraBits.length;
  for (const { start, length, x, y } of codes) {
    const first = start >> rest;
    const bits = extraBits[first];
    if (bits > 0 && table[first] === 0) {
      table[first] = ~((size << 8) | bits);
      size += 1 << bits;
    }
    const from = bits > 0 ? (~table[first] >> 8) + ((start % (1 << rest)) >> (rest - bits)) : first;
    table.fill((y << 12) | (x << 8) | length, from, from + (1 << (FIRST_BITS + bits - length)));
  }
  return table;
}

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

export function createCodebooks(arena: Arena): Record<'codebooks' | 'quads' | 'pairs' | 'powers', ArrayBufferView> {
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
  const powers = arena.f32(LARGEST_VALUE);
  for (let i = 0; i < LARGEST_VALUE; i++) powers[i] = i * Math.cbrt(i);
  const pairs = arena.f32(2 << QUICK_BITS);
  for (let i = 0; i < pairs.length; i++) {
    const value = i >> (i & 1 ? 6 : 1);
    pairs[i] = value & 16 ? -powers[value & 15] : powers[value & 15];
  }
  return { codebooks, quads, pairs, powers };
}
