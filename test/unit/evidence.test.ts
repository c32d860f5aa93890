import { determinant, inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { beatsChance, evidenceOf, reliabilityOf } from '../../src/clustering/evidence.js';
import { Random } from '../../src/random.js';
import { sum } from '../support/vectors.js';

const DIMENSIONS = 12;

/** The log-density of one voice's rows from their joint covariance, less that of unrelated rows. */
function likelihoodRatio(rows, between) {
  const points = new Matrix(rows).mul(Math.sqrt(DIMENSIONS));
  const covariance = Matrix.ones(rows.length, rows.length)
    .mul(between)
    .add(Matrix.eye(rows.length).mul(1 - between));
  const distance = points.transpose().mmul(inverse(covariance)).mmul(points).trace();
  return (points.norm() ** 2 - distance - DIMENSIONS * Math.log(determinant(covariance))) / 2;
}

test.each([
  [1, 1],
  [2, 0.3],
  [7, 1],
  [15, 0.6],
])('the evidence of %i clips is their joint Gaussian density times the chance of such a group', (size, reliability) => {
  const random = new Random(size);
  const rows = Array.from({ length: size }, () => {
    const row = Array.from({ length: DIMENSIONS }, () => 0.5 + random.normal());
    return row.map((value) => value / Math.hypot(...row));
  });
  const square = sum(new Matrix(rows).sum('column').map((value) => value ** 2));
  const orderings = sum(Array.from({ length: size - 1 }, (_, i) => Math.log(i + 1)));
  const ratio = likelihoodRatio(rows, 0.4 * reliability);
  const evidence = evidenceOf({ dimensions: DIMENSIONS, between: 0.4, newVoice: 2 }, { size, square, reliability });
  expect(evidence + (DIMENSIONS * size) / 2).toBeCloseTo(ratio + orderings + 2, 2);
});

test('a similarity that is chance among many small groups is real in two large ones', () => {
  expect(beatsChance(new Int32Array(100).fill(5), 0.25, 144)).toBe(false);
  expect(beatsChance(new Int32Array(2).fill(250), 0.25, 144)).toBe(true);
  expect(beatsChance(new Int32Array(100).fill(5), 0.6, 144)).toBe(true);
});

test('reliability grows with speech, up to 1', () => {
  const values = [0.1, 0.5, 2, 6].map(reliabilityOf);
  expect(values[0]).toBeGreaterThan(0);
  for (let i = 1; i < values.length; i++) expect(values[i]).toBeGreaterThan(values[i - 1]);
  expect([6, 600, Infinity].map(reliabilityOf)).toEqual([1, 1, 1]);
});
