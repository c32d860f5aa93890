// Logistic regression by Newton's method.

import { Matrix, solve } from 'ml-matrix';
import { sigmoid } from '#dist/numeric/logistic.js';
import { logOddsOf } from '#dist/search/scoring.js';

export interface Example {
  features: number[];
  truth: boolean;
}

const ROUNDS = 9;
/** Keeps the weights finite where the classes can be parted without error. */
const RIDGE = 0.02;

/** Every list of examples counts the same, however long it is. */
export function fitLogistic(lists: readonly Example[][], start?: number[]): number[] {
  const used = lists.filter(({ length }) => length > 0);
  const size = used[0][0].features.length;
  const usual = used.reduce((sum, { length }) => sum + length, 0) / used.length;
  let weights = start ?? new Array<number>(size).fill(0);
  for (let round = 0; round < (start ? 3 : ROUNDS); round++) {
    const gradient = weights.map((weight) => RIDGE * weight);
    const curvature = Matrix.eye(size, size, RIDGE).to2DArray();
    for (const examples of used) {
      const share = usual / examples.length;
      for (const { features, truth } of examples) {
        const p = sigmoid(logOddsOf(weights, features));
        for (let i = 0; i < size; i++) {
          gradient[i] += share * (p - Number(truth)) * features[i];
          for (let j = 0; j < size; j++) curvature[i][j] += share * p * (1 - p) * features[i] * features[j];
        }
      }
    }
    const step = solve(new Matrix(curvature), Matrix.columnVector(gradient));
    weights = weights.map((weight, i) => weight - step.get(i, 0));
  }
  return weights.map((weight) => Number(weight.toFixed(3)));
}

/** The mean gap between stated probability and observed frequency, over ten bins. */
export function calibrationError(weights: number[], examples: readonly Example[]): number {
  const gaps = new Float64Array(10);
  for (const { features, truth } of examples) {
    const p = sigmoid(logOddsOf(weights, features));
    gaps[Math.min(9, Math.floor(10 * p))] += p - Number(truth);
  }
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / examples.length;
}
