import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** A = UᵀU. `upper` is a triangle as `packTriangle` lays it out; `inverse` is 1 / its diagonal. */
export interface Cholesky {
  upper: Float32Array;
  inverse: Float32Array;
}

/** The values in the triangle of a matrix whose size is a multiple of 8. */
export function triangleLength(size: number): number {
  return (size * (size + 8)) / 2;
}

/** The upper triangle of a symmetric matrix, in panels of 8 columns. Sums of triangles are triangles of sums. */
export function packTriangle(arena: Arena, { rows: size, data }: Matrix): Float32Array {
  const out = arena.f32(triangleLength(size));
  for (let j = 0, at = 0; j < size; j += 8) {
    for (let i = 0; i < j + 8; i++) for (let k = j; k < j + 8; k++) out[at++] = data[i * size + k];
  }
  return out;
}

/** Factors triangle + ridge · I, which must be positive definite, in the triangle's place. */
export function factorise(arena: Arena, triangle: Float32Array, size: number, ridge: number): Cholesky {
  const inverse = arena.f32(size);
  arena.kernels.cholesky_f32_4x8(pointer(triangle), size, ridge, pointer(inverse));
  return { upper: triangle, inverse };
}

/** x = U⁻ᵀ x, which whitens a vector whose covariance is A. */
export function solveForward(arena: Arena, { upper, inverse }: Cholesky, x: Float32Array): void {
  arena.kernels.forward_f32_x8(pointer(upper), inverse.length, pointer(inverse), pointer(x));
}

/** x = U⁻¹ x, which gives white noise the covariance A⁻¹. */
export function solveBackward(arena: Arena, { upper, inverse }: Cholesky, x: Float32Array): void {
  arena.kernels.backward_f32_x8(pointer(upper), inverse.length, pointer(inverse), pointer(x));
}

/** x = A⁻¹ x. */
export function solve(arena: Arena, factor: Cholesky, x: Float32Array): void {
  solveForward(arena, factor, x);
  solveBackward(arena, factor, x);
}
