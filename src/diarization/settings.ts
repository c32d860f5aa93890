// One setting for every recording. `npm run fit:diarization` searches these on spliced conversations and meetings.

export const DIARIZATION = {
  /**
   * Groups are two speakers from a squared distance of `spread` times the variance between all groups, within these
   * bounds. The unit is how far a voice's windows stray from its mean.
   */
  spread: 1.15,
  leastDistance: 0.15,
  mostDistance: 0.48,
  /** Chance adds this much to the distance from a group of one window. */
  chance: 2.2,
  /** Speakers whose voices, without the timbre, have this cosine are one person all the same. */
  sameVoice: 0.73,
  /**
   * In the telephone band, two people are the likeliest. So they are taken if this many times the distance, within its
   * bounds, leaves just two. And the last two need this cosine to be one.
   */
  thirdOnCall: 2.5,
  sameOnCall: 0.8,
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
  limitWeight: 0.8,
  patienceWeight: 0.1,
};

export type DiarizationSettings = typeof DIARIZATION;
