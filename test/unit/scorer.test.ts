import { expect, test } from 'vitest';
import { fitPerceptron } from '../../bench/scorer/perceptron.js';
import { candidatesOf, loadScorer, scorerOf } from '../../src/diarization/scorer.js';
import { sigmoid } from '../../src/numeric/logistic.js';
import { normaliseRows } from '../../src/numeric/vector.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { cosine, sum } from '../support/vectors.js';

const arena = Arena.create();
const [STEPS, TURN] = [600, 10];

/** Groups take turns. Each has the voice that `voices` gives it, and every turn strays from that. */
function heard(voices) {
  const random = new Random(2);
  const labels = Int32Array.from({ length: STEPS }, (_, step) => Math.floor(step / TURN) % voices.length);
  const views = [128, 64].map((cols) => {
    const draw = (count) => Array.from({ length: count }, () => Array.from({ length: cols }, () => random.normal()));
    const [people, turns, steps] = [voices.length, STEPS / TURN, STEPS].map(draw);
    const values = steps.flatMap((own, step) =>
      own.map((value, k) => people[voices[labels[step]]][k] + 0.6 * turns[Math.floor(step / TURN)][k] + value),
    );
    const view = arena.matrix(STEPS, cols, values);
    normaliseRows(arena, view);
    return view;
  });
  const starts = Float64Array.from(labels, (_, step) => 0.24 * step);
  return { labels, views, candidates: candidatesOf(arena, { views, starts, wander: 0.9, isNarrow: false }, labels) };
}

test("a pair's similarities are the means over its windows, without the pairs within a turn", () => {
  const { labels, views, candidates } = heard([0, 1]);
  const rows = Array.from(labels, (_, step) => [...views[0].data.subarray(128 * step, 128 * (step + 1))]);
  const meanOf = (a, b) => {
    const cosines = rows.flatMap((x, i) =>
      rows.flatMap((y, j) =>
        labels[i] === a && labels[j] === b && Math.floor(i / TURN) !== Math.floor(j / TURN) ? cosine(x, y) : [],
      ),
    );
    return sum(cosines) / cosines.length;
  };
  const [between, first, second] = [meanOf(0, 1), meanOf(0, 0), meanOf(1, 1)];
  const wanted = [between, first + second - 2 * between, between / Math.sqrt(first * second), first, second];
  expect([...candidates.features.data.subarray(6, 11)]).toEqual(wanted.map((value) => expect.closeTo(value, 3)));
});

test('the scorer joins the two groups of one voice, and no others', async () => {
  const { labels, candidates } = heard([0, 1, 2, 1]);
  const odds = (await loadScorer())(arena, candidates, labels);
  expect(candidates.pairs.filter((_, pair) => odds[pair] > 0)).toEqual([[1, 3]]);
});

test('its training learns a rule that no line can, from features of any scale', () => {
  const random = new Random(3);
  const examples = Array.from({ length: 2000 }, () => {
    const [x, y] = [random.normal(), random.normal()];
    return { features: Float32Array.of(5 + x, 100 * y), truth: Number(x * y > 0), weight: 1 };
  });
  const tensors = fitPerceptron(examples, random, 300);
  const features = arena.matrix(4, 2, [6, 100, 4, -100, 6, -100, 4, 100]);
  const odds = scorerOf({ f32: (name) => tensors[name] })(arena, { features });
  expect([...odds].map(sigmoid)).toEqual([1, 1, 0, 0].map((truth) => expect.closeTo(truth, 1)));
});
