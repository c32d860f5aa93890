// One setting for every recording. `npm run fit:diarization` searches these on spliced conversations and meetings.

export const DIARIZATION = {
  /** Two groups merge from this mean chance on, by the scorer, that their parts are one speaker. */
  together: 0.33,
  /** Whatever the scorer says, two with so many seconds each stay apart if their voices have less than this cosine. */
  apartSeconds: 7,
  apart: 0.45,
  /** Log-likelihood per half a unit of squared distance, for one window. Windows overlap, so it is far under the dimension. */
  sharpness: 28,
  /** The log-odds of a change of speaker from one step to the next, within speech and after a pause. */
  change: -3,
  changeInPause: -1,
  /** A speaker with fewer seconds than this is given to the others, unless the recording is short too. */
  fewestSeconds: 3,
  /** The detector's log-odds at which a block is speech, and is two voices at a change. */
  speech: 0.5,
  overlap: -2.5,
  /** A speaker's turn goes on through a pause up to this long, and gets this much more at each end. */
  pauseSeconds: 1.2,
  paddingSeconds: 0.08,
  /**
   * A change of voice is possible within a turn where the contrast of two sides, with these weights for a dip in the speech
   * and a hint of overlap, passes a score. That rises with the distance between the recording's speakers, and with the
   * logarithm of how long they hold the floor.
   */
  dipWeight: 0.7,
  overlapWeight: 1,
  changeScore: 1.45,
  spreadWeight: 0.92,
  patienceWeight: 0.1,
};

export type DiarizationSettings = typeof DIARIZATION;
