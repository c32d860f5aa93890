// One setting for every recording. `npm run fit:diarization` searches these on spliced conversations and meetings.

export const DIARIZATION = {
  /** Two groups merge from these log-odds of the scorer on. */
  mergeOdds: -1,
  /** The same within a part of a long recording, which leaves its doubts to the whole. */
  partOdds: 1,
  /** Among many groups some are alike by chance, so they need this much more, times the logarithm of their number. */
  crowdOdds: 1,
  /** In the telephone band two people are the likeliest. A third group needs this much less, a fourth half of it, and so on. */
  callOdds: 1.5,
  /** Whatever the scorer says, groups further apart than this are two speakers, unless their voices have this cosine. */
  farthest: 0.3,
  sameVoice: 0.66,
  /** The seconds of speech for each of the first groups. */
  groupSeconds: 8,
  /** Log-likelihood per half a unit of squared distance, for one window. Windows overlap, so it is far under the dimension. */
  sharpness: 28,
  /** The log-odds of a change of speaker from one step to the next, within speech and after a pause. */
  change: -3,
  changeInPause: -1,
  /** A speaker with fewer seconds than this is given to the others, unless the recording is short too. */
  fewestSeconds: 3,
  /** The detector's log-odds at which a block is speech, and is two voices at once. */
  speech: 0.5,
  overlap: 0.6,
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
