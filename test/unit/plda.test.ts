import { determinant, Matrix, pseudoInverse, solve } from 'ml-matrix';
import { expect, test } from 'vitest';
import { fromDense, scorePairs, toDense } from '../../src/papers/models/plda.js';
import { PldaTrainer } from '../../src/papers/models/plda-training.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';

const arena = Arena.create();

function randomModel(random, dims, speakerDirections, withinDirections) {
  return {
    mean: randomMatrix(arena, random, 1, dims).data,
    between: randomMatrix(arena, random, speakerDirections, dims),
    within: randomMatrix(arena, random, withinDirections, dims),
    noise: Float32Array.from({ length: dims }, () => random.between(0.3, 1)),
  };
}

/** Eq. 1, for speakers with one to `most` vectors each. */
function draw(random, { mean, between, within, noise }, speakers, most) {
  const along = (basis) => toDense(randomMatrix(arena, random, 1, basis.rows)).mmul(toDense(basis));
  const rows = [];
  const labels = [];
  for (let speaker = 0; speaker < speakers; speaker++) {
    const voice = along(between);
    for (let i = 0; i <= speaker % most; i++) {
      rows.push(
        along(within)
          .add(voice)
          .to1DArray()
          .map((x, d) => x + mean[d] + Math.sqrt(noise[d]) * random.normal()),
      );
      labels.push(speaker);
    }
  }
  return { vectors: fromDense(arena, new Matrix(rows)), labels };
}

/** The log-density of some vectors of one speaker, from their joint covariance written out in full. */
function jointLogDensity({ mean, between, within, noise }, vectors) {
  const square = (basis) => toDense(basis).transpose().mmul(toDense(basis));
  const own = square(within).add(Matrix.diag([...noise]));
  const count = vectors.length;
  const covariance = Matrix.ones(count, count)
    .kroneckerProduct(square(between))
    .add(Matrix.eye(count).kroneckerProduct(own));
  const x = Matrix.columnVector(vectors.flatMap((vector) => vector.map((value, d) => value - mean[d])));
  return -(x.rows * Math.log(2 * Math.PI) + Math.log(determinant(covariance)) + x.dot(solve(covariance, x))) / 2;
}

const SHAPES = [size(1, 9), size(1, 3), size(1, 4)];

test('the LLR equals the direct joint-Gaussian formula', () => {
  forAll(
    SHAPES,
    (random, ...shape) => {
      const model = randomModel(random, ...shape);
      const { vectors } = draw(random, model, 3, 2);
      const density = (...some) => jointLogDensity(model, some);
      const expected = toRows(vectors).flatMap((x) =>
        toRows(vectors).map((y) => density(x, y) - density(x) - density(y)),
      );
      expectClose(scorePairs(arena, model, vectors).ratios.data, expected, 1e-3);
    },
    20,
  );
});

test('the likelihood equals the direct joint-Gaussian formula', () => {
  forAll(
    SHAPES,
    (random, ...shape) => {
      const planted = randomModel(random, ...shape);
      const { vectors, labels } = draw(random, planted, 3, 3);
      const model = { ...planted, mean: toDense(vectors).mean('column') };
      const of = (speaker) =>
        jointLogDensity(
          model,
          toRows(vectors).filter((_, i) => labels[i] === speaker),
        );
      expect(new PldaTrainer(arena, vectors, labels).logLikelihood(model)).toBeCloseTo(of(0) + of(1) + of(2), 2);
    },
    20,
  );
});

test('EM never lowers the likelihood, even with fewer vectors than dimensions', () => {
  forAll(
    [size(3, 90), size(4, 12)],
    (random, dims, speakers) => {
      const { vectors, labels } = draw(random, randomModel(random, dims, 2, 3), speakers, 5);
      const trainer = new PldaTrainer(arena, vectors, labels);
      let model = trainer.start({ speakerDirections: 2, withinDirections: 2 }, random);
      const first = trainer.logLikelihood(model);
      for (let round = 0, last = first; round < 15; round++) {
        model = trainer.improve(model);
        const now = trainer.logLikelihood(model);
        // The model is stored as float32.
        expect(now).toBeGreaterThan(last - 1e-5 * Math.abs(last));
        last = now;
      }
      expect(trainer.logLikelihood(model)).toBeGreaterThan(first);
    },
    12,
  );
});

test('EM recovers planted subspaces and noise', () => {
  const random = new Random(1);
  const planted = randomModel(random, 30, 3, 4);
  const { vectors, labels } = draw(random, planted, 300, 9);
  const trainer = new PldaTrainer(arena, vectors, labels);
  let model = trainer.start({ speakerDirections: 3, withinDirections: 4 }, random);
  for (let round = 0; round < 30; round++) model = trainer.improve(model);
  for (const name of ['between', 'within']) {
    const [wanted, found] = [toDense(planted[name]), toDense(model[name])];
    expect(wanted.mmul(pseudoInverse(found)).mmul(found).norm() / wanted.norm()).toBeGreaterThan(0.99);
  }
  expectClose(model.noise, planted.noise, 0.15);
});
