// Whether a clip holds more than one voice: its pieces are dealt to two sides in the way that sets them furthest apart,
// and the sides are compared.
import { columnRange, type Matrix } from '../../numeric/matrix.js';
import { dotRows, packRows } from '../../numeric/quantised.js';
import type { Arena } from '../../runtime/arena.js';

/** Steps to a piece. */
export const PIECE_STEPS = 3;

export const VOICES = {
  /** Two sides of one voice are less alike than this once in a few hundred clips. */
  threshold: 0.57,
  /** The same for the voice without the timbre. */
  voiceThreshold: 0.6,
  /** The mean of this many pieces is half as like its voice as that of very many. */
  halfPieces: 2.5,
  /** Each side needs this many pieces, and this share of them. */
  fewest: 2,
  leastShare: 0.1,
};

/** Runs up to this long are tried as one side. In a longer clip the sides are then improved piece by piece. */
const LONGEST_RUN = 12;
const ROUNDS = 3;

/** The cosine of the two sides' sums, over what two samples of one voice of these sizes would have. */
function likeness({ rows, data }: Matrix, sides: Uint8Array): number {
  const sums = [0, 0, 0];
  let size = 0;
  for (let i = 0; i < rows; i++) {
    size += sides[i];
    for (let j = 0; j < rows; j++) sums[sides[i] + sides[j]] += data[i * rows + j];
  }
  if (Math.min(size, rows - size) < Math.max(VOICES.fewest, VOICES.leastShare * rows)) return Infinity;
  const reliability = (count: number): number => count / (count + VOICES.halfPieces);
  return sums[1] / 2 / Math.sqrt(sums[0] * sums[2] * reliability(size) * reliability(rows - size));
}

/** One round of 2-means, in which a piece goes with its neighbours. */
function improved({ rows, data }: Matrix, sides: Uint8Array): Uint8Array {
  const [products, squares] = [new Float64Array(2 * rows), [0, 0]];
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < rows; j++) products[2 * i + sides[j]] += data[i * rows + j];
    squares[sides[i]] += products[2 * i + sides[i]];
  }
  const leaning = (i: number): number =>
    products[2 * i + 1] / Math.sqrt(squares[1]) - products[2 * i] / Math.sqrt(squares[0]) || 0;
  return sides.map((_, i) => Number(leaning(i - 1) + 2 * leaning(i) + leaning(i + 1) > 0));
}

/** Ways to deal the pieces to two sides. */
function* dealings(cosines: Matrix): Generator<Uint8Array> {
  const { rows } = cosines;
  const isLong = rows > LONGEST_RUN;
  const step = isLong ? Math.ceil(rows / LONGEST_RUN) : 1;
  for (let from = 0; from < rows; from += step) {
    for (let to = from + VOICES.fewest; to <= (isLong ? from + VOICES.fewest : rows); to++) {
      let sides: Uint8Array = new Uint8Array(rows).fill(1, from, to);
      for (let round = 0; isLong && round < ROUNDS; round++) sides = improved(cosines, sides);
      yield sides;
    }
  }
}

/**
 * The pieces are unit rows in order of time, whose first `voiceColumns` are the voice. Two sides must differ there too,
 * since the timbre alone changes with the microphone.
 */
export function hasSeveralVoices(arena: Arena, pieces: Matrix, voiceColumns: number): boolean {
  const cosinesOf = (x: Matrix): Matrix => dotRows(arena, x, packRows(arena, x));
  const whole = cosinesOf(pieces);
  let voices: Matrix | undefined;
  for (const sides of dealings(whole)) {
    if (likeness(whole, sides) >= VOICES.threshold) continue;
    voices ??= cosinesOf(columnRange(arena, pieces, 0, voiceColumns));
    if (likeness(voices, sides) < VOICES.voiceThreshold) return true;
  }
  return false;
}
