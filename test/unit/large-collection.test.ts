import { expect, test } from 'vitest';
import { MANY_ROWS } from '../../src/clustering/groups.js';
import { groupVectors } from '../../src/clustering/passes.js';
import { scoreLabels } from '../../src/metrics/scores.js';
import { Random } from '../../src/random.js';
import { withEngine } from '../../src/runtime/engine.js';

const [ROWS, COLS, VOICES] = [MANY_ROWS + 2000, 64, 900];

test('a collection that is merged in instalments keeps its voices and names', { timeout: 300_000 }, async () => {
  const random = new Random(1);
  const centres = Float32Array.from({ length: VOICES * COLS }, () => random.normal());
  // The last hundred voices have three clips each, so most of them first come in a late instalment.
  const truth = Int32Array.from({ length: ROWS }, (_, i) => (i < 300 ? VOICES - 1 - (i % 100) : i % (VOICES - 100)));
  const known = new Int32Array(ROWS).fill(-1);
  for (let name = 0; name < 50; name++) known[800 + name] = name;
  const { labels, runnerUp } = await withEngine({ threads: 2 }, (engine) => {
    const vectors = engine.arena.matrix(ROWS, COLS);
    for (let at = 0; at < ROWS * COLS; at++)
      vectors.data[at] = centres[truth[Math.floor(at / COLS)] * COLS + (at % COLS)] + 0.5 * random.normal();
    return groupVectors(engine, vectors, { known });
  });
  expect(scoreLabels(labels, truth)).toMatchObject({ foundSpeakers: VOICES, adjustedRandIndex: 1 });
  expect(truth.filter((voice, i) => voice < 50 && labels[i] !== voice)).toHaveLength(0);
  expect(runnerUp.filter((other, i) => other < 0 || other === labels[i])).toHaveLength(0);
});
