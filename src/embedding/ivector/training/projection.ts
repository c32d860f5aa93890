// Two-covariance PLDA, reduced to a linear map after which the cosine is the score. A group can then be a plain sum.

import { type Matrix, multiply, row, transposed } from '../../../numeric/matrix.js';
import { scatter, weightedAxes } from '../../../numeric/scatter.js';
import { addScaled, addToRow, meanRow, scale, subtractFromRows } from '../../../numeric/vector.js';
import type { Arena } from '../../../runtime/arena.js';
import { type Projection, VIEW_NAMES, VIEWS, type ViewName } from '../views.js';

const NUISANCES = ['channel', 'pitch', 'both', 'noise'] as const;
type Nuisance = (typeof NUISANCES)[number];
export type Change = 'excerpt' | Nuisance;

export interface ViewRecipe {
  /** How much of the variation that each change causes is added to a speaker's own. */
  nuisances: Partial<Record<Nuisance, number>>;
  /** How far to level the strongest directions, such as sex, so that they do not drown the others. */
  flattening: number;
}

/** The i-vectors of the same clips, row by row. */
export type Copies = Record<'original' | Change, Matrix>;

interface Covariances {
  total: Matrix;
  within: Matrix;
  /** In the order of `NUISANCES`. */
  nuisances: Matrix[];
}

function covariance(arena: Arena, centred: Matrix, freedom = centred.rows): Matrix {
  const sum = scatter(arena, centred);
  scale(arena, sum.data, 1 / freedom);
  return sum;
}

/** `points` are the centred originals and then their excerpts, and are overwritten. */
function withinSpeakers(arena: Arena, points: Matrix, speakers: Int32Array): Matrix {
  const speakerOf = (i: number): number => speakers[i % speakers.length];
  const counts = new Int32Array(1 + speakers.reduce((most, speaker) => Math.max(most, speaker)));
  const means = arena.matrix(counts.length, points.cols);
  for (let i = 0; i < points.rows; i++) counts[speakerOf(i)]++;
  for (let i = 0; i < points.rows; i++) addToRow(arena, means, speakerOf(i), points, i, 1 / counts[speakerOf(i)]);
  for (let i = 0; i < points.rows; i++) addToRow(arena, points, i, means, speakerOf(i), -1);
  return covariance(arena, points, points.rows - counts.length);
}

/** Rows over all the values, of which only the first `used` are not zero. */
function directionsOf(arena: Arena, covariances: Covariances, used: number, count: number, recipe: ViewRecipe): Matrix {
  const [total, within] = [covariances.total, covariances.within].map((base) => {
    const sum = arena.matrix(used, used);
    for (let i = 0; i < used; i++) {
      addToRow(arena, sum, i, base, i);
      for (const [k, name] of NUISANCES.entries()) {
        addToRow(arena, sum, i, covariances.nuisances[k], i, recipe.nuisances[name] ?? 0);
      }
    }
    return sum;
  });
  const whiten = weightedAxes(arena, within, (value) => 1 / Math.sqrt(value + 1e-4));
  const ratios = multiply(arena, multiply(arena, whiten, total), transposed(whiten));
  // A direction counts by the speaker's share of its variance.
  const weight = (ratio: number): number =>
    Math.sqrt(Math.max(1e-3, 1 - 1 / ratio)) / Math.max(1, ratio) ** recipe.flattening;
  const found = multiply(arena, weightedAxes(arena, ratios, weight, Math.min(count, used)), whiten);
  const directions = arena.matrix(count, covariances.total.cols);
  for (let i = 0; i < found.rows; i++) row(directions, i).set(row(found, i));
  return directions;
}

/** The first `narrowRank` values of an i-vector row are the telephone band's. `speakers` count from 0, with no gaps. */
export function trainProjection(
  arena: Arena,
  copies: Copies,
  speakers: Int32Array,
  narrowRank: number,
  recipes: Record<ViewName, ViewRecipe>,
): Projection {
  const { original, excerpt } = copies;
  const points = arena.matrix(2 * original.rows, original.cols, original.data);
  points.data.set(excerpt.data, original.data.length);
  const mean = meanRow(arena, points);
  subtractFromRows(arena, points, mean);
  const nuisances = NUISANCES.map((name) => {
    const change = arena.matrix(original.rows, original.cols, copies[name].data);
    addScaled(arena, change.data, original.data, -1);
    subtractFromRows(arena, change, meanRow(arena, change));
    return covariance(arena, change);
  });
  const covariances = { total: covariance(arena, points), within: withinSpeakers(arena, points, speakers), nuisances };
  const directions = VIEW_NAMES.map((name) =>
    directionsOf(
      arena,
      covariances,
      name === 'narrow' ? narrowRank : original.cols,
      VIEWS[name].to - VIEWS[name].from,
      recipes[name],
    ),
  );
  return { mean, directions };
}
