// The one face of every speaker model. Nothing outside this folder knows which kind is at work.
import type { Block } from '../runtime/task.js';
import type { ExtractorRequest } from '../speech/scan/extractor.js';

export interface ClusteringCalibration {
  /** Scales the threshold at which groups merge: its share of their own similarity, and its allowance for chance. */
  share: number;
  chance: number;
  /** Scales the threshold at which sessions are joined on the steady view. */
  steady: number;
  /** Raises both shares for short clips, on which the model's strangers are more alike. */
  brevity: number;
  /** Long clips in the surest groups are this alike, unless they share a channel. */
  unshared: number;
  /** All of one voice's long clips are on average at least this alike. */
  leastOfOne: number;
}

/** The weights of logistic regressions, which bench/accuracy/scoring.ts fits. search/ and audit/ make the features. */
export interface Scoring extends Record<'pair' | 'search' | 'wrongName' | 'samePerson' | 'sharedName', number[]> {
  /** The probability from which `search` returns a clip. */
  match: number;
}

/** What clustering needs to know of a model's vectors. It is empty for a model of which nothing is known. */
export interface Calibration {
  /** The columns to compare between wide-band clips, between any two clips, and between whole groups. */
  views?: Partial<Record<'wide' | 'narrow' | 'steady', Block>>;
  clustering?: ClusteringCalibration;
  /** In the steady view, the means of one person's sittings and moods have about this cosine or more. */
  sameVoice?: number;
  /** The weights of `clustering/confidence.ts`. */
  confidence?: Record<string, number>;
  scoring?: Scoring;
  /** The bundled file of the network that parts the groups of a small collection; see `clustering/judge/`. */
  judge?: string;
}

export interface Embedder {
  /** Vectors can be compared only when their models' ids are equal. Letters, digits and hyphens. */
  id: string;
  /** Values per vector. */
  dimension: number;
  /** The fewest seconds of speech that give a meaningful vector. */
  shortest: number;
  calibration: Calibration;
  /**
   * The part that runs on the workers: an `Extractor<Float32Array>`, which gets each clip's frames and samples and may
   * answer later. A clip's vector depends on that clip and the model alone.
   */
  extractor: ExtractorRequest;
}
