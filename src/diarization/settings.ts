// One setting for every recording. `npm run fit -- diarization` searches these on spliced conversations and meetings.

export const DIARIZATION = {
  /** The three parts of the threshold at which two groups of windows are one speaker; see `clustering/threshold.ts`. */
  constant: 0.02,
  share: 0.62,
  chance: 0.05,
  /** The similarity of two windows of one speaker. */
  typical: 0.5,
  /** The score that the first, cautious merges need. */
  cautious: 1.15,
  /** Log-likelihood per unit of similarity, for one window. Windows overlap, so it is far under the dimension. */
  sharpness: 8,
  /** The log-odds of a change of speaker from one step to the next, within speech and after a pause. */
  change: -4,
  changeInPause: -1,
  /** A speaker with fewer seconds than this is given to the others, unless the recording is short too. */
  fewestSeconds: 2,
  /** The detector's log-odds at which a block is speech, and is two voices at once. */
  speech: 0,
  overlap: 0.3,
  /** A speaker's turn goes on through a pause up to this long, and gets this much more at each end. */
  pauseSeconds: 0.8,
  paddingSeconds: 0.08,
};

export type DiarizationSettings = typeof DIARIZATION;
