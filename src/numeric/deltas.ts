import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** How many leading coefficients to take as they are, and how many as slopes. Both are multiples of 4. */
export interface Orders {
  statics: number;
  deltas: number;
}

/** One row for each of `frames`: coefficients from column `first` on, then their change from frame t−1 to t+1. */
export function withDeltas(
  arena: Arena,
  { rows, cols, data }: Matrix,
  first: number,
  frames: Int32Array,
  { statics, deltas }: Orders,
): Matrix {
  const out = arena.blankMatrix(frames.length, statics + deltas);
  const x = pointer(data) + 4 * first;
  arena.kernels.deltas_f32_x4(x, 4 * cols, rows, pointer(frames), frames.length, statics, deltas, pointer(out.data));
  return out;
}
