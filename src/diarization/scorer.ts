// Whether two groups of a recording's windows are one speaker: a small network on how alike they are, beside how alike
// each is to itself from turn to turn and to the other groups. `npm run train:scorer` makes it.
import { sumsOf } from '../clustering/groups.js';
import { sizesOf } from '../clustering/members.js';
import { loadBundled } from '../embedding/models.js';
import { linear, rectified, type Weights } from '../numeric/linear.js';
import { type Matrix, multiply, transposed } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';

export const SCORER_FILE = 'neural-scorer.safetensors';

/** What the scorer knows of a recording, or of a part of one. */
export interface Heard {
  /** Unit rows: the windows' voices, and their timbres. */
  views: Matrix[];
  /** Seconds. */
  starts: Float64Array;
  /** The squared distance of neighbouring windows. */
  wander: number;
  isNarrow: boolean;
}

/** The pairs of groups that may be one, each with the smaller first, and a row of features for each. */
export interface Candidates {
  pairs: [number, number][];
  features: Matrix;
  /** Of each pair's voices: their cosine, and their squared distance with the timbres, in units of `wander`. */
  gaps: { cosine: number; distance: number }[];
}

/** The log-odds that each pair is one speaker. */
export type Scorer = (arena: Arena, candidates: Candidates, labels: Int32Array) => Float32Array;

/** A run of one group's steps ends at a longer pause, and at this length. */
const RUN = { pauseSeconds: 1, steps: 16 };
/** A group's similarity to itself is drawn toward that of all groups as if by so many pairs, and that toward the usual. */
const PRIOR = { pairs: 60, usual: 0.4, usualPairs: 10 };
/** Each group is tried with so many others. */
const NEAREST = 4;
/** The scorer has heard no more steps at once. */
const MOST_STEPS = 1400;

function runsOf(starts: Float64Array, labels: Int32Array): { runs: Int32Array; owners: Int32Array } {
  const owners: number[] = [];
  let first = 0;
  const runs = labels.map((label, step) => {
    const isPause = starts[step] - starts[step - 1] > RUN.pauseSeconds;
    if (label !== labels[step - 1] || isPause || step - first === RUN.steps) {
      owners.push(label);
      first = step;
    }
    return owners.length - 1;
  });
  return { runs, owners: Int32Array.from(owners) };
}

/** The groups in one view. Windows of one run overlap, so no similarity counts their pairs. */
class Likeness {
  private readonly products: Float32Array;
  private readonly within: number[];
  /** The mean similarity within groups and between them, and their mean squared distance. */
  private readonly usual: number[];

  constructor(
    arena: Arena,
    windows: Matrix,
    { runs, owners }: ReturnType<typeof runsOf>,
    private readonly sizes: Int32Array,
  ) {
    const ofRuns = sumsOf(arena, windows, runs, owners.length);
    const sums = sumsOf(arena, ofRuns, owners, sizes.length);
    this.products = multiply(arena, sums, transposed(sums)).data;
    const totals = Array.from(sizes, (_, group) => this.products[group * (sizes.length + 1)]);
    const pairs = Array.from(sizes, (size) => size * size);
    for (const [run, length] of sizesOf(runs).entries()) {
      totals[owners[run]] -= dotOfRows(arena, ofRuns, run, ofRuns, run);
      pairs[owners[run]] -= length * length;
    }
    const pooled =
      totals.reduce((a, b) => a + b, PRIOR.usual * PRIOR.usualPairs) / pairs.reduce((a, b) => a + b, PRIOR.usualPairs);
    this.within = totals.map((total, group) => (total + PRIOR.pairs * pooled) / (pairs[group] + PRIOR.pairs));
    let [weight, between, distance] = [0, 0, 0];
    for (let a = 1; a < sizes.length; a++) {
      for (let b = 0; b < a; b++) {
        const own = sizes[a] * sizes[b];
        weight += own;
        between += own * this.between(a, b);
        distance += own * this.distance(a, b);
      }
    }
    this.usual = [pooled, between / weight, distance / weight];
  }

  distance(a: number, b: number): number {
    return this.within[a] + this.within[b] - 2 * this.between(a, b);
  }

  cosine(a: number, b: number): number {
    return this.between(a, b) / Math.sqrt(Math.max(0.02, this.within[a]) * Math.max(0.02, this.within[b]));
  }

  features(a: number, b: number): number[] {
    return [this.between(a, b), this.distance(a, b), this.cosine(a, b), this.within[a], this.within[b], ...this.usual];
  }

  private between(a: number, b: number): number {
    return this.products[a * this.sizes.length + b] / (this.sizes[a] * this.sizes[b]);
  }
}

/** `labels` have no gaps, and two groups or more. */
export function candidatesOf(arena: Arena, { views, starts, wander, isNarrow }: Heard, labels: Int32Array): Candidates {
  const [sizes, runs] = [sizesOf(labels), runsOf(starts, labels)];
  const [voice, timbre] = views.map((view) => new Likeness(arena, view, runs, sizes));
  const distanceOf = (a: number, b: number): number => (2 * voice.distance(a, b) + timbre.distance(a, b)) / 3;
  const distances = new Float64Array(sizes.length);
  const found = new Map<number, [number, number]>();
  for (let own = 0; own < sizes.length; own++) {
    for (let other = 0; other < sizes.length; other++)
      distances[other] = other === own ? Infinity : distanceOf(own, other);
    for (let rank = 0; rank < Math.min(NEAREST, sizes.length - 1); rank++) {
      let other = 0;
      for (let k = 1; k < sizes.length; k++) if (distances[k] < distances[other]) other = k;
      distances[other] = Infinity;
      const [a, b] = (sizes[own] - sizes[other] || own - other) < 0 ? [own, other] : [other, own];
      found.set(a * sizes.length + b, [a, b]);
    }
  }
  const logOf = (steps: number): number => Math.log(Math.min(steps, MOST_STEPS));
  const whole = [logOf(labels.length), wander, Number(isNarrow), isNarrow ? 1 / (sizes.length - 1) : 0];
  const pairs = [...found.values()];
  const values = pairs.flatMap(([a, b]) => [
    logOf(sizes[a]),
    logOf(sizes[b]),
    ...whole,
    ...voice.features(a, b),
    ...timbre.features(a, b),
  ]);
  const gaps = pairs.map(([a, b]) => ({ cosine: voice.cosine(a, b), distance: distanceOf(a, b) / wander }));
  return { pairs, gaps, features: arena.matrix(pairs.length, values.length / pairs.length, values) };
}

export function scorerOf(weights: Weights): Scorer {
  return (arena, { features }) =>
    linear(arena, rectified(linear(arena, features, weights, 'hidden')), weights, 'odds').data;
}

export const loadScorer = async (): Promise<Scorer> => scorerOf(await loadBundled(SCORER_FILE, 'scorer'));
