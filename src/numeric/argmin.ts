import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** The first column that holds the smallest value of row `index`. */
export function argminOfRow(arena: Arena, { cols, data }: Matrix, index: number): number {
  return arena.kernels.argmin_f32(pointer(data) + 4 * index * cols, cols);
}
