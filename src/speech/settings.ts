/** All audio is brought to this rate before it is analysed. */
export const SAMPLE_RATE = 16000;

/** Plain JSON, stored in model files. Frames take a Hamming window and a 512-point FFT. */
export interface FilterbankSettings {
  /** At most 32. */
  windowMs: number;
  hopMs: number;
  preEmphasis: number;
  /** Rising, in Hz. Triangle `i` starts at `edges[i]`, peaks at `edges[i + 1]` and ends at `edges[i + 2]`. */
  edges: number[];
  /** Added to every energy before the logarithm, in dB relative to the level of the speech. −55 by default. */
  floorDb?: number;
}

/** The mel scale, without its usual factor of 1,127. */
export function melOf(hz: number): number {
  return Math.log1p(hz / 700);
}

/** The `count + 2` corners of `count` triangles, evenly spaced in mel from `low` to `high` Hz. */
export function melEdges(count: number, low: number, high: number): number[] {
  const from = melOf(low);
  const step = (melOf(high) - from) / (count + 1);
  // Rounding keeps the last bits of one runtime's logarithm out of the result.
  return Array.from({ length: count + 2 }, (_, i) => Math.round(70000 * Math.expm1(from + i * step)) / 100);
}

/** As a share of the speech's power. */
export const floorOf = ({ floorDb = -55 }: FilterbankSettings): number => 10 ** (floorDb / 10);
