// Which groups of a recording's segments are one speaker. The scorer is a network like the judge of small collections, but
// it also hears who follows whom. `training/scorer.py` is the twin of this, and fixes the order of the features.
import { type Features, scaledOdds, sums, type Table, togetherOf, total } from '../clustering/judge/features.js';
import { type Judge, judgePairs, loadJudge } from '../clustering/judge/network.js';
import { type Matrix, multiply } from '../numeric/matrix.js';
import type { Arena } from '../runtime/arena.js';
import type { Groups } from './groups.js';

export const loadScorer = (): Promise<Judge> => loadJudge('neural-scorer.safetensors');

/** So many steps weigh as much as one clip does with the judge. */
const UNIT_STEPS = 10;
/** A speaker's similarity to itself is drawn toward that of all speakers as if by so many pairs of windows. */
const [PRIOR_PAIRS, USUAL] = [60, 0.4];
/** The most that the scorer has heard: the steps of a group, of a speaker and of a recording, and speakers. */
const MOST = { group: 400, speaker: 2500, steps: 7000, voices: 30 };

type Some = Omit<Features, 'collection'>;

/** The speakers that some log-odds imply. Each group has its own, of which the others are part by degrees. */
class Belief {
  readonly count: number;
  readonly together: Matrix;
  /** Per group, the steps of its speaker. */
  readonly sizes: number[];
  readonly steps: number;
  /** The pairs of windows from different segments: of a speaker with a group, and of two speakers. */
  readonly pairs: [Table, Table];

  constructor(
    private readonly arena: Arena,
    readonly groups: Groups,
    odds: Table,
  ) {
    const { steps, selfPairs } = groups;
    this.count = steps.length;
    this.together = arena.matrix(this.count, this.count, togetherOf(odds, this.count));
    this.sizes = this.gathered(steps);
    this.steps = total(steps);
    this.pairs = this.pooled(
      this.table((_, i, j) => steps[i] * steps[j]),
      selfPairs,
    );
  }

  table(term: (at: number, i: number, j: number) => number): Table {
    const { count } = this;
    const out = new Float32Array(count * count);
    for (let i = 0, at = 0; i < count; i++) for (let j = 0; j < count; j++, at++) out[at] = term(at, i, j);
    return out;
  }

  diagonal(table: Table): number[] {
    return Array.from({ length: this.count }, (_, i) => table[i * (this.count + 1)]);
  }

  /** Per group, the sum over its speaker. */
  gathered(values: number[]): number[] {
    return sums(this.count, (at, _, j) => this.together.data[at] * values[j]);
  }

  /** A table, with `less` off its diagonal, summed over the speaker of each row, and then over that of each column too. */
  pooled(table: Table, less: number[] = []): [Table, Table] {
    const own = this.arena.matrix(this.count, this.count, table);
    for (const [i, value] of less.entries()) own.data[i * (this.count + 1)] -= value;
    const rows = multiply(this.arena, this.together, own);
    return [rows.data, multiply(this.arena, rows, this.together).data];
  }
}

function cosinesOf(belief: Belief, products: Table): Table {
  const lengths = belief.diagonal(products).map((square) => Math.sqrt(Math.max(square, 0.03)));
  return belief.table((at, i, j) => products[at] / (lengths[i] * lengths[j]));
}

/** The groups' cosines about the recording's mean. */
function centredCosines(belief: Belief, products: Table): Table {
  const { steps } = belief.groups;
  const withMean = sums(belief.count, (at) => products[at] / (belief.steps + 1));
  const square = total(withMean) / (belief.steps + 1);
  return cosinesOf(
    belief,
    belief.table((at, i, j) => products[at] - steps[i] * withMean[j] - steps[j] * (withMean[i] - steps[i] * square)),
  );
}

/** Windows of one segment overlap, so no similarity of speakers counts their pairs. */
function viewFeatures(belief: Belief, products: Table, selves: number[]): Some {
  const { count, together, sizes, pairs, groups } = belief;
  const { steps, selfPairs } = groups;
  const [withGroups, withSpeakers] = belief.pooled(products, selves);
  const [own, ownPairs] = [belief.diagonal(withSpeakers), belief.diagonal(pairs[1])];
  const meanOf = (values: number[]): number => total(values.map((value, i) => (value * steps[i]) / sizes[i] ** 2));
  const usual = (meanOf(own) + USUAL) / (meanOf(ownPairs) + 1);
  const within = own.map((sum, i) => (sum + PRIOR_PAIRS * usual) / (ownPairs[i] + PRIOR_PAIRS));
  const roots = within.map((value) => Math.sqrt(Math.max(value, 0.03)));
  const between = belief.table((at) => (withSpeakers[at] + usual) / (pairs[1][at] + 1));
  // How much less like a speaker a group is than the speaker's own.
  const fit = belief.table((at, i) => 3 * ((withGroups[at] + usual) / (pairs[0][at] + 1) - within[i]));
  const strangers = belief.table((at, _, j) => ((1 - together.data[at]) * steps[j]) / belief.steps);
  const weights = sums(count, (at) => strangers[at]);
  return {
    pairs: [
      belief.table((at, i, j) => (2 * products[at]) / (steps[i] * steps[j]) - 0.5),
      cosinesOf(belief, products),
      centredCosines(belief, products),
      belief.table((at) => 2 * between[at] - 0.5),
      belief.table((at, i, j) => 4 * (within[i] + within[j] - 2 * between[at]) - 1),
      belief.table((at, i, j) => between[at] / (roots[i] * roots[j])),
      belief.table((at, i, j) => Math.max(fit[at], fit[j * count + i])),
      belief.table((at, i, j) => Math.min(fit[at], fit[j * count + i])),
    ],
    clips: [
      selves.map((sum, i) => sum / selfPairs[i]),
      within.map((value) => 3 * value - 1),
      sums(count, (at) => strangers[at] * between[at]).map((sum, i) => (3 * (sum + 0.01)) / (weights[i] + 0.05) - 0.5),
    ],
  };
}

/** How often two speakers follow each other in one way, beside how often they would by chance. */
function joinFeatures(belief: Belief, joins: Table): Some {
  const ofGroups = sums(belief.count, (at) => joins[at]);
  const [all, ofSpeakers, [, met]] = [total(ofGroups), belief.gathered(ofGroups), belief.pooled(joins)];
  const surprise = belief.table((at, i, j) =>
    Math.log((met[at] + 0.5) / ((ofSpeakers[i] * ofSpeakers[j]) / (all + 1) + 0.5)),
  );
  const shares = belief.table((at, i, j) => (4 * met[at]) / Math.sqrt((ofSpeakers[i] + 1) * (ofSpeakers[j] + 1)));
  return {
    pairs: [belief.table((at) => Math.min(joins[at], 2)), surprise, shares],
    clips: [
      belief.diagonal(surprise),
      belief.diagonal(shares),
      ofSpeakers.map((sum, i) => (6 * sum) / belief.sizes[i]),
    ],
  };
}

function featuresOf(arena: Arena, groups: Groups, odds: Table): Features {
  const belief = new Belief(arena, groups, odds);
  const { steps, segments, speech, overlap } = groups;
  const logOf = (value: number, most: number): number => Math.log(Math.min(value, most)) / 2;
  const parts = [
    ...groups.products.map((products, view) => viewFeatures(belief, products, groups.selves[view])),
    ...groups.joins.map((joins) => joinFeatures(belief, joins)),
  ];
  const clips = [
    steps.map((own) => logOf(own, MOST.group) - 1),
    segments.map((own) => 1 / own),
    steps.map(() => Number(groups.isNarrow)),
    belief.sizes.map((size) => logOf(size, MOST.speaker) - 2),
    belief.sizes.map((size) => size / belief.steps),
    ...[speech, overlap].map((counts) => counts.map((own, i) => own / steps[i])),
    ...parts.flatMap((part) => part.clips),
  ];
  return {
    pairs: [belief.together.data, scaledOdds(odds), ...parts.flatMap((part) => part.pairs)],
    clips,
    collection: [
      ...clips.map((values) => total(values.map((value, i) => value * steps[i])) / belief.steps),
      logOf(belief.steps, MOST.steps) - 3,
      logOf(total(steps.map((own, i) => own / belief.sizes[i])), MOST.voices),
    ],
  };
}

/** Groups × groups: the log-odds of being one speaker. It takes two groups or more, and the diagonal means nothing. */
export function scoreGroups(arena: Arena, scorer: Judge, groups: Groups): Float32Array {
  const weights = groups.steps.map((steps) => steps / UNIT_STEPS);
  return judgePairs(arena, scorer, weights, (scratch, odds) => featuresOf(scratch, groups, odds));
}
