import { type Matrix, multiply, type Packed, pack } from '../numeric/matrix.js';
import type { Arena } from '../runtime/arena.js';

/** The orthonormal DCT-II from `filters` log energies to `count` coefficients, from number `first` on. */
export function cosineBasis(arena: Arena, filters: number, count: number, first = 1): Packed {
  const basis = arena.matrix(filters, count);
  for (let i = 0; i < filters; i++) {
    for (let j = 0; j < count; j++) {
      const order = first + j;
      const scale = Math.sqrt((order === 0 ? 1 : 2) / filters);
      basis.data[i * count + j] = scale * Math.cos((Math.PI * order * (i + 0.5)) / filters);
    }
  }
  return pack(arena, basis);
}

/** Frames × filters of log energies to frames × coefficients, with a basis from `cosineBasis`. */
export function cepstra(arena: Arena, energies: Matrix, basis: Packed): Matrix {
  return multiply(arena, energies, basis);
}
