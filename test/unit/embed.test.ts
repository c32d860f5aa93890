import {
  appendFileSync,
  copyFileSync,
  cpSync,
  existsSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { cluster, embed } from '../../src/index.js';
import { takeShard } from '../../src/store/shards.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const FILES = { ...voiceFiles(3, 3), 'audio/=empty, "really".wav': '' };
const ONE = { threads: 1 };

test('a share depends on names alone, and keeps the parts of a file together', () => {
  const clipsIn = (root) => Array.from({ length: 900 }, (_, i) => ({ path: `${root}/${i % 450}/audio.wav`, start: i }));
  const shares = (root) => ['1/3', '2/3', '3/3'].map((shard) => takeShard(clipsIn(root), shard, {}));
  const starts = (root) => shares(root).map(({ clips, inputs }) => [inputs, clips.map(({ start }) => start)]);
  expect(starts('/mnt/archive')).toEqual(starts('/data'));
  expect(shares('/data').flatMap(({ clips }) => clips)).toHaveLength(900);
  for (const { clips } of shares('/data')) {
    expect(clips.length).toBeGreaterThan(240);
    expect(new Set(clips.map(({ path }) => path)).size).toBe(clips.length / 2);
  }
});

describe('shards', () => {
  const at = folderWith(FILES);
  const CUT = { ...ONE, segment: 1, channel: 'each' };
  const NAMES = ['part1.npy', 'part2.npy', 'part3.npy'];
  beforeAll(async () => {
    for (const [i, name] of NAMES.entries())
      await embed(at('audio'), { ...CUT, shard: `${i + 1}/3`, output: at(name) });
  });

  test('give exactly the rows of one run over the audio', async () => {
    const { rows } = await cluster(NAMES.map((name) => at(name)).reverse(), ONE);
    expect(rows).toEqual((await cluster(at('audio'), CUT)).rows);
    expect(rows.length).toBeGreaterThan(10);
  });

  test('stand for their files, however those would be cut', async () => {
    const stored = NAMES.map((name) => at(name));
    const { rows } = await cluster(stored, ONE);
    const files = [at('audio/0-0.wav'), at('audio/1-0.wav')];
    for (const options of [ONE, { ...ONE, segment: 2 }])
      expect((await cluster([...stored, ...files], options)).rows).toEqual(rows);
  });

  test('may be empty', async () => {
    const [clip, out] = [at('audio/0-0.wav'), folderWith()];
    for (const i of [1, 2]) await embed(clip, { ...ONE, shard: `${i}/2`, output: out(`${i}.npy`) });
    expect((await cluster(out('*.npy'), ONE)).rows).toEqual((await cluster(clip, ONE)).rows);
  });

  const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'latin1')), 'latin1');
  const swapRows = (text) => text.replace(/\n(.*\n)(.*\n)/, '\n$2$1');
  test.each([
    ['missing', (copy) => rmSync(copy('part2.npy')), /missing shard 2\/3/],
    [
      'repeated',
      (copy) => ['npy', 'csv'].map((ext) => copyFileSync(copy(`part2.${ext}`), copy(`part9.${ext}`))),
      /shard 2\/3 is repeated: in .*part2.npy and in .*part9.npy/,
    ],
    ['cut off', (copy) => truncateSync(copy('part2.npy'), 200), /part2.npy is cut off/],
    ['damaged', (copy) => edit(copy('part2.npy'), (text) => `${text.slice(0, -4)}abcd`), /part2.npy does not match/],
    ['without its table', (copy) => rmSync(copy('part2.csv')), /part2.npy holds .* no table/],
    [
      'with a cut-off table',
      (copy) => edit(copy('part2.csv'), (text) => text.slice(0, -5)),
      /part2.csv, line \d+: .*cut off/,
    ],
    ['with a sorted table', (copy) => edit(copy('part2.csv'), swapRows), /part2.csv, line 2: .*moved/],
    [
      'of another model',
      (copy) => edit(copy('part2.csv'), (text) => text.replace('model=', 'model=x')),
      /part2.npy holds vectors of the model x/,
    ],
    [
      'of other clips',
      (copy) => edit(copy('part2.csv'), (text) => text.replace('inputs=', 'inputs=x')),
      /part2.npy .*different list/,
    ],
    [
      'from a later release',
      (copy) => edit(copy('part2.csv'), (text) => text.replace('voicesort=1', 'voicesort=2')),
      /part2.csv is from a newer/,
    ],
  ])('one that is %s is named', async (_, spoil, message) => {
    const copy = folderWith();
    cpSync(at(), copy(), { recursive: true });
    spoil(copy);
    await expect(cluster(copy('part*.npy'), ONE)).rejects.toThrow(message);
  });
});

test("the table beside the vectors replaces none of the user's files", async () => {
  const at = folderWith({ ...FILES, 'list.csv': 'path\naudio/0-0.wav', 'notes.csv': 'mine' });
  await expect(embed(at('list.csv'), { lists: true, output: at('list.npy') })).rejects.toThrow(
    /list.csv: it is one of the inputs/,
  );
  await expect(embed(at('list.csv'), { lists: true, output: at('notes.npy') })).rejects.toThrow(
    /would replace .*notes.csv/,
  );
});

test('audio in memory is numbered on from file to file', async () => {
  const at = folderWith();
  const audio = [0, 1, 2, 3].map((voice) => ({ samples: synthesise(VOICES[voice], voice, 2), sampleRate: 16000 }));
  await embed(audio.slice(0, 1), { ...ONE, output: at('a.npy') });
  await embed(audio.slice(1, 3), { ...ONE, output: at('b.npy') });
  expect((await cluster([at('a.npy'), at('b.npy'), audio[3]], ONE)).rows).toEqual((await cluster(audio, ONE)).rows);
});

test('two vectors of one clip are one row, with a notice if they differ', async () => {
  const at = folderWith(FILES);
  const both = [at('audio/0-0.wav'), at('audio/0-1.wav')];
  await embed(both, { ...ONE, output: at('a.npy') });
  copyFileSync(at('audio/1-0.wav'), both[1]);
  await embed(both, { ...ONE, output: at('b.npy') });
  // With the file at hand, its stamp would settle which is current.
  rmSync(both[1]);
  const notices = [];
  const { rows } = await cluster(at('*.npy'), { ...ONE, onNotice: (notice) => notices.push(notice) });
  expect(rows).toHaveLength(2);
  expect(notices).toEqual([expect.stringMatching(/^1 of the vectors .*0-1.wav/)]);
});

test('an interrupted run resumes, and does changed files again', async () => {
  const at = folderWith(FILES);
  const options = { ...ONE, output: at('all.npy') };
  const controller = new AbortController();
  const onProgress = ({ done, total }) => total === 10 && done >= 5 && controller.abort();
  await expect(embed(at('audio'), { ...options, signal: controller.signal, onProgress })).rejects.toThrow(/aborted/);
  expect(existsSync(at('all.npy'))).toBe(false);
  const finished = readFileSync(at('all.npy.partial'), 'utf8').trim().split('\n').length;
  appendFileSync(at('all.npy.partial'), '\n{"key":"half a li');
  copyFileSync(at('audio/2-2.wav'), at('audio/0-0.wav'));

  const totals = [];
  const resumed = await embed(at('audio'), { ...options, onProgress: ({ total }) => totals.push(total) });
  const fresh = await embed(at('audio'), ONE);
  expect(Math.max(...totals)).toBe(10 - finished + 1);
  expect(resumed.clips).toEqual(fresh.clips);
  expect([...resumed.vectors.data]).toEqual([...fresh.vectors.data]);
  expect(existsSync(at('all.npy.partial'))).toBe(false);
});
