// Layer III's Huffman codes. Values come out as ±|x|^(4/3).
import { leading, lookUpCode, peek } from '../bits';
import { Granule } from './granule';
import { Tables } from './layout';

/** Bits that index a table of short codes together with their signs. */
const QUICK_BITS: u64 = 10;

@unmanaged
class Codebook {
  quick: usize;
  /** 0 if all values are zero. */
  codes: usize;
  escapeBits: u32;
}

/** Reads any pair without a branch on its values, and returns its length in bits. */
function readPair(word: u64, codes: usize, escapeBits: u32, powers: usize, out: usize): u32 {
  const entry = inline.always(lookUpCode(codes, word));
  let length = entry & 255;
  let x = (entry >> 8) & 15;
  let y = entry >> 12;
  const xBits = select<u32>(escapeBits, 0, x === 15);
  const yBits = select<u32>(escapeBits, 0, y === 15);
  const xSign = length + xBits;
  const yStart = xSign + <u32>(x !== 0);
  const ySign = yStart + yBits;
  x += leading(word << length, xBits);
  length = ySign + <u32>(y !== 0);
  y += leading(word << yStart, yBits);
  store<u32>(out, load<u32>(powers + 4 * x) | ((<u32>((word << xSign) >> 63)) << 31));
  store<u32>(out, load<u32>(powers + 4 * y) | ((<u32>((word << ySign) >> 63)) << 31), 4);
  return length;
}

function readRegion(t: Tables, book: Codebook, top: usize, at: u32, out: usize, end: usize): u32 {
  const quick = book.quick;
  const codes = book.codes;
  const escapeBits = book.escapeBits;
  const pairs = t.pairs;
  const powers = t.powers;
  if (codes === 0) for (; out < end; out += 8) store<u64>(out, 0);
  while (out < end) {
    // Five short codes fit in one load.
    let word = peek(top, at);
    const stop = min<usize>(end, out + 40);
    do {
      const entry = <u32>load<u16>(quick + 2 * <u32>(word >> (64 - QUICK_BITS)));
      if (entry === 0) {
        at += inline.always(readPair(peek(top, at), codes, escapeBits, powers, out));
        out += 8;
        break;
      }
      word <<= entry;
      at += entry & 63;
      store<u64>(out, load<u64>(pairs + 8 * (entry >> 6)));
      out += 8;
    } while (out < stop);
  }
  return at;
}

/**
 * Reads lines from `at` until `limit`, or until it has the `wanted` ones. Returns their count, which is 0 if the
 * codes overrun their bits. It may write three lines too far.
 */
export function readLines(t: Tables, g: Granule, top: usize, at: u32, limit: u32, wanted: u32, out: usize): u32 {
  let count: u32 = 0;
  for (let region: u32 = 0; region < 3; region++) {
    const end = min(min(region === 0 ? g.region0 : region === 1 ? g.region1 : wanted, g.region2), wanted);
    if (end <= count) continue;
    const book = changetype<Codebook>(t.codebooks + 12 * ((g.codebooks >> (10 - 5 * region)) & 31));
    at = readRegion(t, book, top, at, out + 4 * count, out + 4 * end);
    count = end;
  }
  if (at > limit) return 0;
  const quads = t.quads + 4096 * g.quadTable;
  const pairs = t.pairs;
  while (count < wanted) {
    let word = peek(top, at);
    const stop = min(wanted, count + 20);
    do {
      const entry = load<u32>(quads + 4 * <u32>(word >> (64 - QUICK_BITS)));
      word <<= entry;
      at += entry & 63;
      if (at > limit) return count;
      store<u64>(out + 4 * count, load<u64>(pairs + 8 * ((entry >> 6) & 1023)));
      store<u64>(out + 4 * count, load<u64>(pairs + 8 * (entry >> 16)), 8);
      count += 4;
    } while (count < stop);
  }
  return wanted;
}
