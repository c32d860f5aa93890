import { type Matrix, multiplyInto, row, selectRows, transposed } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { addScaled, dot, normaliseRows } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';

export type Point = [x: number, y: number];

/** A picture needs no more. */
const ITERATIONS = 5;

/** The chosen rows along their two principal directions, about their mean, by subspace iteration. */
export function principalPlane(arena: Arena, vectors: Matrix, chosen: readonly number[]): Point[] {
  if (chosen.length === 1) return [[0, 0]];
  return arena.scope((scratch) => {
    const rows = selectRows(scratch, vectors, chosen);
    centreRows(scratch, rows);
    const [axes, scores] = [scratch.matrix(2, rows.cols), scratch.matrix(rows.rows, 2)];
    const [first, second] = [row(axes, 0), row(axes, 1)];
    const random = new Random(0);
    for (let i = 0; i < scores.data.length; i++) scores.data[i] = random.between(-1, 1);
    for (let i = 0; i < ITERATIONS; i++) {
      multiplyInto(scratch, axes, transposed(scores), rows);
      normaliseRows(scratch, axes);
      addScaled(scratch, second, first, -dot(scratch, first, second));
      normaliseRows(scratch, axes);
      multiplyInto(scratch, scores, rows, transposed(axes));
    }
    return chosen.map((_, i): Point => [scores.data[2 * i], scores.data[2 * i + 1]]);
  });
}
