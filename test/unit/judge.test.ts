import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadJudge } from '../../src/clustering/judge/network.js';
import { judgeClips, linkClips } from '../../src/clustering/judge/regroup.js';
import { identity, renumber } from '../../src/clustering/members.js';
import { voicesAndTimbres } from '../../src/clustering/rows.js';
import { cardOf } from '../../src/embedding/models.js';
import { Arena } from '../../src/runtime/arena.js';

const arena = Arena.create();
const judge = await loadJudge(cardOf('neural').calibration.judge);

/** The made-up clips of `write_judge_probe`, in this order. */
function oddsOf(clips) {
  const values = clips.flatMap((clip) =>
    Array.from({ length: 192 }, (_, at) => Math.sin((1 + (clip % 3)) * at) + 0.9 * Math.sin((5 + clip) * at)),
  );
  const vectors = arena.matrix(clips.length, 192, values);
  const views = voicesAndTimbres(arena, vectors, identity(clips.length), 128);
  const odds = judgeClips(arena, judge, {
    views,
    seconds: clips.map((clip) => 1 + clip),
    narrow: clips.map((clip) => clip > 4),
  });
  return (a, b) => odds[clips.indexOf(a) * clips.length + clips.indexOf(b)];
}

test.each([[[0, 1, 2, 3, 4, 5, 6]], [[4, 0, 6, 2, 5, 1, 3]]])(
  'the judge agrees with PyTorch in the order %j',
  (clips) => {
    const wanted = JSON.parse(readFileSync(new URL('../support/float-judge.json', import.meta.url), 'utf8'));
    const odds = oddsOf(clips);
    const found = clips.flatMap((_, i) => Array.from({ length: i }, (_, j) => odds(i, j)));
    expect(found).toEqual(wanted.map((value) => expect.closeTo(value, 2)));
  },
);

function linked(rows, names = rows.map(() => -1)) {
  const labels = linkClips(Float32Array.from(rows.flat()), Int32Array.from(names), 0.5);
  renumber(labels);
  return [...labels];
}

const CHAIN = [
  [1, 0.9, 0.1, 0],
  [0.9, 1, 0.8, 0],
  [0.1, 0.8, 1, 0.6],
  [0, 0, 0.6, 1],
];

test('groups merge by the mean over their pairs, and not along a chain', () => {
  expect(linked(CHAIN)).toEqual([0, 0, 1, 1]);
});

test('two names stay apart, and one name stays together', () => {
  expect(linked(CHAIN, [0, 1, -1, -1])).toEqual([0, 1, 1, 2]);
  expect(linked(CHAIN, [0, -1, -1, 0])).toEqual([0, 1, 1, 0]);
});
