// When are two groups of clips one voice? Their mean similarity has to clear a threshold with three parts: a constant, a
// share of the similarity within the groups, and an allowance for chance that shrinks as the groups grow.
// Similarity divided by the threshold is the score, so 1 is the point of doubt.
import { type ThresholdTerms, TUNING } from './tuning.js';

export interface Threshold {
  constant: number;
  share: number;
  chance: number;
  /** The similarity of two clips of one voice in this collection. */
  typical: number;
}

/** What the threshold needs to know of a group. */
export interface Shape {
  /** The root of the mean similarity between its clips. */
  coherence: number;
  /** The length of its mean vector, noise included. */
  norm: number;
}

/** The number of voices at which a threshold has its stated terms. */
const USUAL_VOICES = 30;
/** The threshold stops rising at about a thousand voices; any higher, it would part a speaker's sessions. */
const MOST_LOG = 3.6;
/** Vectors of few dimensions would otherwise get a threshold that no cosine can clear. */
const HIGHEST = 0.9;

/** The logarithm of the number of voices against the usual. */
export const logSpeakers = (voices: number): number =>
  Math.min(MOST_LOG, Math.log((voices + 1.5) / (USUAL_VOICES + 1.5)));

/** Among few voices a close pair of groups is likely one person; among many, chance alone makes some close. */
export function thresholdFor(terms: ThresholdTerms, voices: number, noise: number, typical: number): Threshold {
  const log = logSpeakers(voices);
  const growth = log < 0 ? log : TUNING.manyVoices * log ** 2;
  const constant = noise * terms.constant;
  const share = terms.share + terms.shareSlope * growth + terms.clarity * Math.max(0, typical - TUNING.typical);
  const chance = noise * (terms.chance + terms.chanceSlope * growth);
  return { constant, share, chance, typical };
}

export function scaled(threshold: Threshold, by: Pick<Threshold, 'share' | 'chance'>): Threshold {
  const share = by.share * threshold.share;
  return { ...threshold, share, chance: Math.min(by.chance * threshold.chance, HIGHEST - share - threshold.constant) };
}

/** `square` is the squared length of the sum of the group's `size` unit vectors. */
export function shapeOf({ typical }: Threshold, size: number, square: number): Shape {
  const { typicalPairs } = TUNING;
  // The floor keeps a loose group from lowering its own threshold, by which each wrong merge would invite the next.
  const within = Math.max(typical / 3, (square - size + typicalPairs * typical) / (size * (size - 1) + typicalPairs));
  return { coherence: Math.sqrt(within), norm: Math.sqrt(within + (1 - within) / size) };
}

export function thresholdBetween({ constant, share, chance }: Threshold, a: Shape, b: Shape): number {
  return constant + share * a.coherence * b.coherence + chance * a.norm * b.norm;
}
