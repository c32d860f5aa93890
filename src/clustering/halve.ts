// Among few voices the mean stays in the vectors and the threshold is low, so all the men of one studio can end as one
// group, which makes the voices seem fewer still. The steady view shows it, since one person's sittings are alike there.
import type { Calibration } from '../embedding/embedder.js';
import { kMeans } from '../numeric/kmeans.js';
import type { Matrix } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { type Partition, sumsOf } from './groups.js';
import { membersIn, membersOf, renumber, sizesOf } from './members.js';
import { type Selection, unitRows } from './rows.js';
import { TUNING } from './tuning.js';

/** The cosine that the means of two sides would have, if each had very many clips. */
function likenessOf(arena: Arena, points: Matrix, sides: Int32Array): number {
  const sums = sumsOf(arena, points, sides, 2);
  const [a, b] = Array.from(
    sizesOf(sides),
    (size, side) => ((dotOfRows(arena, sums, side, sums, side) - size) * size) / (size - 1),
  );
  return dotOfRows(arena, sums, 0, sums, 1) / Math.sqrt(a * b);
}

/** Splits groups by 2-means, for as long as the halves are less alike than the model's `sameVoice`. */
export function halveGroups(partition: Partition, selection: Selection, { views, sameVoice }: Calibration = {}): void {
  const steady = views?.steady;
  if (!steady || !sameVoice) return;
  const { engine, labels, names, reliability, random } = partition;
  const { mostGroups, fewestClips, brevity, chance } = TUNING.halving;
  const halvesOf = (arena: Arena, clips: Int32Array): Int32Array[] => {
    const rows = clips.map((clip) => selection.rows[clip]);
    const points = unitRows(arena, selection.vectors, rows, selection.view);
    const sides = kMeans(arena, points, 2, random, { starts: 3, iterations: 10 });
    const halves = [0, 1].map((side) => clips.filter((_, i) => sides[i] === side));
    const fewest = Math.min(halves[0].length, halves[1].length);
    if (fewest < fewestClips || halves.every((half) => half.some((clip) => names[clip] >= 0))) return [];
    const length = clips.reduce((sum, clip) => sum + reliability[clip], 0) / clips.length;
    const likeness = likenessOf(arena, unitRows(arena, selection.vectors, rows, steady), sides);
    return likeness < sameVoice * length ** brevity - chance / fewest ? halves : [];
  };

  let count = renumber(labels);
  const members = membersOf(labels, count);
  const isLarge = ({ length }: Int32Array): boolean => length >= 2 * fewestClips;
  const open = Array.from({ length: count }, (_, group) => membersIn(members, group)).filter(isLarge);
  if (open.length > mostGroups) return;
  for (const clips of open) {
    for (const half of engine.arena.scope((scratch) => halvesOf(scratch, clips))) {
      for (const clip of half) labels[clip] = count;
      count++;
      if (isLarge(half)) open.push(half);
    }
  }
}
