import type { Matrix } from '../../numeric/matrix.js';
import { type PackedRows, packRows, type Quantised, quantise } from '../../numeric/quantised.js';
import type { Arena } from '../../runtime/arena.js';

/** Vectors scaled to length 1, as both sides of a product, which then gives their cosines. A zero vector stays zero. */
export interface UnitRows {
  left: Quantised;
  right: PackedRows;
}

/** Quantised rows all have this length, so only their scales need to change. */
const QUANTISED_LENGTH = 32760;

export function unitRows(arena: Arena, vectors: Matrix): UnitRows {
  const left = quantise(arena, vectors);
  left.scales.fill(1 / QUANTISED_LENGTH);
  return { left, right: packRows(arena, left) };
}
