import fc from 'fast-check';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { symmetricEigen } from '../../src/numeric/eigen.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, size, toRows } from '../support/arrays.js';

const arena = Arena.create();
const noise = (random, rows, cols) => Matrix.random(rows, cols, { random: () => random.normal() });
const tabulate = (n, entry) =>
  new Matrix(Array.from({ length: n }, (_, i) => Array.from({ length: n }, (_, j) => entry(i, j))));

function expectDecomposes(a, count = a.rows) {
  const { values, vectors } = symmetricEigen(arena, { rows: a.rows, data: Float64Array.from(a.to1DArray()) }, count);
  const expected = new EigenvalueDecomposition(a, { assumeSymmetric: true }).realEigenvalues.sort((x, y) => y - x);
  const norm = Math.max(...expected.map(Math.abs));
  expectClose(values, expected, 1e-12 * norm);
  const v = new Matrix(toRows(vectors));
  expectClose(v.mmul(v.transpose()).to1DArray(), Matrix.eye(count).to1DArray(), 1e-6);
  expectClose(v.mmul(a).to1DArray(), Matrix.diag(expected.slice(0, count)).mmul(v).to1DArray(), 1e-6 * norm);
}

test('it matches ml-matrix at any size and scale', () => {
  forAll([size(1, 40), fc.constantFrom(1e-20, 1, 1e20)], (random, n, unit) => {
    const x = noise(random, n, n);
    expectDecomposes(Matrix.add(x, x.transpose()).mul(unit), 1 + random.below(n));
  });
});

test('rank-deficient matrices get a full orthogonal basis', () => {
  forAll([size(2, 70), size(1, 5)], (random, n, rank) => {
    const x = noise(random, n, rank);
    expectDecomposes(x.mmul(x.transpose()));
  });
});

test('repeated and ever smaller eigenvalues are told apart', () => {
  forAll([size(2, 60), fc.boolean()], (random, n, graded) => {
    const x = noise(random, n, n);
    const basis = new EigenvalueDecomposition(Matrix.add(x, x.transpose())).eigenvectorMatrix;
    const spectrum = Array.from({ length: n }, (_, i) => (graded ? 0.5 ** i : random.below(3)));
    const a = basis.mmul(Matrix.diag(spectrum)).mmul(basis.transpose());
    expectDecomposes(Matrix.add(a, a.transpose()));
  });
});

test.each([
  ['zeros', () => 0],
  ['ones', () => 1],
  ['the identity', (i, j) => Number(i === j)],
  ['equal blocks', (i, j) => Number(i % 3 === j % 3)],
  ['a path', (i, j) => Number(Math.abs(i - j) === 1)],
  ['Hilbert', (i, j) => 1 / (i + j + 1)],
  [
    'glued Wilkinson',
    (i, j) => (i === j ? Math.abs((i % 21) - 10) : Math.abs(i - j) > 1 ? 0 : Math.max(i, j) % 21 ? 1 : 1e-13),
  ],
])('it decomposes %s', (_, entry) => expectDecomposes(tabulate(105, entry)));

test('NaN is refused', () => {
  expect(() => symmetricEigen(arena, { rows: 1, data: Float32Array.of(Number.NaN) })).toThrow(/NaN/);
});
