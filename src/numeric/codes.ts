// What MP3 and AAC share: Huffman tables, and the power law of their quantisers.
import type { Arena } from '../runtime/arena.js';
import { once } from './constants.js';

export const LONGEST_CODE = 19;
const FIRST_BITS = 8;
const LARGEST_VALUE = 15 + 2 ** 13;

export interface Code {
  /** The code's bits, followed by zeros up to the longest length. */
  start: number;
  length: number;
  x: number;
  y: number;
}

/** Reads codes in the order of their bits. Each is its length, x and y as digits of base 36. */
export function parseCodes(text: string): Code[] {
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
export function twoLevels(arena: Arena, codes: Code[]): Int32Array {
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

/** The address of x^(4/3) for every value that a code can stand for. */
export function powersOf(arena: Arena): number {
  return once(arena, 'powers', (lasting) => {
    const powers = lasting.f32(LARGEST_VALUE);
    for (let i = 0; i < LARGEST_VALUE; i++) powers[i] = i * Math.cbrt(i);
    return powers;
  });
}
