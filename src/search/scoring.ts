// The probability that two clips are one person, from the cosine of their vectors and what they hold.
import { readFileSync } from 'node:fs';
import type { ScannedClip } from '../clip.js';
import type { Calibration, Scoring } from '../embedding/embedder.js';
import type { Matrix } from '../numeric/matrix.js';
import type { Arena } from '../runtime/arena.js';
import { pointer } from '../runtime/arena.js';
import { packageFile } from '../runtime/package.js';

/** What scoring needs to know of a clip. A `speech` of 0 is unknown. */
export type Heard = Pick<ScannedClip, 'speech' | 'bandwidth'>;

/** Vectors in an arena, with one clip per row. */
export interface Voices<Clip extends Heard = Heard> {
  vectors: Matrix;
  clips: readonly Clip[];
}

/** The seconds of speech at which a vector is half voice and half chance. */
const HALF_RELIABLE = 1.5;
/** No fitted clip is much longer, and more speech from one sitting says little more. */
const LONGEST = 12;
const USUAL = 4;

/** The scoring of models that have no card. */
export const GENERIC_CARD = packageFile('models/generic.json');
let generic: Scoring | undefined;

export function scoringOf({ scoring }: Calibration): Scoring {
  if (scoring) return scoring;
  generic ??= JSON.parse(readFileSync(GENERIC_CARD, 'utf8')).calibration.scoring as Scoring;
  return generic;
}

export function logOddsOf(weights: readonly number[], features: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * features[i];
  return sum;
}

/** A probability as tables give it. */
export const rounded = (probability: number): number => Math.round(1e4 * probability) / 1e4;

const isNarrow = ({ bandwidth }: Heard): boolean => bandwidth === 'narrow';

function reliabilityOf({ speech }: Heard): number {
  const seconds = Math.min(speech || USUAL, LONGEST);
  return seconds / (seconds + HALF_RELIABLE);
}

/** What `Scoring.pair` weighs. */
export function pairFeatures(cosine: number, a: Heard, b: Heard): number[] {
  const reliability = Math.sqrt(reliabilityOf(a) * reliabilityOf(b));
  const [both, one] = [isNarrow(a) && isNarrow(b), isNarrow(a) !== isNarrow(b)];
  return [1, cosine, reliability, cosine * reliability, Number(both), Number(one)];
}

/** The cosine of row i of `a` and row j of `b`, on the columns that both have. */
export function cosineOf(
  { kernels }: Arena,
  { views }: Calibration,
  a: Voices,
  i: number,
  b: Voices,
  j: number,
): number {
  const { cols } = a.vectors;
  const view = views?.narrow && (isNarrow(a.clips[i]) || isNarrow(b.clips[j])) ? views.narrow : undefined;
  const [from, length] = view ? [view.from, view.to - view.from] : [0, cols];
  const x = pointer(a.vectors.data) + 4 * (i * cols + from);
  const y = pointer(b.vectors.data) + 4 * (j * cols + from);
  return (
    kernels.dot_f32(x, y, length) / (Math.sqrt(kernels.dot_f32(x, x, length) * kernels.dot_f32(y, y, length)) || 1)
  );
}

/** The log-likelihood ratio for one person against two. `offset` is a cosine that all the model's vectors share. */
export function pairLogOdds(
  arena: Arena,
  calibration: Calibration,
  [a, i]: [Voices, number],
  [b, j]: [Voices, number],
  offset = 0,
): number {
  const cosine = (cosineOf(arena, calibration, a, i, b, j) - offset) / (1 - offset);
  return logOddsOf(scoringOf(calibration).pair, pairFeatures(cosine, a.clips[i], b.clips[j]));
}
