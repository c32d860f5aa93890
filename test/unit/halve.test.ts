import { expect, test } from 'vitest';
import { halveGroups } from '../../src/clustering/halve.js';
import { identity, renumber } from '../../src/clustering/members.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';

const CLIPS = 30;
const CALIBRATION = { views: { steady: { from: 0, to: 64 } }, sameVoice: 0.7 };

/** One group of so many parts, each with a timbre of its own. Their voices have this cosine. */
function halved(parts, cosine, { names = () => -1, calibration = CALIBRATION } = {}) {
  const [arena, random, rows] = [Arena.create(), new Random(1), identity(parts * CLIPS)];
  const vectors = arena.matrix(rows.length, 96);
  for (const i of rows) {
    const own = Array.from({ length: 96 }, () => 0.08 * random.normal());
    own[0] += Math.sqrt(cosine);
    own[1 + (i % parts)] += Math.sqrt(1 - cosine);
    own[64 + (i % parts)] += 0.7;
    vectors.data.set(own, 96 * i);
  }
  const labels = new Int32Array(rows.length);
  const reliability = new Float32Array(rows.length).fill(1);
  const partition = { engine: { arena }, labels, names: rows.map(names), reliability, random };
  halveGroups(partition, { vectors, rows, view: { from: 0, to: 96 } }, calibration);
  renumber(labels);
  return [...labels];
}

const inTurn = (parts, clips) => Array.from({ length: clips }, (_, i) => i % parts);

test('three like voices in one group are parted', () => {
  expect(halved(3, 0.4)).toEqual(inTurn(3, 3 * CLIPS));
});

test("one person's sittings stay together", () => {
  expect(halved(3, 0.85)).toEqual(inTurn(1, 3 * CLIPS));
});

test('a name on both sides holds them together, and a name on one side does not', () => {
  expect(halved(2, 0.4, { names: (i) => (i < 2 ? 0 : -1) })).toEqual(inTurn(1, 2 * CLIPS));
  expect(halved(2, 0.4, { names: (i) => (i < 1 ? 0 : -1) })).toEqual(inTurn(2, 2 * CLIPS));
});

test('a model that does not say how alike one voice is keeps its groups', () => {
  expect(halved(2, 0.4, { calibration: { views: CALIBRATION.views } })).toEqual(inTurn(1, 2 * CLIPS));
});
