// When are two groups of clips one voice? Their mean similarity has to clear a bar with three parts: a constant, a
// share of the similarity within the groups, and an allowance for chance that shrinks as the groups grow.
// Similarity divided by the bar is the score, so 1 is the point of doubt.
import { type Heights, TUNING } from './tuning.js';

export interface Bar {
  constant: number;
  share: number;
  chance: number;
  /** The similarity of two clips of one voice in this collection. */
  typical: number;
}

/** What the bar needs to know of a group. */
export interface Shape {
  /** The root of the mean similarity between its clips. */
  tightness: number;
  /** The length of its mean vector, noise included. */
  reach: number;
}

/** The number of voices at which a bar has its stated heights. */
const USUAL_VOICES = 30;
/** The bar stops rising at about a thousand voices; any higher, it would part a speaker's sessions. */
const MOST_LOG = 3.6;
/** Vectors of few dimensions would otherwise get a bar that no cosine can clear. */
const HIGHEST = 0.9;

/** The logarithm of the number of voices against the usual. */
export const manyness = (voices: number): number => Math.min(MOST_LOG, Math.log((voices + 1.5) / (USUAL_VOICES + 1.5)));

/** Among few voices a close pair of groups is likely one person; among many, chance alone makes some close. */
export function barFor(heights: Heights, voices: number, noise: number, typical: number): Bar {
  const log = manyness(voices);
  const growth = log < 0 ? log : TUNING.manyVoices * log ** 2;
  const constant = noise * heights.constant;
  const share = heights.share + heights.shareSlope * growth + heights.clarity * Math.max(0, typical - TUNING.typical);
  const chance = Math.min(noise * (heights.chance + heights.chanceSlope * growth), HIGHEST - share - constant);
  return { constant, share, chance, typical };
}

/** `square` is the squared length of the sum of the group's `size` unit vectors. */
export function shapeOf({ typical }: Bar, size: number, square: number): Shape {
  const { typicalPairs } = TUNING;
  // The floor keeps a loose group from lowering its own bar, by which each wrong merge would invite the next.
  const within = Math.max(typical / 3, (square - size + typicalPairs * typical) / (size * (size - 1) + typicalPairs));
  return { tightness: Math.sqrt(within), reach: Math.sqrt(within + (1 - within) / size) };
}

export function heightOf({ constant, share, chance }: Bar, a: Shape, b: Shape): number {
  return constant + share * a.tightness * b.tightness + chance * a.reach * b.reach;
}
