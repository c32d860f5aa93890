// What a person decided, and what nobody has checked, must both survive later runs.
import {
  closeSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { cluster, embed, exportClips, readLabels, readResult, UsageError } from '../../src/index.js';
import { correctedCsv } from '../../src/report/page/table.js';
import { StampCheck, takeStamps } from '../../src/store/file-stamps.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { editedModel } from '../support/report.js';

const FILES = voiceFiles(3, 5, 5);
const threads = 1;
const byName = (rows) => Object.fromEntries(rows.map((row) => [basename(row.path), row]));
const wav = (voice, seconds) => encodeWav(synthesise(VOICES[voice], 99, seconds), 16000);

test('page, corrected table, --known and export keep left-out clips out and doubtful ones doubtful', async () => {
  const at = folderWith({
    ...FILES,
    'list.csv': `path,text\n${Object.keys(FILES)
      .map((name, i) => `${name},word ${i}`)
      .join('\n')}`,
  });
  const first = await cluster(at('list.csv'), { lists: true, threads, speakers: 3, report: at('r.html') });
  const data = JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(readFileSync(at('r.html'), 'utf8'))[1]);
  const index = (name) => first.rows.findIndex(({ path }) => basename(path) === name);
  const before = byName(first.rows);
  const { clips } = editedModel(data, [
    { move: index('0-0.wav'), to: '' },
    { move: index('0-1.wav'), to: before['0-1.wav'].speaker },
    { move: index('0-2.wav'), to: '' },
    { move: index('0-2.wav'), to: before['0-2.wav'].speaker },
    { rename: before['1-0.wav'].speaker, to: 'Bo' },
    { rename: before['2-0.wav'].speaker, to: 'Bo' },
  ]);
  clips[index('1-1.wav')].confidence = 0.6;
  writeFileSync(at('corrected.csv'), correctedCsv(clips, data.headings));
  expect(byName(readResult(at('corrected.csv')))['0-0.wav'].extra).toEqual({ text: 'word 0' });

  await cluster(at('list.csv'), { lists: true, threads, known: at('corrected.csv'), output: at('second.csv') });
  await embed(at('list.csv'), { lists: true, threads, output: at('v.npy') });
  const third = await cluster(at('v.npy'), { threads, known: readLabels(at('second.csv')), output: at('third.csv') });
  const after = byName(third.rows);
  expect(after['0-0.wav']).toMatchObject({ speaker: '', status: 'left out in the report' });
  const changed = { '0-0.wav': undefined, '0-1.wav': 1, '0-2.wav': 1, '1-1.wav': 0.6 };
  for (const [name, { confidence }] of Object.entries(before))
    expect(after[name].confidence, name).toBe(name in changed ? changed[name] : confidence);

  const { files, unassigned } = await exportClips(at('third.csv'), at('out'), { minConfidence: 0.7 });
  const sure = Object.keys(after).filter((name) => after[name].confidence >= 0.7);
  expect(Object.keys(byName(files)).sort()).toEqual(sure);
  expect(sure).toEqual(expect.arrayContaining(['0-1.wav', '0-2.wav']));
  expect(unassigned).toBe(1);
});

describe('--known', () => {
  test('with an unreviewed result gives that result', async () => {
    const at = folderWith(FILES);
    const { rows } = await cluster(at('audio'), { threads });
    expect((await cluster(at('audio'), { threads, known: rows })).rows).toEqual(rows);
  });

  test('a doubtful row keeps its name but draws no other clip after it', async () => {
    const at = folderWith(FILES);
    const known = [
      { path: at('audio/0-0.wav'), speaker: 'Ann' },
      { path: at('audio/1-0.wav'), speaker: 'Ann', confidence: 0.1 },
    ];
    const { rows } = await cluster(at('audio'), { threads, known });
    expect(Object.keys(byName(rows.filter(({ speaker }) => speaker === 'Ann')))).toEqual([
      ...[0, 1, 2, 3, 4].map((i) => `0-${i}.wav`),
      '1-0.wav',
    ]);
    expect(byName(rows)['1-0.wav']).toMatchObject({ confidence: 0.1, runnerUp: byName(rows)['1-1.wav'].speaker });
  });

  test('a file that was left out stays out when it is cut, and a row with no speaker is clustered again', async () => {
    const table = 'path,speaker,status\naudio/0-0.wav,,left out in the report\naudio/0-1.wav,,\n';
    const at = folderWith({ ...FILES, 'k.csv': table });
    const { rows } = await cluster(at('audio'), { threads, known: at('k.csv'), segment: 2 });
    expect([...new Set(rows.filter(({ speaker }) => !speaker).map(({ path }) => path))]).toEqual([at('audio/0-0.wav')]);
  });

  test('takes audio in memory, and names what is wrong with a row', async () => {
    const at = folderWith(FILES);
    const known = [{ samples: synthesise(VOICES[1], 77, 5), sampleRate: 16000, speaker: 'Bo' }];
    const { rows } = await cluster(at('audio'), { threads, known });
    expect(rows.map(({ speaker }) => speaker === 'Bo')).toEqual(rows.map(({ path }) => basename(path)[0] === '1'));
    for (const bad of [[{ speaker: 'Bo' }], [null], [{ path: 3, speaker: 'Bo' }], {}])
      await expect(cluster(at('audio'), { threads, known: bad })).rejects.toThrow(UsageError);
    const percent = [{ path: at('audio/0-0.wav'), speaker: 'Ann', confidence: 95 }];
    await expect(cluster(at('audio'), { threads, known: percent })).rejects.toThrow('confidence of 95');
  });
});

describe('stored vectors', () => {
  test('give way to a file that changed, whether or not it is among the inputs', async () => {
    const at = folderWith(FILES);
    await embed(at('audio'), { threads, output: at('old.npy') });
    writeFileSync(at('audio/0-0.wav'), wav(1, 4));
    // The same size.
    copyFileSync(at('audio/2-0.wav'), at('audio/0-1.wav'));
    const { rows } = await cluster(at('audio'), { threads });
    await embed(at('audio/0-0.wav'), { threads, output: at('new.npy') });
    for (const inputs of [['old.npy'], ['old.npy', 'audio'], ['new.npy', 'old.npy']]) {
      expect(
        (
          await cluster(
            inputs.map((name) => at(name)),
            { threads },
          )
        ).rows,
      ).toEqual(rows);
    }
  });

  test('of segments are cut again in the same way', async () => {
    const at = folderWith(FILES);
    await embed(at('audio'), { threads, segment: 2, output: at('old.npy') });
    writeFileSync(at('audio/0-0.wav'), wav(1, 12));
    expect((await cluster(at('old.npy'), { threads })).rows).toEqual(
      (await cluster(at('audio'), { threads, segment: 2 })).rows,
    );
  });

  test('from a table without stamps give way to a newer file of another length', async () => {
    const at = folderWith(FILES);
    await embed(at('audio'), { threads, output: at('old.npy') });
    writeFileSync(at('old.csv'), readFileSync(at('old.csv'), 'utf8').replace(/,\d+_\d+,/g, ',,'));
    utimesSync(at('old.npy'), 1, 1);
    writeFileSync(at('audio/0-0.wav'), wav(1, 4));
    expect((await cluster(at('old.npy'), { threads })).rows[0].duration).toBe(4);
  });

  test('outlive a copy of a large collection, but not an edit of it', () => {
    const names = Array.from({ length: 100 }, (_, i) => `a/${i}.wav`);
    const at = folderWith(Object.fromEntries(names.map((name) => [name, 'one'])));
    for (const name of names) utimesSync(at(name), 1, 1);
    const stamps = takeStamps(names.map((name) => ({ path: at(name) })));
    cpSync(at('a'), at('b'), { recursive: true });
    writeFileSync(at('b/5.wav'), 'longer');
    const moved = new Map([...stamps].map(([path, stamp]) => [path.replace(at('a'), at('b')), stamp]));
    const changedFiles = (stamped) => {
      const check = new StampCheck();
      for (const [path, stamp] of stamped) check.add(path, stamp);
      return check.changes();
    };
    expect([...changedFiles(moved).keys()]).toEqual([at('b/5.wav')]);
    for (const name of names) writeFileSync(at(name), 'two');
    expect(changedFiles(stamps).size).toBe(100);
  });
});

test('a result that is redirected or piped into another folder names its files', async () => {
  const at = folderWith(FILES);
  mkdirSync(at('out'));
  for (const name of ['here.csv', 'out/there.csv']) {
    const file = openSync(at(name), 'w');
    await voicesort(['cluster', 'audio'], { cwd: at(), stdio: ['pipe', file, 'pipe'] });
    closeSync(file);
    expect(readResult(at(name)).filter(({ path }) => existsSync(path))).toHaveLength(15);
  }
  expect(readFileSync(at('here.csv'), 'utf8')).toContain('\naudio/0-0.wav,');
  copyFileSync(at('here.csv'), at('out/piped.csv'));
  expect(await voicesort(['split', 'out/piped.csv'], { cwd: at() })).toMatchObject({ status: 0 });
  expect(readFileSync(at('split/train.csv'), 'utf8')).toContain('\n../audio/');
  expect((await voicesort(['split', 'piped.csv'], { cwd: at('out') })).stderr).toContain('none of the files');
});
