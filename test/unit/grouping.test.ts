import { expect, test } from 'vitest';
import { findNeighbours } from '../../src/clustering/neighbours.js';
import { groupVectors } from '../../src/clustering/passes.js';
import { scoreLabels } from '../../src/metrics/scores.js';
import { normaliseRows } from '../../src/numeric/vector.js';
import { Random } from '../../src/random.js';
import { withEngine } from '../../src/runtime/engine.js';
import { toRows } from '../support/arrays.js';
import { cosine } from '../support/vectors.js';

/** `sizes[s]` rows around each voice; `noise` is relative to a voice's length. */
function voices(sizes, { cols = 150, noise = 0.9, offset = 0, seed = 1 } = {}) {
  const random = new Random(seed);
  const truth = sizes.flatMap((count, speaker) => Array(count).fill(speaker));
  const centres = sizes.map(() => Array.from({ length: cols }, () => offset + random.normal()));
  return { truth, rows: truth.map((speaker) => centres[speaker].map((value) => value + noise * random.normal())) };
}

const group = (rows, options = {}, threads = 1) =>
  withEngine({ threads }, (engine) =>
    groupVectors(engine, engine.arena.matrix(rows.length, rows[0].length, rows.flat()), options),
  );
const count = ({ labels }) => new Set(labels).size;
const repeat = (times, size) => Array(times).fill(size);

test.each([
  ['one clip', [1], {}],
  ['one voice', [30], {}],
  ['one voice with many clips', [1500], {}],
  ['two voices with many clips', [900, 700], {}],
  ['lone clips', repeat(40, 1), {}],
  ['a long tail', [200, 150, ...repeat(40, 3), ...repeat(20, 1)], {}],
  ['identical clips', [5, 4, 1], { noise: 0 }],
  ['a large common offset', repeat(25, 12), { offset: 2 }],
  ['few dimensions', repeat(30, 10), { cols: 21, noise: 0.3 }],
  ['many noisy dimensions', repeat(20, 20), { cols: 700, noise: 1.8 }],
])('finds the voices with no count: %s', async (_, sizes, shape) => {
  const { rows, truth } = voices(sizes, shape);
  const { labels, confidence } = await group(rows);
  expect(scoreLabels(labels, truth)).toMatchObject({ foundSpeakers: sizes.length, adjustedRandIndex: 1 });
  expect(confidence.every((value) => value >= 0 && value <= 1)).toBe(true);
});

test('voices that share a channel stay apart among voices that do not', async () => {
  const [plain, studio] = [voices(repeat(60, 12)), voices(repeat(20, 12), { offset: 1.5, seed: 2 })];
  const { labels } = await group([...plain.rows, ...studio.rows]);
  const truth = [...plain.truth, ...studio.truth.map((speaker) => 100 + speaker)];
  expect(scoreLabels(labels, truth).adjustedRandIndex).toBeGreaterThan(0.98);
});

test('a few voices that repeat a few words are not parted by word', async () => {
  const random = new Random(3);
  const normals = (scale) => Array.from({ length: 100 }, () => scale * random.normal());
  const takes = repeat(4, 0).flatMap((_, speaker) => {
    const voice = normals(1);
    return repeat(40, 0).flatMap(() => {
      const word = normals(1.2);
      return repeat(4, 0).map(() => ({ speaker, row: normals(1.3).map((value, j) => value + voice[j] + word[j]) }));
    });
  });
  const { labels } = await group(
    takes.map(({ row }) => row),
    { clips: repeat(takes.length, { speech: 0.5 }) },
  );
  const truth = takes.map(({ speaker }) => speaker);
  expect(scoreLabels(labels, truth).adjustedRandIndex).toBeGreaterThan(0.95);
});

test('copies and near copies are one piece of evidence, with one label', async () => {
  const { rows, truth } = voices(repeat(6, 12));
  const random = new Random(5);
  const again = (row) => row.map((value) => value + 0.05 * random.normal());
  const plain = await group(rows);
  const many = await group([...rows, ...repeat(80, rows[0]), ...repeat(30, rows).flat().map(again)]);
  const all = [...truth, ...repeat(80, 0), ...repeat(30, truth).flat()];
  expect(scoreLabels(many.labels, all)).toMatchObject({ foundSpeakers: 6, adjustedRandIndex: 1 });
  expect((await group([...rows, ...rows])).confidence.subarray(rows.length)).toEqual(plain.confidence);
  expect(count(await group(repeat(30000, rows[0].slice(0, 16))))).toBe(1);
});

test('a few people on one channel are not taken for one voice', async () => {
  const { rows, truth } = voices([3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1], { offset: 1, noise: 0.9 });
  expect(scoreLabels((await group(rows)).labels, truth).adjustedRandIndex).toBeGreaterThan(0.8);
});

test('row order and threads change nothing', async () => {
  const { rows } = voices(repeat(150, 20), { cols: 100, noise: 1.5 });
  const [forward, backward] = [await group(rows), await group(rows.toReversed(), {}, 2)];
  expect(scoreLabels(forward.labels, backward.labels.toReversed()).randIndex).toBe(0);
  expect(backward.confidence.toReversed()).toEqual(forward.confidence);
});

test('any count is honoured, by merging or by splitting', async () => {
  const { rows } = voices([10, 8, 6, 1]);
  for (const speakers of [1, 2, 4, 7, 25]) expect(count(await group(rows, { speakers }))).toBe(speakers);
  expect(count(await group(rows, { minSpeakers: 2, maxSpeakers: 9 }))).toBe(4);
  expect(count(await group(rows, { maxSpeakers: 3 }))).toBe(3);
  expect(count(await group(repeat(6, rows[0]), { minSpeakers: 4 }))).toBe(4);
  await expect(group(rows, { speakers: 26 })).rejects.toThrow(/at most 25/);
});

test('told the count, it parts two voices that are too close to part unasked', async () => {
  const { rows, truth } = voices([30, 30], { offset: 12 });
  expect(count(await group(rows))).toBe(1);
  expect(scoreLabels((await group(rows, { speakers: 2 })).labels, truth).adjustedRandIndex).toBe(1);
});

test('named rows keep their names, even against the evidence', async () => {
  const { rows } = voices([10, 10, 10]);
  const known = new Int32Array(30).fill(-1);
  [known[0], known[1], known[10]] = [0, 1, 2];
  for (const speakers of [undefined, 3, 12]) {
    const { labels, confidence } = await group(rows, { known, speakers });
    expect([labels[0], labels[1], labels[10], confidence[0]]).toEqual([0, 1, 2, 1]);
    if (speakers) expect(count({ labels })).toBe(speakers);
    else
      expect([...labels.subarray(10)].map((label) => Math.min(label, 3))).toEqual([...repeat(10, 2), ...repeat(10, 3)]);
  }
  await expect(group(rows, { known, speakers: 2 })).rejects.toThrow(/3 are named/);
});

test('a clip between two voices is the least confident, and names the other as runner-up', async () => {
  const { rows } = voices(repeat(10, 15));
  const { labels, confidence, runnerUp } = await group([...rows, rows[0].map((value, j) => value + rows[15][j])]);
  expect(confidence.indexOf(Math.min(...confidence))).toBe(150);
  expect(new Set([labels[150], runnerUp[150]])).toEqual(new Set([labels[0], labels[15]]));
});

test('the exact search finds the nearest rows, and the index finds most of them', () =>
  withEngine({ threads: 2 }, async (engine) => {
    const { arena } = engine;
    const { rows } = voices(repeat(100, 60), { cols: 30, noise: 0.5 });
    const points = arena.matrix(rows.length, 30, rows.flat());
    normaliseRows(arena, points);
    const search = (budget) =>
      findNeighbours(engine, arena, points, points, { count: 3, budget, random: new Random(0) });
    const [exact, indexed] = [await search(Infinity), await search(2048)];
    const plain = toRows(points);
    for (const i of [0, 777, 5999]) {
      const best = plain.map((other) => cosine(plain[i], other)).sort((a, b) => b - a);
      for (let k = 0; k < 3; k++) expect(cosine(plain[i], plain[exact.ids[3 * i + k]])).toBeCloseTo(best[k], 3);
    }
    expect(indexed.ids.filter((id, at) => id === exact.ids[at]).length / exact.ids.length).toBeGreaterThan(0.95);
  }));
