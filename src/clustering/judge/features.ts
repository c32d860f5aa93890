// What the judge is told of a collection, given which clips it took for one voice in the round before.
// `training/judge.py` is the twin of this, and fixes the order of the features.
import { sigmoid } from '../../numeric/logistic.js';
import { type Matrix, multiply, transposed } from '../../numeric/matrix.js';
import { addToRow, normaliseRows, subtractFromRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';

export interface Hearing {
  /** Unit rows: the clips' voices, and their timbres. */
  views: Matrix[];
  /** Per clip. */
  seconds: number[];
  narrow: boolean[];
}

/** Clips × clips, row-major. */
export type Table = Float32Array;

export interface Features {
  pairs: Table[];
  /** One value per clip each. */
  clips: number[][];
  collection: number[];
}

/** The groups that some log-odds imply. A clip is in each only by degrees. */
interface Belief {
  together: Table;
  /** Each row of `together` over its sum, which is the clip's `size`. */
  shares: Matrix;
  sizes: number[];
  voices: number;
  /** The chance that two clips' groups give the same clip when each gives one. */
  overlap: Table;
  /** How much each other clip counts as a stranger, so that every voice counts once, and the sum of that. */
  strangers: Table;
  weights: number[];
}

/** The seconds of speech at which a vector is half voice and half chance. */
const HALF_SECONDS = 1.5;
const SUREST = 6;

export const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value);
export const gram = (arena: Arena, x: Matrix): Table => multiply(arena, x, transposed(x)).data;

/** Per clip i, the sum of a term over all clips j. `at` is the pair's place in a table. */
export function sums(count: number, term: (at: number, i: number, j: number) => number): number[] {
  return Array.from({ length: count }, (_, i) => {
    let sum = 0;
    for (let j = 0; j < count; j++) sum += term(i * count + j, i, j);
    return sum;
  });
}

/** From −1 to 1. */
export const scaledOdds = (odds: Table): Table => odds.map((own) => Math.max(-1, Math.min(1, own / SUREST)));

/** The chance that two are one voice. */
export const togetherOf = (odds: Table, count: number): Table =>
  odds.map((own, at) => (at % (count + 1) === 0 ? 1 : sigmoid(own)));

function beliefOf(arena: Arena, odds: Table, count: number): Belief {
  const together = togetherOf(odds, count);
  const sizes = sums(count, (at) => together[at]);
  const shares = arena.matrix(count, count, together);
  for (const [i, size] of sizes.entries()) addToRow(arena, shares, i, shares, i, 1 / size, 0);
  const strangers = together.map((own, at) => (1 - own) / sizes[at % count]);
  const weights = sums(count, (at) => strangers[at]).map((sum) => sum + 0.3);
  const voices = total(sizes.map((size) => 1 / size));
  return { together, shares, sizes, voices, overlap: gram(arena, shares), strangers, weights };
}

function viewFeatures(arena: Arena, x: Matrix, belief: Belief): Omit<Features, 'collection'> {
  const { together, shares, sizes, voices, overlap, strangers, weights } = belief;
  const count = x.rows;
  const [cosines, means, centre] = [gram(arena, x), multiply(arena, shares, x), arena.matrix(1, x.cols)];
  for (const [i, size] of sizes.entries()) addToRow(arena, centre, 0, means, i, 1 / size / (voices + 1));
  const centredCosines = ({ data }: Matrix): Table => {
    const centred = arena.matrix(count, x.cols, data);
    subtractFromRows(arena, centred, centre.data);
    normaliseRows(arena, centred);
    return gram(arena, centred);
  };
  // The mean cosine between the different clips of two groups.
  const across = gram(arena, means).map((own, at) => (own - overlap[at] + 0.02 * cosines[at]) / (1.02 - overlap[at]));
  const foreign = sums(count, (at, i) => (strangers[at] * across[at]) / weights[i]);
  const variances = sums(count, (at, i) => (strangers[at] * (across[at] - foreign[i]) ** 2) / weights[i]);
  const within = sums(count, (at, i, j) => (i === j ? 0.15 : together[at] * cosines[at]) / (sizes[i] - 0.7));
  const nearest = sizes.map((_, i) => Math.max(...cosines.slice(i * count, (i + 1) * count).fill(-1, i, i + 1)));
  const usual = sums(count, (at, i, j) => (i === j ? 0 : cosines[at] / (count - 1)));
  return {
    pairs: [cosines, across, centredCosines(means), centredCosines(x)],
    clips: [within, foreign, variances.map((variance) => Math.sqrt(variance + 0.0005)), nearest, usual],
  };
}

export function featuresOf(arena: Arena, { views, seconds, narrow }: Hearing, odds: Table): Features {
  const count = seconds.length;
  const belief = beliefOf(arena, odds, count);
  const { together, shares, sizes, voices, overlap, weights } = belief;
  const reliability = seconds.map((own) => own / (own + HALF_SECONDS));
  const seen = views.map((x) => viewFeatures(arena, x, belief));
  const clips = [
    sizes.map((size) => Math.log(size) / 4),
    sizes.map((size) => 1 / size),
    reliability,
    sums(count, (at, _, j) => shares.data[at] * reliability[j]),
    narrow.map(Number),
    weights.map((weight) => 1 / (1 + weight)),
    ...seen.flatMap((view) => view.clips),
  ];
  return {
    pairs: [
      scaledOdds(odds),
      together,
      overlap.map((own, at) => own * Math.sqrt(sizes[Math.floor(at / count)] * sizes[at % count])),
      ...seen.flatMap((view) => view.pairs),
    ],
    clips,
    collection: [
      ...clips.map((values) => total(values) / count),
      ...clips.map((values) => total(values.map((value, i) => value / sizes[i])) / voices),
      Math.log(voices) / 4,
      Math.log(count) / 4,
    ],
  };
}
