/** What the user knows of the number of speakers. */
export interface SpeakerCount {
  speakers?: number;
  minSpeakers?: number;
  maxSpeakers?: number;
}

/** One entry per vector. Labels are small whole numbers in no special order. */
export interface Grouping {
  labels: Int32Array;
  /** From 0 to 1. */
  confidence: Float32Array;
  /** The next most likely label, or -1 when there is none. */
  runnerUp: Int32Array;
  /** What the confidence was made from, if that was asked for. */
  evidence?: Record<string, number>[];
}
