// How typical each clip is of its speaker, and which speakers sound alike.

import { type Matrix, multiply, pack, row, rowRange, transposed } from '../numeric/matrix.js';
import { addScaled, dot, normaliseRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Alike } from './data.js';

/** Enough that some are left after merges. */
const ALIKE = 4;
/** Every speaker is compared with this many of the largest, and with its rivals. All pairs would take too long. */
const COMPARED = 1024;
const BAND = 256;

/** The mean direction of each speaker's rows, with length 1. */
export function centresOf(arena: Arena, vectors: Matrix, members: readonly number[][]): Matrix {
  const centres = arena.matrix(members.length, vectors.cols);
  for (const [speaker, rows] of members.entries()) {
    const centre = row(centres, speaker);
    for (const at of rows) addScaled(arena, centre, row(vectors, at), inverseLength(arena, row(vectors, at)));
  }
  normaliseRows(arena, centres);
  return centres;
}

export function cosineWith(arena: Arena, centre: Float32Array, vector: Float32Array): number {
  return Math.round(1e3 * dot(arena, centre, vector) * inverseLength(arena, vector)) / 1e3;
}

function inverseLength(arena: Arena, vector: Float32Array): number {
  return 1 / (Math.sqrt(dot(arena, vector, vector)) || 1);
}

/** `centres` has the largest speakers first. A speaker's `rivals` are its clips' runners-up. */
export function mostAlike(arena: Arena, centres: Matrix, rivals: readonly number[][]): Alike[][] {
  const largest = pack(arena, transposed(rowRange(centres, 0, Math.min(COMPARED, centres.rows))));
  const lists: Alike[][] = [];
  const listFor = (own: number, cosines: Float32Array): Alike[] =>
    [...new Set([...highest(cosines, ALIKE + 1), ...rivals[own]])]
      .filter((speaker) => speaker !== own && speaker >= 0)
      .map((speaker) => ({ speaker, similarity: cosineWith(arena, row(centres, own), row(centres, speaker)) }))
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, ALIKE);
  for (let from = 0; from < centres.rows; from += BAND) {
    arena.scope((scratch) => {
      const cosines = multiply(scratch, rowRange(centres, from, Math.min(from + BAND, centres.rows)), largest);
      for (let i = 0; i < cosines.rows; i++) lists.push(listFor(from + i, row(cosines, i)));
    });
  }
  return lists;
}

/** The indices of the highest values, highest first. */
export function highest(values: Float32Array, count: number): number[] {
  const best: number[] = [];
  for (let i = 0; i < values.length; i++) {
    let at = best.length;
    while (at > 0 && values[i] > values[best[at - 1]]) at--;
    if (at === count) continue;
    best.splice(at, 0, i);
    if (best.length > count) best.pop();
  }
  return best;
}
