// Layer III's side information and scale factors.
import { leading, peek, unsigned } from '../bits';
import { LINES, MIXED, SHORT, Tables } from './layout';

/** Bytes of one list of band edges. A rate has three: for long, short and mixed blocks. */
const EDGES: usize = 80;
/** Bytes that hold a `Granule` and its scale factors. */
export const GRANULE_BYTES: u32 = 128;

/** How one channel of a granule is coded. Lines are in the stream's order, where a short band comes thrice. */
@unmanaged
export class Granule {
  bits: u32;
  /** The lines at which the three regions of pairs end. */
  region0: u32;
  region1: u32;
  region2: u32;
  /** Five bits for each region, the first highest. */
  codebooks: u32;
  quadTable: u32;
  gain: u32;
  /** Three bits for each short window, the first highest. */
  windowGains: u32;
  compress: u32;
  preflag: u32;
  /** A scale factor lowers the gain by 2 to this power of quarter octaves. */
  shift: u32;
  shape: u32;
  edges: usize;
  longBands: u32;

  edge(band: u32): u32 {
    return load<u16>(this.edges + 2 * band);
  }

  /** One byte per band. Its top bit marks the largest value of its width. */
  get factors(): usize {
    return changetype<usize>(this) + 64;
  }

  get isShort(): bool {
    return (this.shape & 3) === SHORT;
  }
}

/** Reads one entry of the side information. Returns false if it cannot be right. */
export function readSide(g: Granule, top: usize, at: u32, mpeg1: bool, edges: usize): bool {
  const head = peek(top, at);
  const compressBits: u32 = mpeg1 ? 4 : 9;
  g.bits = leading(head, 12);
  g.region2 = 2 * leading(head << 12, 9);
  g.gain = leading(head << 21, 8);
  g.compress = leading(head << 29, compressBits);
  const word = peek(top, at + 29 + compressBits);
  const switched = <i64>word < 0;
  const flags = leading(word << 23, mpeg1 ? 3 : 2);
  g.preflag = flags >> 2;
  g.shift = 1 + ((flags >> 1) & 1);
  g.quadTable = flags & 1;
  g.edges = edges;
  g.longBands = 22;
  g.shape = switched ? leading(word << 1, 2) + MIXED * leading(word << 3, 1) : 0;
  if (switched) {
    g.codebooks = leading(word << 4, 10) << 5;
    g.windowGains = leading(word << 14, 9);
    g.region0 = g.isShort ? load<u16>(edges + EDGES + 18) : g.edge(8);
    g.region1 = LINES;
  } else {
    const bands = leading(word << 16, 4) + 1;
    g.codebooks = leading(word << 1, 15);
    g.region0 = g.edge(bands);
    g.region1 = g.edge(bands + leading(word << 20, 3) + 1);
  }
  if (g.isShort) {
    g.edges += g.shape & MIXED ? 2 * EDGES : EDGES;
    g.longBands = g.shape & MIXED ? (mpeg1 ? 8 : 6) : 0;
  }
  return g.region2 <= LINES && !(switched && (g.shape & 3) === 0);
}

/** The row of the table of partitions, above four widths of four bits with the first lowest. */
function factorWidths(g: Granule, mpeg1: bool, intensity: bool): u32 {
  let c = g.compress;
  if (mpeg1) {
    const low = ((c < 8 ? 0x11130000 : 0x44333222) >> (4 * (c & 7))) & 15;
    const high = ((c < 8 ? 0x32103210 : 0x32321321) >> (4 * (c & 7))) & 15;
    return 0x11 * low + 0x1100 * high;
  }
  if (intensity) {
    c >>= 1;
    if (c < 180) return 0x40000 | (c / 36) | (((c % 36) / 6) << 4) | ((c % 6) << 8);
    if (c < 244) return 0x50000 | ((c - 180) >> 4) | (((c - 180) & 12) << 2) | (((c - 180) & 3) << 8);
    return 0x60000 | ((c - 244) / 3) | (((c - 244) % 3) << 4);
  }
  if (c < 400) return 0x10000 | (c / 80) | (((c >> 4) % 5) << 4) | ((c & 12) << 6) | ((c & 3) << 12);
  if (c < 500) return 0x20000 | ((c - 400) / 20) | ((((c - 400) >> 2) % 5) << 4) | ((c & 3) << 8);
  g.preflag = 1;
  return 0x30000 | ((c - 500) / 3) | (((c - 500) % 3) << 4);
}

/**
 * Reads the scale factors in four partitions, and returns the place after them. The four bits of `kept` mark those
 * that stay from the granule before. `intensity` is for the right channel of intensity stereo.
 */
export function readFactors(t: Tables, g: Granule, top: usize, at: u32, mpeg1: bool, intensity: bool, kept: u32): u32 {
  const widths = factorWidths(g, mpeg1, intensity);
  const counts = t.partitions + 12 * (widths >> 16) + (g.isShort ? (g.shape & MIXED ? 8 : 4) : 0);
  let out = g.factors;
  for (let part: u32 = 0; part < 4; part++) {
    const end = out + load<u8>(counts + part);
    const width = (widths >> (4 * part)) & 15;
    const largest: u32 = width > 0 ? (1 << width) - 1 : 255;
    if (kept & (8 >> part) && !g.isShort) out = end;
    for (; out < end; out++, at += width) {
      const factor = inline.always(unsigned(top, at, width));
      store<u8>(out, factor | ((<u32>(factor === largest)) << 7));
    }
  }
  // The top band has no factor.
  store<u32>(out, 0);
  return at;
}

/** Multiplies the first `count` lines by their bands' gains, and clears the rest up to `reach`. */
export function scaleLines(t: Tables, g: Granule, x: usize, count: u32, reach: u32, out: usize): void {
  const gains = t.gains + 4 * (255 - g.gain);
  const longBands = g.longBands;
  const factors = g.factors;
  const shift = g.shift;
  // Two bits for each of the bands 11 to 20.
  const emphasis: u64 = g.preflag && !g.isShort ? (<u64>0xbfa55) << 22 : 0;
  for (let band: u32 = 0, window: u32 = 0, from: u32 = 0; from < count; band++) {
    const to = g.edge(band + 1);
    let steps = ((<u32>load<u8>(factors + band) & 127) + (<u32>(emphasis >> (2 * band)) & 3)) << shift;
    if (band >= longBands) {
      steps += 8 * ((g.windowGains >> (6 - 3 * window)) & 7);
      window = window === 2 ? 0 : window + 1;
    }
    const gain = v128.load32_splat(gains + 4 * steps);
    for (let i = 4 * from, end = 4 * min(to, count); i < end; i += 16) {
      v128.store(out + i, f32x4.mul(v128.load(x + i), gain));
    }
    from = to;
  }
  for (let i = 4 * count; i < 4 * reach; i += 16) v128.store(out + i, f32x4.splat(0));
}
