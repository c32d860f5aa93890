// One setting for every collection. `npm run fit` moves these values; what differs by model is in its card.
import type { ClusteringCalibration } from '../embedding/embedder.js';

/** The three parts of a threshold, and how two of them grow with the logarithm of the number of voices. */
export interface ThresholdTerms {
  constant: number;
  share: number;
  chance: number;
  shareSlope: number;
  chanceSlope: number;
  /** How the share grows where clips of one voice are more alike than usual, as long clips are. */
  clarity: number;
}

/** For a model that has no card. */
export const UNCALIBRATED: ClusteringCalibration = {
  share: 1,
  chance: 1.1,
  steady: 0.939,
  brevity: 0.1,
  unshared: 0.52,
  leastOfOne: 0.35,
};

export const TUNING = {
  /** Before anything is known of the collection. */
  first: { constant: 0.01, share: 0.295, chance: 0.195, shareSlope: 0, chanceSlope: 0, clarity: 0 },
  fitted: { constant: 0.015, share: 0.274, chance: 0.167, shareSlope: 0.023, chanceSlope: 0.015, clarity: 0.1 },
  steady: { constant: 0.01, share: 0.455, chance: 0.01, shareSlope: 0.014, chanceSlope: 0.014, clarity: 0.6 },
  /** Past the usual number of voices, the slopes apply to this much of the logarithm's square. */
  manyVoices: 0.25,
  /** The threshold rises by this much times the root of the share of clips that are alone. */
  novelty: 0.071,
  /** Where rare voices are common, this much of the steady threshold's share becomes chance, which keeps them apart. */
  rarity: 0.24,
  /** Whole groups that are more alike than this in the steady view share a channel there too. */
  steadyUnshared: 0.7,
  /** Short clips mislead the steady view most: a model's `brevity` applies there to this power. */
  steadyBrevity: 3.5,
  /** The threshold for joining sessions is this much higher where all clips are in the telephone band. */
  narrowSteady: 0.33,
  /** Joining sessions may lower the logarithm of the number of groups, plus the second figure, by the first. */
  usualFall: 0.1,
  fewGroups: 6,
  /** The score that the first, cautious merges need. */
  cautious: 1.16,
  /** A clip leaves its group under this score, plus `strayRarity` times the share of groups that are small. */
  stray: 0.603,
  strayRarity: 0.35,
  /** Added to a clip's score with a group, times the logarithm of the group's size. */
  sizeBonus: 0.055,
  /** More of that, times 1 − the clips' mean reliability. */
  briefBonus: 0.08,
  /** The similarity of two clips of one voice, until the collection shows its own. */
  typical: 0.52,
  /** A group's own similarity is drawn toward the typical one as if by this many pairs. */
  typicalPairs: 4.6,
  /** The share of the mean that is removed at first, and the numbers of voices at which half of it is later. */
  firstCentring: 0.77,
  halfCentred: 9,
  steadyHalfCentred: 14,
  /** The share of the mean's squared length that a channel's offset leaves. */
  leastKept: 0.05,
  /** Shared words make the surest groups tight too, and can pass for an offset of this size. */
  offsetError: 0.15,
  /** The least variance between voices, against their mean's squared length. */
  distinct: 0.723,
  /** From this squared length on, that least variance is the whole of it: few channels make strangers so alike. */
  oneVoice: 0.231,
  /** Groups whose variance is under this share of that squared length, less a channel's, count as fewer voices. */
  sittings: 0.85,
  /** That holds from this share of a model's `leastOfOne` on, however short the clips are. */
  leastOfSittings: 0.9,
  /** What a column is worth in independent values, when groups are tested against chance, and the most that count. */
  perColumn: 0.33,
  mostColumns: 144,
  /** From this squared length on, the mean of the voices may be one voice and not a channel. */
  coherent: 0.5,
  /** A group of this many clips and times the median is sorted by itself, and parted if it shows so many voices. */
  large: 30,
  outsize: 5,
  crowd: 7,
  /** If all its parts are small, their variance must be this much of their mean's squared length. */
  parted: 0.9,
  /** The weight of the collection's own within-voice covariance against an identity matrix. */
  whitening: 120,
  /** The same for its covariance between voices, and the number of voices at which half of that applies. */
  crowdWhitening: 450,
  halfCrowd: 70,
  /** That weight goes with the clips' reliability to this power, or with their groups' similarity over `tight`. */
  tight: 0.62,
  crowdPower: 10.4,
  halving: {
    /** It is tried on up to this many groups, and each half needs this many clips. */
    mostGroups: 10,
    fewestClips: 8,
    /** A model's `sameVoice` goes with the clips' reliability to this power, less this much over the smaller half's size. */
    brevity: 0.25,
    chance: 1.2,
  },
  judge: {
    /** It is asked up to this many clips. */
    mostClips: 80,
    /** The log-odds that two clips gain because the thresholds joined them. */
    joined: 0.7,
    /** Two parts of a group stay together from this mean probability on. */
    least: 0.45,
  },
  pooling: {
    /** The seconds of speech at which two clips of one voice are half as alike as long ones. */
    halfSeconds: 0.7,
    /** The voice's share of a long clip's variance, where clips of one voice are no more alike than usual. */
    between: 0.335,
    /** A `SpeakerPrior` at the usual number of voices, and its growth with their logarithm. */
    dimensions: 34,
    dimensionsSlope: 0.3,
    newVoice: 0,
    newVoiceSlope: 1.2,
    cohesion: 0.68,
    cohesionSlope: 0.05,
    /** Clips of one voice are expected to be no more alike than this, times their reliability to this power. */
    fullLikeness: 0.8,
    likenessPower: 1.4,
  },
};
