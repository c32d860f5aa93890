// Sets of clips that should be one voice each, and the evidence on whether they are. Likeness is the mean cosine over
// pairs of clips, as a share of what is usual within a name, so one scale serves easy and hard recordings.
import { groupBy } from '../files/identity.js';
import type { Matrix } from '../numeric/matrix.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Context } from '../search/context.js';

export interface Voice {
  /** The index of its name. */
  name: number;
  rows: number[];
  /** One row: the mean of its points. */
  mean: Matrix;
  /** The mean cosine between two of its clips, or 0 if it has one. */
  within: number;
  /** How many of its clips each group has. */
  groups: Map<number, number>;
}

/** A context, and the mean cosine that is usual within one of its names. */
export interface Labelled extends Context {
  usual: number;
}

/** Stands in for the usual likeness, with the weight of this many clips, where names have few. */
const ASSUMED = { likeness: 0.45, clips: 3 };
/** Fewer clips of another voice than this, or a smaller share, are stray clips and no second person. */
const LEAST_PART = { clips: 3, share: 0.1 };
const SPLITS = { starts: 6, rounds: 4 };

export function voiceOf({ arena, points, groups }: Context, name: number, rows: number[]): Voice {
  const mean = arena.matrix(1, points.cols);
  for (const i of rows) addToRow(arena, mean, 0, points, i, 1 / rows.length);
  const within = (rows.length * dotOfRows(arena, mean, 0, mean, 0) - 1) / (rows.length - 1);
  const sizes = [...groupBy(rows, (i) => groups[i])].map(([group, own]): [number, number] => [group, own.length]);
  return { name, rows, mean, within: rows.length > 1 ? within : 0, groups: new Map(sizes) };
}

/** The mean of the voices' own likeness and of `assumed`. A large voice counts for more, but not in proportion. */
function likenessWithin(voices: readonly Voice[], assumed: number, weight: number): number {
  let [sum, total] = [assumed * weight, weight];
  for (const { rows, within } of voices) {
    sum += within * Math.sqrt(rows.length - 1);
    total += Math.sqrt(rows.length - 1);
  }
  return Math.max(0.05, sum / total);
}

export const usualLikeness = (voices: readonly Voice[]): number =>
  likenessWithin(voices, ASSUMED.likeness, ASSUMED.clips);

/** Two-means over a name's clips: the best split into parts that could each be a person, the larger first. */
export function splitInTwo(context: Context, { name, rows }: Voice): [Voice, Voice] | undefined {
  const { points } = context;
  const least = Math.max(LEAST_PART.clips, LEAST_PART.share * rows.length);
  if (rows.length < 2 * least) return undefined;
  const random = new Random(0);
  const attempt = (arena: Arena): { parts: number[][]; fit: number } => {
    const sums = arena.matrix(2, points.cols);
    const first = rows[random.below(rows.length)];
    const likeness = (i: number): number => dotOfRows(arena, points, i, points, first);
    const drawn = Array.from({ length: 5 }, () => rows[random.below(rows.length)]);
    let parts = [[first], [drawn.reduce((a, b) => (likeness(b) < likeness(a) ? b : a))]];
    for (let round = 0; ; round++) {
      sums.data.fill(0);
      for (const [part, own] of parts.entries()) for (const i of own) addToRow(arena, sums, part, points, i);
      const lengths = [0, 1].map((part) => Math.sqrt(dotOfRows(arena, sums, part, sums, part)) || 1);
      if (round === SPLITS.rounds) return { parts, fit: lengths[0] + lengths[1] };
      const cosine = (i: number, part: number): number => dotOfRows(arena, points, i, sums, part) / lengths[part];
      parts = [[], []];
      for (const i of rows) parts[Number(cosine(i, 1) > cosine(i, 0))].push(i);
    }
  };
  const [best] = Array.from({ length: SPLITS.starts }, () => context.arena.scope(attempt))
    .filter(({ parts }) => parts.every(({ length }) => length >= least))
    .sort((a, b) => b.fit - a.fit);
  if (!best) return undefined;
  const [larger, smaller] = best.parts.sort((a, b) => b.length - a.length);
  return [voiceOf(context, name, larger), voiceOf(context, name, smaller)];
}

/** The likeness of two voices, on the scale where 1 is usual for one person. */
export function likenessOf({ arena, usual }: Labelled, a: Voice, b: Voice): number {
  return Math.min(1.2, dotOfRows(arena, a.mean, 0, b.mean, 0) / likenessWithin([a, b], usual, 2));
}

/** What `Scoring.samePerson` and `Scoring.sharedName` weigh. `unusual` sets a likeness against the collection's others. */
export function voicePairFeatures(
  context: Labelled,
  a: Voice,
  b: Voice,
  unusual: (likeness: number) => number,
): number[] {
  const likeness = likenessOf(context, a, b);
  let overlap = 0;
  for (const [group, size] of a.groups)
    overlap += Math.min(size / a.rows.length, (b.groups.get(group) ?? 0) / b.rows.length);
  return [1, likeness, unusual(likeness), overlap, 1 / Math.sqrt(Math.min(a.rows.length, b.rows.length))];
}

/** A clip's likeness to a voice, on the scale where 1 is usual for one of its own. `isIn` leaves the clip itself out. */
export function likenessTo({ arena, points, usual }: Labelled, clip: number, voice: Voice, isIn = false): number {
  const [count, cosine] = [voice.rows.length, dotOfRows(arena, points, clip, voice.mean, 0)];
  return (isIn ? (count * cosine - 1) / (count - 1) : cosine) / likenessWithin([voice], usual, 4);
}

/** What `Scoring.wrongName` weighs. `lead` is how unusual it is for another name to fit so much better than the clip's own. */
export function wrongNameFeatures(context: Labelled, clip: number, voice: Voice, lead: number): number[] {
  const others = voice.rows.length - 1;
  const together = ((voice.groups.get(context.groups[clip]) ?? 1) - 1) / others;
  return [1, likenessTo(context, clip, voice, true), lead, Math.sqrt(together), 1 / others];
}
