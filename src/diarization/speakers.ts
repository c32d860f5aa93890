// The speakers of one recording. Windows that do not overlap are merged by the clustering's threshold, the hidden Markov
// model deals out all the steps again, and the two take turns.
import { Block } from '../clustering/block.js';
import { wardCost } from '../clustering/count.js';
import { groupsOf, sumsOf } from '../clustering/groups.js';
import { identity, renumber, rootOf, sizesOf } from '../clustering/members.js';
import type { Matrix } from '../numeric/matrix.js';
import { gatherRows } from '../numeric/rows.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { type Alignment, align } from './hmm.js';
import type { DiarizationSettings } from './settings.js';
import { followsPause, STEP_SECONDS, type Steps, WINDOW_STEPS } from './steps.js';

/** How many speakers a recording may have. */
export type Bounds = readonly [least: number, most: number];

/** The most groups whose pairs are held at once. */
const BLOCK = 512;
const ROUNDS = 3;
/** With a count to meet, so many groups per speaker are left for Ward's criterion. */
const SPARE = 4;

class Recording {
  private readonly changes: Float64Array;
  /** The steps whose windows stand for all: those of a run of speech lie side by side. */
  private readonly picks: Int32Array;
  private readonly points: Matrix;

  constructor(
    private readonly arena: Arena,
    steps: Steps,
    private readonly embeddings: Matrix,
    private readonly settings: DiarizationSettings,
  ) {
    const odds = (step: number): number => (followsPause(steps, step) ? settings.changeInPause : settings.change);
    this.changes = steps.starts.map((_, step) => 1 / (1 + Math.exp(-odds(step))));
    const edges = [...identity(embeddings.rows).filter((step) => followsPause(steps, step)), embeddings.rows];
    this.picks = Int32Array.from(
      edges.slice(1).flatMap((end, run) => {
        const [length, count] = [end - edges[run], Math.max(1, Math.round((end - edges[run]) / WINDOW_STEPS))];
        return Array.from({ length: count }, (_, i) => edges[run] + Math.floor(((i + 0.5) * length) / count));
      }),
    );
    this.points = arena.matrix(this.picks.length, embeddings.cols);
    gatherRows(arena, this.points, embeddings, this.picks);
  }

  /** Every pick alone. */
  start(): Int32Array {
    return identity(this.picks.length);
  }

  /** Merges the picks' groups in place, best first, until none scores `least` or only `fewest` are left. */
  merge(labels: Int32Array, least: number, fewest = 1): void {
    const { arena, points, settings } = this;
    const { rows } = points;
    const [reliability, names, pinned] = [new Float32Array(rows), new Int32Array(rows).fill(-1), new Int32Array(rows)];
    for (let again = true; again; ) {
      again = arena.scope((scratch) => {
        const groups = groupsOf(scratch, { points, labels, reliability, names, pinned }, settings);
        const parents = identity(groups.sizes.length);
        let count = parents.length;
        for (const { from, to } of blocks(count, BLOCK)) {
          scratch.scope((inner) => {
            const block = new Block(inner, groups, identity(to).subarray(from), settings);
            for (const [i, j] of block.merges(least)) {
              if (count <= fewest) break;
              parents[from + j] = from + i;
              count--;
            }
          });
        }
        labels.set(labels.map((label) => rootOf(parents, label)));
        return parents.length > BLOCK && count < parents.length;
      });
    }
    renumber(labels);
  }

  /** By Ward's criterion, so that stray windows find a home before two speakers merge. */
  mergeDownTo(labels: Int32Array, count: number): void {
    const { arena } = this;
    const sizes = sizesOf(labels);
    const sums = sumsOf(arena, this.points, labels, sizes.length);
    const product = (a: number, b: number): number => dotOfRows(arena, sums, a, sums, b);
    const [parents, left] = [identity(sizes.length), new Set(sizes.keys())];
    while (left.size > count) {
      const squares = Float64Array.from(sizes, (_, a) => product(a, a));
      let best = { cost: Infinity, a: 0, b: 0 };
      for (const a of left) {
        for (const b of left) {
          const cost = b < a ? wardCost(sizes[a], squares[a], sizes[b], squares[b], product(a, b)) : Infinity;
          if (cost < best.cost) best = { cost, a, b };
        }
      }
      addToRow(arena, sums, best.a, sums, best.b);
      sizes[best.a] += sizes[best.b];
      parents[best.b] = best.a;
      left.delete(best.b);
    }
    labels.set(labels.map((label) => rootOf(parents, label)));
    renumber(labels);
  }

  /** Deals all steps to the groups of the picks that have `fewest` steps or more. The picks follow their steps. */
  align(labels: Int32Array, fewest: number, passes = 1): Alignment {
    const { arena, embeddings, changes, settings } = this;
    let alignment: Alignment = { labels, posteriors: new Float32Array(0) };
    for (let pass = 0; pass < passes; pass++) {
      const [source, members] = [pass === 0 ? this.points : embeddings, alignment.labels];
      const sizes = sizesOf(members);
      const largest = sizes.reduce((most, size) => Math.max(most, size));
      const least = Math.max(1, Math.min(largest / 2, (fewest * source.rows) / embeddings.rows));
      const kept = identity(sizes.length).filter((group) => sizes[group] >= least);
      alignment = arena.scope((scratch) => {
        const sums = sumsOf(scratch, source, members, sizes.length);
        const means = scratch.matrix(kept.length, sums.cols);
        for (const [s, group] of kept.entries()) addToRow(scratch, means, s, sums, group, 1 / sizes[group]);
        const shares = Float64Array.from(kept, (group) => sizes[group] / source.rows);
        return align(scratch, embeddings, { means, shares, sharpness: settings.sharpness, changes });
      });
    }
    labels.set(this.picks.map((step) => alignment.labels[step]));
    renumber(labels);
    return alignment;
  }

  /** Gives each step the group of the nearest pick. */
  spread(labels: Int32Array): Alignment {
    const { picks } = this;
    let pick = 0;
    const nearest = (step: number): number => {
      while (2 * step > picks[pick] + picks[pick + 1]) pick++;
      return labels[pick];
    };
    const { rows } = this.embeddings;
    return { labels: identity(rows).map(nearest), posteriors: new Float32Array(rows).fill(0.5) };
  }
}

/** Per step, its speaker, numbered from 0. A recording with too little speech for `least` speakers gets fewer. */
export function findLocalSpeakers(
  arena: Arena,
  steps: Steps,
  embeddings: Matrix,
  [least, most]: Bounds,
  settings: DiarizationSettings,
): Alignment {
  const recording = new Recording(arena, steps, embeddings, settings);
  const fewest = settings.fewestSeconds / STEP_SECONDS;
  let count = least;
  if (least < most) {
    const labels = recording.start();
    for (let round = 0; round < ROUNDS; round++) {
      recording.merge(labels, round === 0 ? settings.cautious : 1);
      if (round < ROUNDS - 1) recording.align(labels, round * fewest);
    }
    const alignment = recording.align(labels, fewest, 2);
    const found = renumber(alignment.labels);
    if (found >= least && found <= most) return alignment;
    count = found < least ? least : most;
  }
  const labels = recording.start();
  recording.merge(labels, settings.cautious, SPARE * count);
  recording.mergeDownTo(labels, count);
  const spread = recording.spread(labels);
  const alignment = recording.align(labels, 0, ROUNDS);
  // The model may leave a speaker with no step, which the count forbids.
  return renumber(alignment.labels) >= renumber(spread.labels) ? alignment : spread;
}
