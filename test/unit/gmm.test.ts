import { expect, test } from 'vitest';
import { accumulate, softmaxRows } from '../../src/numeric/gaussians.js';
import {
  adaptedGmm,
  adaptMeans,
  addFrames,
  createScorer,
  emptyStatistics,
  meanLogLikelihood,
} from '../../src/numeric/gmm.js';
import { trainGmm } from '../../src/numeric/gmm-training.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';
import { sum } from '../support/vectors.js';

const arena = Arena.create();

function randomGmm(random, components, dims) {
  const masses = Float32Array.from({ length: components }, () => random.between(1, 3));
  const matrix = (low, high) =>
    arena.matrix(
      components,
      dims,
      Array.from({ length: components * dims }, () => random.between(low, high)),
    );
  return { weights: masses.map((mass) => mass / sum(masses)), means: matrix(95, 105), variances: matrix(4, 16) };
}

function drawFrames(into, random, { weights, means, variances }, count) {
  const frames = Array.from({ length: count }, () => {
    let left = random.next();
    const c = weights.findIndex((weight, i) => {
      left -= weight;
      return left < 0 || i === weights.length - 1;
    });
    return toRows(means)[c].map((mean, d) => mean + Math.sqrt(variances.data[c * means.cols + d]) * random.normal());
  });
  return into.matrix(count, means.cols, frames.flat());
}

/** weight × density, per frame and component. */
function densities({ weights, means, variances }, frames) {
  const [m, v] = [toRows(means), toRows(variances)];
  const logDensity = (x, c) =>
    -sum(x.map((value, d) => (value - m[c][d]) ** 2 / v[c][d] + Math.log(2 * Math.PI * v[c][d]))) / 2;
  return toRows(frames).map((x) => Array.from(weights, (weight, c) => weight * Math.exp(logDensity(x, c))));
}

test('softmax matches float64', () => {
  forAll([size(1, 9), size(1, 20), size(0, 30)], (random, rows, panels, spread) => {
    const scores = randomMatrix(arena, random, rows, 8 * panels);
    scores.data.set(scores.data.map((score) => Math.round(score * spread * 4) / 4));
    const bias = randomMatrix(arena, random, 1, scores.cols).data;
    const powers = toRows(scores).map((x) => x.map((score, c) => Math.exp(score + bias[c])));
    const [peaks, sums] = [arena.f32(rows), arena.f32(rows)];
    softmaxRows(arena, scores, bias, peaks, sums);
    expectClose(
      scores.data,
      powers.flatMap((x) => x.map((power) => power / sum(x))),
      1e-5,
    );
    expectClose(
      Array.from(peaks, (peak, i) => peak + Math.log(sums[i])),
      powers.map((x) => Math.log(sum(x))),
      2e-5,
    );
  });
});

test('accumulation matches float64', () => {
  forAll([size(1, 9), size(1, 20), size(1, 8)], (random, rows, panels, quads) => {
    const posteriors = randomMatrix(arena, random, rows, 8 * panels);
    const frames = randomMatrix(arena, random, rows, 4 * quads + 3);
    const [counts, sums] = [arena.f32(8 * panels), arena.matrix(8 * panels, 4 * quads)];
    accumulate(arena, counts, sums, posteriors, frames, 0.5);
    const kept = toRows(posteriors).map((x) => x.map((p) => (p > 0.5 ? p : 0)));
    expectClose(
      counts,
      counts.map((_, c) => sum(kept.map((x) => x[c]))),
      1e-5,
    );
    const entry = (_, at) =>
      sum(kept.map((x, i) => x[Math.floor(at / sums.cols)] * frames.data[i * frames.cols + (at % sums.cols)]));
    expectClose(sums.data, sums.data.map(entry), 1e-5);
  });
});

test('likelihoods and MAP means match the textbook formulas', () => {
  forAll(
    [size(1, 20), size(1, 25), size(1, 150)],
    (random, components, dims, count) => {
      const gmm = randomGmm(random, components, dims);
      const frames = drawFrames(arena, random, gmm, count);
      const scorer = createScorer(arena, gmm);
      const joint = densities(gmm, frames);
      expect(meanLogLikelihood(arena, scorer, frames)).toBeCloseTo(sum(joint.map((x) => Math.log(sum(x)))) / count, 2);

      const statistics = emptyStatistics(arena, scorer, 1);
      addFrames(arena, statistics, scorer, frames);
      const expected = toRows(gmm.means).flatMap((mean, c) => {
        const shares = joint.map((x) => x[c] / sum(x));
        return mean.map(
          (m, d) => (16 * m + sum(shares.map((p, i) => p * frames.data[i * dims + d]))) / (16 + sum(shares)),
        );
      });
      expectClose(adaptedGmm(gmm, adaptMeans(scorer, statistics, 16)).means.data, expected, 0.01);
    },
    30,
  );
});

test('training recovers a planted mixture, the same on any number of threads', async () => {
  const planted = {
    weights: Float32Array.of(0.5, 0.3, 0.2),
    means: arena.matrix(3, 2, [-6, 0, 0, 6, 6, 0]),
    variances: arena.matrix(3, 2, [1, 2, 0.5, 1, 2, 0.5]),
  };
  const train = (threads) =>
    withEngine({ threads }, (engine) =>
      trainGmm(engine, drawFrames(engine.arena, new Random(1), planted, 20_000), { components: 3 }),
    );
  const gmm = await train(1);
  const order = [0, 1, 2].sort((a, b) => gmm.weights[b] - gmm.weights[a]);
  expectClose(
    order.map((c) => gmm.weights[c]),
    planted.weights,
    0.01,
  );
  expectClose(
    order.flatMap((c) => toRows(gmm.means)[c]),
    planted.means.data,
    0.06,
  );
  expectClose(
    order.flatMap((c) => toRows(gmm.variances)[c]),
    planted.variances.data,
    0.1,
  );
  expect(await train(2)).toEqual(gmm);
});

test.each([1, 5, 300])('%i identical frames give a finite model', (count) =>
  withEngine({ threads: 1 }, async (engine) => {
    const frames = engine.arena.matrix(count, 3, new Array(3 * count).fill(7));
    const gmm = await trainGmm(engine, frames, { components: 8 });
    expectClose(
      gmm.means.data,
      gmm.means.data.map(() => 7),
      1e-3,
    );
    expect(meanLogLikelihood(engine.arena, createScorer(engine.arena, gmm), frames)).toBeGreaterThan(0);
  }),
);
