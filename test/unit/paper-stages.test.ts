import { determinant, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { afterAll, expect, test } from 'vitest';
import { scoreLabels } from '../../src/metrics/scores.js';
import { kMeans } from '../../src/numeric/kmeans.js';
import { centreRows } from '../../src/numeric/rows.js';
import { cosineLinkage } from '../../src/papers/clustering/linkage.js';
import { refineByMedians } from '../../src/papers/clustering/median-refinement.js';
import { rankFeedback } from '../../src/papers/clustering/rank-feedback.js';
import { withSilhouettes } from '../../src/papers/clustering/silhouette.js';
import { chooseCount } from '../../src/papers/clustering/tree-cut.js';
import { eigenspace } from '../../src/papers/models/eigenspace.js';
import { glrDistances } from '../../src/papers/models/likelihood-ratios.js';
import { Random } from '../../src/random.js';
import { Engine } from '../../src/runtime/engine.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';
import { cosine, plantedVectors, sum } from '../support/vectors.js';

const engine = new Engine({ threads: 2 });
const { arena } = engine;
afterAll(() => engine.close());

test('centring matches float64, and leaves nothing of equal rows', () => {
  forAll([size(1, 20), size(1, 20)], (random, rows, cols) => {
    const matrix = randomMatrix(arena, random, rows, cols);
    const expected = new Matrix(toRows(matrix)).center('column').to1DArray();
    centreRows(arena, matrix);
    expectClose(matrix.data, expected, 1e-5);
    const equal = arena.matrix(rows, cols, new Array(rows).fill(expected.slice(0, cols)).flat());
    centreRows(arena, equal);
    expect(equal.data.every((value) => value === 0)).toBe(true);
  });
});

test.each([
  [9, 31],
  [141, 10],
  [130, 133],
])('the eigenspace of %i × %i keeps all products and has the variances of the covariance', async (rows, cols) => {
  const vectors = randomMatrix(arena, new Random(1), rows, cols);
  centreRows(arena, vectors);
  const x = new Matrix(toRows(vectors));
  const { coordinates, variances } = await eigenspace(engine, arena, vectors);
  const y = new Matrix(toRows(coordinates));
  const expected = new EigenvalueDecomposition(x.transpose().mmul(x).div(rows)).realEigenvalues.reverse();
  expectClose(variances, expected.slice(0, Math.min(rows, cols)), 1e-3);
  expectClose(y.transpose().mmul(y).div(rows).to1DArray(), Matrix.diag([...variances]).to1DArray(), 1e-3);
  expectClose(y.mmul(y.transpose()).to1DArray(), x.mmul(x.transpose()).to1DArray(), 0.05);
});

test.each([3, 29])('feedback among %i vectors is eq. 7', async (count) => {
  const vectors = randomMatrix(arena, new Random(3), count, 5);
  const rows = toRows(vectors);
  const expected = rows.flatMap((x) => {
    const ranked = rows.toSorted((a, b) => cosine(x, b) - cosine(x, a));
    return x.map((_, d) => sum(ranked.map((y, rank) => 0.3 ** rank * y[d])));
  });
  expectClose((await rankFeedback(engine, arena, vectors, 0.3)).data, expected, 1e-4);
});

test('k-means finds planted clusters, and uses every label even on equal points', () => {
  forAll(
    [size(20, 300), size(8, 20), size(1, 5)],
    (random, rows, cols, count) => {
      const { vectors, truth } = plantedVectors(arena, random, rows, cols, count, 0.1);
      expect(scoreLabels(kMeans(arena, vectors, count, random, { starts: 5 }), truth).randIndex).toBe(0);
      expect(new Set(kMeans(arena, arena.matrix(rows, cols), count, random)).size).toBe(count);
    },
    20,
  );
});

test('the count is estimated, and held within the bounds and the number of clips', async () => {
  const { vectors } = plantedVectors(arena, new Random(4), 90, 200, 6, 1);
  const tree = await cosineLinkage(engine, vectors);
  const wishes = [{}, { minSpeakers: 8 }, { maxSpeakers: 4 }, { speakers: 3 }, { speakers: 500 }, { minSpeakers: 500 }];
  expect(wishes.map((wanted) => chooseCount(arena, tree, vectors, wanted))).toEqual([6, 8, 4, 3, 90, 90]);
});

test('confidence is the silhouette, and the runner-up the next nearest cluster', () => {
  const vectors = arena.matrix(5, 2, [2, 0, 3, 4, 0, 1, 0, 5, -1, 0]);
  const { confidence, runnerUp } = withSilhouettes(arena, vectors, Int32Array.of(0, 0, 1, 1, 2));
  // The second vector is 0.4 from its own cluster and 0.2 from the next; the last is alone.
  expectClose(confidence, [0.8, 0.25, 1, 1, 0.5], 2e-3);
  expect([...runnerUp]).toEqual([1, 1, 0, 0, 1]);
});

test('refinement moves a clip by its median ratio, and empties no cluster', () => {
  const truth = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2];
  const ratios = arena.matrix(
    10,
    10,
    truth.flatMap((a) => truth.map((b) => (a === b ? 1 : -1))),
  );
  // One wild ratio would sway a mean.
  ratios.data[4] = 1000;
  const labels = Int32Array.of(0, 0, 0, 2, 1, 1, 1, 2, 2, 2);
  expect(refineByMedians(ratios, labels, 3)).toBe(true);
  expect([...labels]).toEqual(truth);
  expect(refineByMedians(ratios, labels, 3)).toBe(false);
  const strays = Int32Array.of(0, 0, 0, 3, 3, 1, 1, 2, 2, 2);
  refineByMedians(ratios, strays, 4);
  expect(new Set(strays).size).toBe(4);
});

test.each([
  [1, 3],
  [5, 37],
  [24, 6],
])('the GLR in %i dimensions of %i clips equals that of their frames', async (dims, count) => {
  const random = new Random(5);
  const clips = Array.from({ length: count }, () => toRows(randomMatrix(arena, random, 60 + random.below(40), dims)));
  const moments = clips.flatMap((frames) => {
    const lifted = new Matrix(frames.map((x) => [1, ...x]));
    return lifted
      .transpose()
      .mmul(lifted)
      .to2DArray()
      .flatMap((values, i) => values.slice(0, i + 1));
  });
  const cost = (frames) => {
    const centred = new Matrix(frames).center('column');
    return (frames.length / 2) * Math.log(determinant(centred.transpose().mmul(centred).div(frames.length)));
  };
  const distances = await glrDistances(engine, arena, arena.matrix(count, moments.length / count, moments), dims);
  expectClose(
    distances.data,
    clips.flatMap((a) => clips.map((b) => cost([...a, ...b]) - cost(a) - cost(b))),
    1e-2,
  );
});
