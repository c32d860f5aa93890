import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linkGroups } from '../../src/clustering/linkage.js';
import { renumber } from '../../src/clustering/members.js';
import { gather, groupsOf } from '../../src/diarization/groups.js';
import { loadScorer, scoreGroups } from '../../src/diarization/scorer.js';
import { cutSegments, labelSteps, segmentsOf } from '../../src/diarization/segments.js';
import { DIARIZATION } from '../../src/diarization/settings.js';
import { findLocalSpeakers, recordingOf } from '../../src/diarization/speakers.js';
import { turnsOf } from '../../src/diarization/turns.js';
import { normaliseRows } from '../../src/numeric/vector.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { forAll, size } from '../support/arrays.js';
import { sum } from '../support/vectors.js';

const arena = Arena.create();
const scorer = await loadScorer();
const TURN = 10;
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const dot = (x, y) => sum(x.map((value, k) => value * y[k]));

/** People take turns in random order, with a pause between them. Every turn and every step strays from its voice. */
function heard(people, turns) {
  const random = new Random(2);
  const draw = (count) => range(count, () => range(192, () => random.normal()));
  const [voices, strays] = [people, turns].map(draw);
  const order = range(turns, (turn) => (turn < people ? turn : random.below(people)));
  const rows = draw(turns * TURN).map((own, step) => {
    const turn = Math.floor(step / TURN);
    return own.map((value, k) => voices[order[turn]][k] + 0.4 * strays[turn][k] + value);
  });
  const windows = arena.matrix(rows.length, 192, rows.flat());
  normaliseRows(arena, windows);
  const steps = {
    starts: Float64Array.from(rows, (_, step) => 0.24 * (step + 2 * Math.floor(step / TURN))),
    speech: new Float32Array(3 * rows.length).fill(6),
    overlap: new Float32Array(3 * rows.length).fill(-6),
    voiceColumns: 128,
    top: 1,
  };
  return { steps, windows, truth: Int32Array.from(rows, (_, step) => order[Math.floor(step / TURN)]) };
}

test('linkage merges as a search of all pairs at every step does', () => {
  forAll([size(1, 14), size(1, 4)], (random, count, fewest) => {
    const points = range(count, () => range(3, () => random.normal()));
    const cost = (product, a, b) => -product / Math.sqrt(a * b);
    const between = (a, b) => cost(sum(a.flatMap((i) => b.map((j) => dot(points[i], points[j])))), a.length, b.length);
    let clusters = range(count, (i) => [i]);
    while (clusters.length > fewest) {
      const pairs = clusters.flatMap((a, i) => clusters.slice(0, i).map((b) => [a, b]));
      const [a, b] = pairs.sort((x, y) => between(...x) - between(...y))[0];
      clusters = [...clusters.filter((own) => own !== a && own !== b), [...a, ...b]];
    }
    const table = Float32Array.from(points.flatMap((x) => points.map((y) => dot(x, y))));
    const sizes = points.map(() => 1);
    const found = linkGroups({
      tables: [table],
      sizes,
      fewest,
      costOf: (a, b) => cost(table[a * count + b], sizes[a], sizes[b]),
    });
    expect([...found]).toEqual(range(count, (i) => Math.min(...clusters.find((own) => own.includes(i)))));
  });
});

test('segments are cut where the voice changes, and else at a dip', () => {
  const cut = (count) => {
    const windows = arena.matrix(
      9,
      4,
      [0, 0, 0, 0, 1, 1, 1, 1, 1].flatMap((voice) => [voice, 1 - voice, 0, 0]),
    );
    return cutSegments(arena, windows, [1, 0, 0, 0, 0, 0, 0, 0.5, 0], count);
  };
  expect([1, 2, 3].map(cut)).toEqual([[0], [0, 4], [0, 4, 7]]);
});

test("the groups' products are sums over their windows, and their joins count the pauses", () => {
  const { steps, windows } = heard(3, 20);
  const segments = segmentsOf(arena, steps, windows);
  const labels = gather(arena, segments);
  const { products, joins, steps: sizes } = groupsOf(arena, segments, labels);
  const owners = labelSteps(segments.list, labels);
  const voiceOf = (group) =>
    range(128, (k) => sum(range(windows.rows, (step) => (owners[step] === group) * windows.data[192 * step + k])));
  expect([sizes.length, sum(sizes)]).toEqual([32, 200]);
  expect(products[0][5]).toBeCloseTo(dot(voiceOf(0), voiceOf(5)) / segments.voiceShare, 3);
  expect(sum(joins[1]) / 2).toBeCloseTo(19 + 20 / (1 + Math.exp(3)), 3);
});

test('the scorer agrees with PyTorch', () => {
  const { tables, own, odds } = JSON.parse(
    readFileSync(new URL('../support/float-scorer.json', import.meta.url), 'utf8'),
  );
  const [voice, timbre, ...joins] = tables.map((table) => Float32Array.from(table));
  const [selfPairs, steps, segments, speech, overlap] = own.slice(2);
  const groups = {
    products: [voice, timbre],
    joins,
    selves: own.slice(0, 2),
    selfPairs,
    steps,
    segments,
    speech,
    overlap,
  };
  const found = scoreGroups(arena, scorer, { ...groups, isNarrow: false });
  const pairs = steps.flatMap((_, i) => range(i, (j) => found[i * steps.length + j]));
  expect(pairs).toEqual(odds.map((value) => expect.closeTo(value, 2)));
});

test.each([
  [1, 30],
  [4, 60],
  [45, 900],
])('%i speakers are found in %i turns', (people, turns) => {
  const { steps, windows, truth } = heard(people, turns);
  const { labels } = findLocalSpeakers(recordingOf(arena, steps, windows, DIARIZATION), scorer, [1, Infinity]);
  renumber(labels);
  expect(labels).toEqual(truth);
});

test('a hint of two voices is an overlap at a change of speaker, and nothing away from one', () => {
  const overlap = new Float32Array(90).fill(-9).fill(-1, 15, 21).fill(-1, 57, 63);
  const steps = { starts: Float64Array.from(range(30), (step) => 0.24 * step), speech: overlap.map(() => 6), overlap };
  const turns = turnsOf(steps, new Int32Array(30).fill(1, 20), DIARIZATION);
  expect(turns.map(({ speaker }) => speaker)).toEqual([0, 1]);
  expect(turns[1].start).toBeLessThan(4.8);
  expect(turns[0].end).toBeGreaterThan(4.8);
  expect(turns[0].overlap).toBeCloseTo(turns[0].end - turns[1].start);
});
