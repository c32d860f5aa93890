// Copies of one recording, exact or saved again, are one piece of evidence. Left in, they would pass for a speaker whose
// clips are all alike, and raise the threshold for everyone.
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Engine } from '../runtime/engine.js';
import { MANY_ROWS, sumsOf } from './groups.js';
import { identity, rootOf } from './members.js';
import { findNeighbours } from './neighbours.js';
import { fillUnitRows, paddedWidth } from './rows.js';

/** Copies are this much nearer to each other than the collection's clips are on average, in squared distance. */
const NEAR = 0.04;
const NEIGHBOURS = 3;
/** A copy is nearly always in the nearest cell of the index. */
const BUDGET = 2048;
const SAMPLE = 2048;
/** A large collection is first asked for the copies of so many rows. */
const TRIAL = 512;
/** Another search, or in a large collection any, is worth its while if more than this share of the rows are copies. */
const SETTLED = 0.01;

/** Whether two rows are equal in every value. */
function isEqual({ cols, data }: Matrix, a: number, b: number): boolean {
  for (let i = 0; i < cols; i++) if (data[a * cols + i] !== data[b * cols + i]) return false;
  return true;
}

/**
 * For each row, the row that stands for it and its copies: a named one, or else the first in `order`, which has equal
 * rows side by side. Rows with different names are never copies. Unless `thorough`, a large collection in which near
 * copies are too rare to matter is not searched for them.
 */
export async function findCopies(
  engine: Engine,
  vectors: Matrix,
  order: Int32Array,
  names: Int32Array,
  thorough = true,
): Promise<Int32Array> {
  // These count places in `order`.
  const parents = identity(order.length);
  const join = (one: number, other: number): void => {
    const [a, b] = [rootOf(parents, one), rootOf(parents, other)];
    const [first, second] = a < b ? [a, b] : [b, a];
    const [kept, name] = [names[order[first]], names[order[second]]];
    if (kept < 0 && name >= 0) parents[first] = second;
    else if (name < 0 || name === kept) parents[second] = first;
  };
  const roots = (): Int32Array => parents.filter((parent, place) => parent === place);
  for (let place = 1; place < order.length; place++) {
    if (isEqual(vectors, order[place - 1], order[place])) join(place - 1, place);
  }
  for (let places = roots(), before = Infinity; places.length < (1 - SETTLED) * before; places = roots()) {
    before = places.length;
    await engine.arena.scopeAsync(async (scratch) => {
      const rows = places.map((place) => order[place]);
      const view = { from: 0, to: vectors.cols };
      const points = scratch.blankMatrix(rows.length, paddedWidth(view));
      await fillUnitRows(engine, points, { vectors, rows, view });
      const sample = rowRange(points, 0, Math.min(points.rows, SAMPLE));
      const sum = sumsOf(scratch, sample, new Int32Array(sample.rows), 1);
      const least = 1 - NEAR * (1 - dotOfRows(scratch, sum, 0, sum, 0) / sample.rows ** 2);
      const search = { count: NEIGHBOURS, least, budget: BUDGET, random: new Random(0) };
      if (!thorough && points.rows > MANY_ROWS) {
        const trial = await findNeighbours(engine, scratch, points, rowRange(points, 0, TRIAL), search);
        const copied = new Set(trial.ids.filter((id, at) => id >= 0 && id !== Math.floor(at / NEIGHBOURS)));
        if (copied.size <= SETTLED * TRIAL) return;
      }
      const { ids } = await findNeighbours(engine, scratch, points, points, search);
      for (let at = 0; at < ids.length; at++)
        if (ids[at] >= 0) join(places[Math.floor(at / NEIGHBOURS)], places[ids[at]]);
    });
  }
  const originals = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) originals[order[place]] = order[rootOf(parents, place)];
  return originals;
}
