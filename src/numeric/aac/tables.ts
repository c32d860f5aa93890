// The tables that the AAC kernel reads.
import { type Arena, pointer } from '../../runtime/arena.js';
import { parseCodes, powersOf, twoLevels } from '../codes.js';
import { filled, once, range } from '../constants.js';
import { BANDS, CODEBOOKS, CODES, MOST_SHAPED_SHORT } from './standard.js';

const { PI, cos, sin, sqrt } = Math;
const MOST_CODES = 289;

/** Four int8 for each code of each codebook. The codebooks count from 1. */
function values(arena: Arena): Uint8Array {
  const table = arena.u8(4 * MOST_CODES * (CODEBOOKS.length + 1));
  for (const [book, [count, least, largest]] of CODEBOOKS.entries()) {
    const base = largest - least + 1;
    for (let code = 0; code < base ** count; code++) {
      for (let i = count - 1, rest = code; i >= 0; i--, rest = Math.floor(rest / base)) {
        table[4 * (MOST_CODES * (book + 1) + code) + i] = least + (rest % base);
      }
    }
  }
  return table;
}

/** The rising half of a Kaiser-Bessel derived window. */
function derivedSlope(length: number, alpha: number): number[] {
  let total = 0;
  const sums = range(length + 1).map((n) => {
    const square = (PI * alpha) ** 2 * (n / length) * (1 - n / length);
    for (let k = 1, term = 1; term > 1e-9; term *= square / (k * k++)) total += term;
    return total;
  });
  return sums.slice(0, length).map((sum) => sqrt(sum / total));
}

/** For the sine shape and then the derived one: the long slope, and the short one between zeros and ones. */
function slopes(): number[] {
  const sine = (length: number): number[] => range(length).map((n) => sin((PI * (n + 0.5)) / (2 * length)));
  const padded = (slope: number[]): number[] => range(1024).map((n) => slope[n - 448] ?? Number(n > 448));
  return [sine(1024), padded(sine(128)), derivedSlope(1024, 4), padded(derivedSlope(128, 6))].flat();
}

/** The twiddles and places of a DCT-IV, which also scale 16-bit values to the range of ±1. */
function transform(size: number): number[] {
  const count = size / 8;
  const twiddles = (angle: (i: number, lane: number) => number, gain = 1): number[] =>
    range(8 * count).map((at) => gain * (at & 4 ? -sin(angle(at >> 3, at & 3)) : cos(angle(at >> 3, at & 3))));
  const reversed = (i: number, half = count / 2): number =>
    half < 1 ? 0 : (i & 1) * half + reversed(i >> 1, half / 2);
  return [
    twiddles((i, lane) => (PI * (16 * i + 4 * lane + 1)) / (4 * size), 1 / (32768 * size)),
    twiddles((i) => (2 * PI * i) / count),
    twiddles((i, lane) => (4 * PI * i * lane) / size),
    twiddles((i, lane) => (PI * (i + count * lane)) / size),
    range(count).map((i) => reversed(i)),
  ].flat();
}

/** The kernel's `Tables`: a list of addresses. */
export function commonTables(arena: Arena): number {
  return once(arena, 'aac', (lasting) => {
    const floats = (list: number[]): number => pointer(filled(lasting, 'f32', list));
    const codes = CODES.map((text) => pointer(twoLevels(lasting, parseCodes(text))));
    // The noise shaping filters' reflection coefficients, for codes of −8 to 7 at either resolution.
    const reflections = [4, 8].flatMap((steps) =>
      range(16).map((i) => sin(((i - 8) * PI) / (2 * steps + (i < 8 ? 1 : -1)))),
    );
    return filled(lasting, 'i32', [
      pointer(filled(lasting, 'i32', codes)),
      pointer(values(lasting)),
      powersOf(arena),
      ...[reflections, slopes(), transform(1024), transform(128)].map(floats),
    ]);
  });
}

/** The kernel's `Bands` for long windows, and 256 bytes on, for short ones. */
export function bandTables(arena: Arena, sampleRate: number): number {
  return once(arena, `aac bands ${sampleRate}`, (lasting) => {
    const { long, short, mostShaped } = BANDS[sampleRate];
    const table = lasting.i32(128);
    for (const [i, text] of [long, short].entries()) {
      const edges = [0];
      for (const [width, count = 1] of text.split(' ').map((word) => word.split('×').map(Number))) {
        for (const _ of range(count)) edges.push(edges[edges.length - 1] + width);
      }
      table.set([edges.length - 1, i === 0 ? mostShaped : MOST_SHAPED_SHORT, ...edges], 64 * i);
    }
    return table;
  });
}
