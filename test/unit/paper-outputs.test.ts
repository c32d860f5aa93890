import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cluster, embed, scoreLabels } from '../../src/index.js';
import { linkageMatrix } from '../../src/papers/clustering/linkage-matrix.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const files = voiceFiles(3, 4);
const at = folderWith({ ...files, 'audio/0-<b>&.wav': voiceFiles(1, 5)['audio/0-4.wav'], 'audio/0-bad.wav': '' });

test('merges become rows in the layout of SciPy', () => {
  const tree = [
    { a: 1, b: 3, height: -1 },
    { a: 0, b: 2, height: 2 },
    { a: 0, b: 1, height: 3 },
  ];
  expect(linkageMatrix(tree, [3, 2, 1, 0])).toEqual([
    [0, 2, 0, 2],
    [1, 3, 3, 2],
    [4, 5, 4, 4],
  ]);
});

test.each([{ method: 'eigenvoice' }, { method: 'glr' }, { method: 'supervector', firstStage: 'ward' }])(
  'cutting the tree of $method gives its speakers',
  async (options) => {
    const { rows, tree } = await cluster(at('audio'), {
      ...options,
      speakers: 3,
      tree: at('t.csv'),
      dendrogram: at('t.svg'),
    });
    const speakers = rows.flatMap(({ speaker }) => speaker || []);
    const members = speakers.map((_, i) => [i]);
    const labels = speakers.map((_, i) => i);
    for (const [first, second] of tree.slice(0, -2)) {
      members.push([...members[first], ...members[second]]);
      for (const i of members.at(-1)) labels[i] = members.length;
    }
    expect(scoreLabels(speakers, labels).adjustedRandIndex).toBe(1);
    expect(readFileSync(at('t.csv'), 'utf8')).toBe(`${tree.join('\n')}\n`);
    const picture = readFileSync(at('t.svg'), 'utf8');
    expect([picture.match(/\.wav</g).length, picture.match(/fill="none"/g).length]).toEqual([13, 12]);
    expect(picture).not.toMatch(/<b>|NaN|undefined/);
  },
);

test('methods with no tree refuse to write one', async () => {
  await expect(cluster(at('audio'), { tree: at('t.npy') })).rejects.toThrow('--tree is for --method');
  await expect(cluster(at('audio'), { method: 'supervector', tree: at('t.npy') })).rejects.toThrow('--first-stage');
});

test.each(['eigenvoice', 'supervector'])(
  'embed writes %s vectors, which only their own run can join',
  async (method) => {
    const options = { method, components: 4, cepstra: 10 };
    const { vectors, clips } = await embed(at('audio'), { ...options, output: at('a.npy') });
    expect([clips.length, vectors.rows]).toEqual([14, 13]);
    expect(vectors.cols).toBeGreaterThanOrEqual(method === 'supervector' ? 40 : 12);
    expect((await cluster(at('a.npy'), { speakers: 3 })).summary).toMatchObject({ speakers: 3, skipped: 1 });
    await embed(at('audio/[12]*'), { ...options, output: at('b.npy') });
    await expect(cluster([at('a.npy'), at('b.npy')])).rejects.toThrow('different models');
    await expect(embed(at('audio'), { method, shard: '1/2' })).rejects.toThrow('--shard is for --method auto');
  },
);
