// Writes MPEG-1 Layer III frames of random lines, with the codings that encoders seldom choose.
import { BAND_WIDTHS, ESCAPE_BITS, PAIR_CODES, QUAD_CODES } from '../../src/numeric/mpeg/standard.js';
import { bits, codesOf, toBytes } from './bits.js';

const signOf = (value) => (value === 0 ? '' : value < 0 ? '1' : '0');
const CODEBOOKS = Array.from({ length: 31 }, (_, i) => i + 1).filter((number) => number !== 4 && number !== 14);
const FRAME_BYTES = { 32000: 1440, 44100: 1044, 48000: 960 };

/** Block types follow each other as their windows demand: normal, start, short, stop. */
export const TYPES = [0, 1, 2, 2, 3, 0, 0, 1, 2, 3, 1, 2, 3];

/** `plain` leaves out the scale factors, so that `lines` are the granule's values in the stream's order. */
function granule(random, rate, { type, mixed, pairs, quads, plain }) {
  const books = [0, 1, 2].map(() => CODEBOOKS[random.below(CODEBOOKS.length)]);
  const edge = (band) => BAND_WIDTHS[rate].long.slice(0, band).reduce((a, b) => a + b);
  const [first, second, quadTable] = [random.below(12), random.below(8), random.below(2)];
  const ends = type === 0 ? [edge(first + 1), edge(first + second + 2)] : [36, 576];
  const factors = plain ? 0 : type !== 2 ? 21 : mixed ? 35 : 36;
  let data = Array.from({ length: factors }, () => bits(random.below(8), 3)).join('');
  const values = [];
  const signed = (size) => values[values.push(random.below(2) ? -size : size) - 1];
  while (values.length < 2 * pairs) {
    const book = books[ends.filter((end) => values.length >= end).length];
    const codes = codesOf(PAIR_CODES[book < 16 ? book : book & 24]);
    const pair = codes[random.below(codes.length)];
    data += pair.code;
    for (const size of pair.values) {
      const width = size === 15 && book >= 16 ? ESCAPE_BITS[book - 16] : 0;
      const extra = random.below(2 ** Math.min(width, 5));
      data += bits(extra, width) + signOf(signed(size + extra));
    }
  }
  for (let i = 0; i < quads; i++) {
    const quad = codesOf(QUAD_CODES[quadTable])[random.below(16)];
    data += quad.code + [3, 2, 1, 0].map((bit) => signOf(signed((quad.values[0] >> bit) & 1))).join('');
  }
  const gain = 150 + random.below(12);
  const option = (width) => bits(plain ? 0 : random.below(2 ** width), width);
  const [a, b, c] = books.map((book) => bits(book, 5));
  const blocks =
    type === 0 ? `0${a}${b}${c}${bits(first, 4)}${bits(second, 3)}` : `1${bits(type, 2)}${+mixed}${a}${b}${option(9)}`;
  const head = bits(data.length, 12) + bits(pairs, 9) + bits(gain, 8) + bits(plain ? 0 : 13, 4);
  const side = head + blocks + (type === 2 ? '0' : option(1)) + option(1) + quadTable;
  const line = (value = 0) => Math.sign(value) * Math.abs(value) ** (4 / 3) * 2 ** ((gain - 210) / 4);
  return { side, data, type, lines: Array.from({ length: 576 }, (_, i) => line(values[i])) };
}

/** `mode` is the header's four bits of mode and extension. Returns the bytes, and the first channel's granules. */
export function randomMp3(random, { frames, rate = 48000, mode = 12, mixed = false, plain = false }) {
  const channels = mode >= 12 ? 1 : 2;
  const all = [];
  const pieces = Array.from({ length: frames }, (_, frame) => {
    const granules = Array.from({ length: 2 * channels }, (_, i) => {
      const type = TYPES[(2 * frame + Math.floor(i / channels)) % TYPES.length];
      const pairs = random.below(i % channels === 1 ? 15 : 60);
      const quads = i % channels === 1 ? random.below(20) : random.below(144 - Math.ceil(pairs / 2));
      return granule(random, rate, { type, mixed, pairs, quads, plain });
    });
    all.push(...granules.filter((_, i) => i % channels === 0));
    const header = bits(0xfffbe0 + 4 * [44100, 48000, 32000].indexOf(rate), 24) + bits(mode << 4, 8);
    const parts = [
      header,
      bits(0, 16 + 2 * channels),
      ...granules.map(({ side }) => side),
      ...granules.map(({ data }) => data),
    ];
    const text = parts.join('').padEnd(8 * FRAME_BYTES[rate], '0');
    if (text.length > 8 * FRAME_BYTES[rate]) throw new Error('the frame is too long');
    return toBytes(text);
  });
  return { bytes: Buffer.concat(pieces), frames: pieces, granules: all };
}
