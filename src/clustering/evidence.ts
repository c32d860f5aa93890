// The threshold judges two groups at a time, and so misses a voice that has fallen into many splinters, each tight by chance
// or by a shared word. Together they are plain to see: one Gaussian explains them better than many.
import { logSpeakers } from './threshold.js';
import { TUNING } from './tuning.js';

/** What is expected of a voice in this collection. */
export interface SpeakerPrior {
  /** How many independent values a point is worth. */
  dimensions: number;
  /** The voice's share of a long clip's variance. */
  between: number;
  /** The log-odds of one more voice. */
  newVoice: number;
  /** The share of its parts' likeness that a pooled group must keep. */
  cohesion: number;
  /** The similarity that centring took from every pair of points. */
  removed: number;
  /** As in the threshold. */
  typical: number;
}

/** All that the evidence needs to know of a group. */
export interface Tally {
  size: number;
  /** The squared length of the sum of its points. */
  square: number;
  /** The mean of its clips' reliability. */
  reliability: number;
}

/** A clip of this many seconds shows all of its voice. */
const FULL_SECONDS = 6;

/** How much of a voice so much speech shows, up to 1. Two clips of one voice are alike in proportion to it. */
export function reliabilityOf(seconds: number): number {
  const { halfSeconds } = TUNING.pooling;
  return Math.min(1, (1 + halfSeconds / FULL_SECONDS) / (1 + halfSeconds / seconds));
}

/** The more voices there are, the more a set of splinters has to show. */
export function priorFor(voices: number, noise: number, removed: number, typical: number): SpeakerPrior {
  const { between, dimensions, dimensionsSlope, newVoice, newVoiceSlope, cohesion, cohesionSlope } = TUNING.pooling;
  const log = logSpeakers(voices);
  return {
    dimensions: (dimensions * Math.exp(dimensionsSlope * log)) / noise ** 2,
    between: between + Math.max(0, typical - TUNING.typical),
    newVoice: newVoice + newVoiceSlope * log,
    cohesion: cohesion + cohesionSlope * Math.max(0, log),
    removed,
    typical,
  };
}

/** The log-probability that these clips are one voice, under a Chinese restaurant process, up to a constant per clip. */
export function evidenceOf(prior: SpeakerPrior, { size, square, reliability }: Tally): number {
  const between = prior.between * reliability;
  const within = 1 - between;
  const total = within + size * between;
  const fit = ((square * between) / total - size) / within - (size - 1) * Math.log(within) - Math.log(total);
  const logGamma = (size - 0.5) * Math.log(size) - size + 0.5 * Math.log(2 * Math.PI) + 1 / (12 * size);
  return (prior.dimensions / 2) * fit + logGamma + prior.newVoice;
}

/** Whether groups of these sizes, whose centred clips have this similarity, explain more than it costs to name them. */
export function beatsChance(sizes: Int32Array, similarity: number, columns: number): boolean {
  const within = Math.min(0.99, Math.max(0, similarity));
  const dimensions = TUNING.perColumn * Math.min(columns, TUNING.mostColumns);
  const clips = sizes.reduce((sum, size) => sum + size);
  let gain = 0;
  for (const size of sizes) {
    const logDeterminant = (size - 1) * Math.log(1 - within) + Math.log(1 + (size - 1) * within);
    gain -= (dimensions / 2) * logDeterminant + size * Math.log(clips / size);
  }
  return gain > 0;
}

/** The mean similarity of two of the clips before centring. A lone clip gets the typical one. */
export function likenessOf({ removed, typical }: SpeakerPrior, { size, square }: Tally): number {
  return removed + (1 - removed) * (size > 1 ? (square - size) / (size * (size - 1)) : typical);
}

/**
 * Many rare voices also fit one wide Gaussian. So the whole must be nearly as alike as its parts, or as clips of one
 * voice are at this length.
 */
export function holdsTogether({ cohesion }: SpeakerPrior, whole: number, parts: number, reliability: number): boolean {
  const { fullLikeness, likenessPower } = TUNING.pooling;
  return whole >= cohesion * Math.min(parts, fullLikeness * reliability ** likenessPower);
}
