import { Matrix as Dense, EigenvalueDecomposition } from 'ml-matrix';
import { symmetricEigen } from '#dist/numeric/eigen.js';
import { type Matrix, multiply, multiplyInto, transposed } from '#dist/numeric/matrix.js';
import { dotRowsInto, packRows } from '#dist/numeric/quantised.js';
import { addScaled, dot } from '#dist/numeric/vector.js';
import { type Case, noise } from './case.js';
import { pythonPeer, timeOnce } from './measure.js';

const SIZE = 512;
const LENGTH = 4096;
const EIGEN_SIZE = 1000;

export function plainDot(x: Float32Array, from: number, y: Float32Array, at: number, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += x[from + i] * y[at + i];
  return sum;
}

/** out = a · bᵀ. */
export function plainProduct(out: Float32Array, a: Matrix, b: Matrix): void {
  for (let i = 0; i < a.rows; i++) {
    for (let j = 0; j < b.rows; j++) out[i * b.rows + j] = plainDot(a.data, i * a.cols, b.data, j * a.cols, a.cols);
  }
}

export const PRODUCTS: Case[] = [
  {
    name: 'product-f32',
    operations: 2 * SIZE ** 3,
    prepare(arena) {
      const [a, b, out] = [0, 1, 2].map((seed) => noise(arena, SIZE, SIZE, seed));
      return {
        kernel: () => multiplyInto(arena, out, a, b),
        plain: () => plainProduct(out.data, a, b),
        peer: pythonPeer('OpenBLAS', SIZE, SIZE, SIZE),
      };
    },
  },
  {
    name: 'product-i16',
    operations: 2 * SIZE ** 3,
    prepare(arena) {
      const [a, b, out] = [0, 1, 2].map((seed) => noise(arena, SIZE, SIZE, seed));
      return {
        kernel: () => arena.scope((scratch) => dotRowsInto(scratch, out, a, packRows(scratch, b))),
        plain: () => plainProduct(out.data, a, b),
      };
    },
  },
];

export const ALGEBRA: Case[] = [
  {
    name: 'dot',
    operations: 2 * LENGTH,
    prepare(arena) {
      const [x, y] = [0, 1].map((seed) => noise(arena, 1, LENGTH, seed).data);
      const out = new Float64Array(1);
      return { kernel: () => out.fill(dot(arena, x, y)), plain: () => out.fill(plainDot(x, 0, y, 0, LENGTH)) };
    },
  },
  {
    name: 'add-scaled',
    operations: 3 * LENGTH,
    prepare(arena) {
      const [x, y] = [0, 1].map((seed) => noise(arena, 1, LENGTH, seed).data);
      const plain = (): void => {
        for (let i = 0; i < LENGTH; i++) y[i] = 2 * x[i] + 0.5 * y[i];
      };
      return { kernel: () => addScaled(arena, y, x, 2, 0.5), plain };
    },
  },
  {
    name: 'eigen',
    operations: (10 / 3) * EIGEN_SIZE ** 3,
    prepare(arena) {
      const x = noise(arena, EIGEN_SIZE, EIGEN_SIZE);
      const gram = multiply(arena, x, transposed(x));
      const dense = Dense.from1DArray(EIGEN_SIZE, EIGEN_SIZE, gram.data);
      return {
        kernel: () => arena.scope((scratch) => symmetricEigen(scratch, gram)),
        peer: {
          name: 'ml-matrix',
          measure: () => timeOnce(() => new EigenvalueDecomposition(dense, { assumeSymmetric: true })),
        },
      };
    },
  },
];
