import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreLabels } from '../../src/metrics/scores.js';
import { argminOfRow } from '../../src/numeric/argmin.js';
import { cosineLinkage, cutTree, linkage, wardLinkage } from '../../src/papers/clustering/linkage.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { forAll, randomMatrix, size, toRows } from '../support/arrays.js';
import { cosine, plantedVectors, sum } from '../support/vectors.js';

const arena = Arena.create();
const squared = (x, y) => sum(x.map((value, i) => (value - y[i]) ** 2));
const across = (d, a, b) => a.flatMap((i) => b.map((j) => d[i][j]));
const mean = (values) => sum(values) / values.length;

/** The distance between two clusters, from its definition. */
const RULES = {
  complete: (d, a, b) => Math.max(...across(d, a, b)),
  ward: (d, a, b) =>
    ((2 * a.length * b.length) / (a.length + b.length)) *
    (mean(across(d, a, b)) - mean(across(d, a, a)) / 2 - mean(across(d, b, b)) / 2),
};

/** Every merge joins a closest pair of clusters, at its true height. With ties there is more than one right tree. */
function expectGreedy(tree, distances, rule, tolerance) {
  const clusters = new Map(distances.map((_, i) => [i, [i]]));
  expect(tree.length).toBe(distances.length - 1);
  for (const { a, b, height } of tree) {
    const all = [...clusters.values()];
    const least = Math.min(...all.flatMap((x, i) => all.slice(0, i).map((y) => rule(distances, x, y))));
    expect(Math.abs(rule(distances, clusters.get(a), clusters.get(b)) - height)).toBeLessThan(tolerance);
    expect(height).toBeLessThan(least + tolerance);
    clusters.get(a).push(...clusters.get(b));
    clusters.delete(b);
  }
}

test('argmin finds the first smallest value', () => {
  forAll([size(1, 40)], (random, cols) => {
    const matrix = arena.matrix(
      2,
      cols,
      Array.from({ length: 2 * cols }, () => random.below(6)),
    );
    const [first] = toRows(matrix);
    expect(argminOfRow(arena, matrix, 0)).toBe(first.indexOf(Math.min(...first)));
  });
});

test.each(Object.keys(RULES))('%s linkage follows its definition, with ties too', (name) => {
  const check = (random, count, onGrid) => {
    const points = toRows(randomMatrix(arena, random, count, 2)).map((x) => (onGrid ? x.map(Math.round) : x));
    const distances = points.map((x) => points.map((y) => squared(x, y)));
    expectGreedy(linkage(arena, arena.matrix(count, count, distances.flat()), name), distances, RULES[name], 2e-3);
  };
  forAll([size(1, 37), fc.boolean()], check, 25);
});

test('linkage of vectors uses their cosines or squared distances', () =>
  withEngine({ threads: 1 }, async (engine) => {
    const vectors = randomMatrix(engine.arena, new Random(1), 35, 7);
    const table = (distance) => toRows(vectors).map((x) => toRows(vectors).map((y) => distance(x, y)));
    expectGreedy(
      await cosineLinkage(engine, vectors),
      table((x, y) => 1 - cosine(x, y)),
      RULES.complete,
      2e-4,
    );
    expectGreedy(await wardLinkage(engine, vectors), table(squared), RULES.ward, 1e-2);
  }));

test('a tree over many tiles finds planted clusters, the same on any number of threads', async () => {
  const grow = (threads) =>
    withEngine({ threads }, async (engine) => {
      const { vectors, truth } = plantedVectors(engine.arena, new Random(2), 701, 30, 9);
      return { truth, tree: await cosineLinkage(engine, vectors) };
    });
  const { tree, truth } = await grow(1);
  expect(scoreLabels(cutTree(tree, 9), truth).randIndex).toBe(0);
  expect(new Set(cutTree(tree, 40)).size).toBe(40);
  expect((await grow(2)).tree).toEqual(tree);
});
