// The real SciPy against the linkage tree and the papers' vectors.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cluster, embed, scoreLabels } from '../../src/index.js';
import { ROOT, voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const at = folderWith(voiceFiles(3, 4));
const python = (...args) =>
  JSON.parse(
    execFileSync(
      `${process.env.LOADERS ?? `${ROOT}.cache/loaders`}/bin/python`,
      [`${ROOT}test/loaders/tree.py`, ...args],
      { encoding: 'utf8' },
    ),
  );

test.each([
  ['eigenvoice', 'tree.npy', { theta: 0 }, 'complete', 'cosine'],
  ['supervector', 'tree.csv', { firstStage: 'ward' }, 'ward', 'euclidean'],
])('SciPy cuts the tree of %s, and grows the same from its vectors', async (method, name, options, rule, metric) => {
  const { rows, tree } = await cluster(at('audio'), { method, ...options, speakers: 3, tree: at(name) });
  await embed(at('audio'), { method, output: at('vectors.npy') });
  const { labels, grown } = python(at(name), at('vectors.npy'), rule, metric);
  expect(
    scoreLabels(
      rows.map(({ speaker }) => speaker),
      labels,
    ).adjustedRandIndex,
  ).toBe(1);
  expect(tree).toEqual(grown.map(([first, second, height, size]) => [first, second, expect.closeTo(height, 2), size]));
});
