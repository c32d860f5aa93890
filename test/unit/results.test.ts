import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLabels, readResult } from '../../src/inputs/speaker-tables.js';
import { checkOutputs, writeAtomically, writeTogether } from '../../src/store/output.js';
import { formatResult, writeResult } from '../../src/store/write-results.js';
import { folderWith } from '../support/files.js';

const rowOf = (path, speaker, more = {}) => ({
  path,
  speaker,
  confidence: 0.5,
  status: 'ok',
  runnerUp: '',
  duration: 2,
  speech: 1.5,
  ...more,
});
const skipped = (path) => ({ path, speaker: '', status: 'empty file', runnerUp: '', duration: 0, speech: 0 });
const fields = (path) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(' '));

describe('CSV and JSON Lines', () => {
  test('have the fixed columns, and paths relative to the table', () => {
    const text = [...formatResult([rowOf('/data/set/a.wav', 'Ann'), skipped('/data/b.wav')], 'csv', '/data/set')].join(
      '',
    );
    expect(text).toBe(
      'path,speaker,confidence,status,runner_up,duration,speech\na.wav,Ann,0.5,ok,,2,1.5\n../b.wav,,,empty file,,0,0\n',
    );
  });

  test.each(['csv', 'jsonl'])('any names come back from %s unchanged', async (format) => {
    const at = folderWith();
    const text = fc.string({ unit: fc.constantFrom(...'=+-@\'",;|#\t\r\n a1é声＝'), minLength: 1, maxLength: 5 });
    const rows = fc
      .sample(fc.tuple(text, text, fc.boolean()), { seed: 1, numRuns: 2000 })
      .map(([name, speaker, part]) =>
        rowOf(at(name), speaker, {
          runnerUp: name,
          ...(part && { start: 0.1 + 0.2, end: 7, channel: 2, id: speaker }),
        }),
      );
    rows.push(skipped(at('b.wav')), rowOf(at('open.wav'), 'Ann', { start: 3 }));
    await writeResult(rows, at(`result.${format}`));
    expect(readResult(at(`result.${format}`))).toEqual(rows);
  });

  test.each([
    ['r.tsv', /^path\tspeaker\t/],
    ['r.json', /^\{"path":/],
  ])('%s is written as its name says', async (name, start) => {
    const at = folderWith();
    const rows = [rowOf(at('a "1",\t2.wav'), 'Ann; Bo'), skipped(at('b.wav'))];
    await writeResult(rows, at(name));
    expect(readFileSync(at(name), 'utf8')).toMatch(start);
    expect(readResult(at(name))).toEqual(rows);
  });

  test('no cell starts a formula, and paths stay usable as they are', () => {
    const rows = ['=1+1', '+1', '-1', '@A1', '\t=1', ' =1'].map((name) => rowOf(`/data/${name}`, name, { id: name }));
    const cells = parse([...formatResult(rows, 'csv', '/data')].join(''));
    expect(cells.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    expect(cells[1].slice(0, 2)).toEqual(['./=1+1', "'=1+1"]);
  });
});

test('labels that differ only in how their accents or spaces are encoded are one speaker', () => {
  const at = folderWith({ 'names.csv': 'File;Speaker ID\na.wav;Jos\u00e9 Lee\nb.wav;Jose\u0301\u00a0Lee\nc.wav;' });
  for (const read of [readLabels, readResult])
    expect(read(at('names.csv')).map(({ speaker }) => speaker)).toEqual(['José Lee', 'José Lee', '']);
});

describe('Kaldi and RTTM', () => {
  const rows = [
    rowOf('/d/x/my take.wav', 'Ann'),
    rowOf('/d/y/my take.wav', 'Ann-Marie', { start: 1.5, end: 4, channel: 2 }),
    rowOf('/d/y/my take.flac', 'Ann Lee'),
    rowOf('/d/y/z.wav', 'Ann_Lee'),
    rowOf('/d/y/é.wav', 'Ann'),
    skipped('/d/bad.wav'),
  ];

  test('the files agree, and are in byte order by id and by speaker at once', async () => {
    const at = folderWith();
    await writeResult(rows, at('data'), { format: 'kaldi' });
    expect(fields(at('data/utt2spk'))).toEqual([
      ['Ann+x_my_take', 'Ann'],
      ['Ann+y_é', 'Ann'],
      ['Ann-Marie+y_my_take-ch2-00001500', 'Ann-Marie'],
      ['Ann_Lee+y_my_take-2', 'Ann_Lee'],
      ['Ann_Lee-2+y_z', 'Ann_Lee-2'],
    ]);
    const pairs = fields(at('data/spk2utt')).flatMap(([speaker, ...ids]) => ids.map((id) => [id, speaker]));
    expect(pairs).toEqual(fields(at('data/utt2spk')));
    expect(fields(at('data/segments'))[2].slice(1)).toEqual(['y_my_take-ch2', '1.5', '4']);
    expect(readFileSync(at('data/wav.scp'), 'utf8')).toContain('x_my_take /d/x/my take.wav\n');
  });

  test("a list's own ids are kept beside its wav.scp, and get the speaker in front in a new folder", async () => {
    const at = folderWith({ 'mine/wav.scp': 'u2 /b.wav\nu10 /a.wav\n' });
    const withIds = [rowOf('/b.wav', 'Ann', { id: 'u2' }), rowOf('/a.wav', 'Bo', { id: 'u10' })];
    for (const output of ['mine', 'utt2spk', 'new']) await writeResult(withIds, at(output), { format: 'kaldi' });
    expect(readdirSync(at('mine'))).toEqual(['spk2utt', 'utt2spk', 'wav.scp']);
    for (const name of ['mine/utt2spk', 'utt2spk']) expect(readFileSync(at(name), 'utf8')).toBe('u10 Bo\nu2 Ann\n');
    expect(readFileSync(at('new/utt2spk'), 'utf8')).toBe('Ann+u2 Ann\nBo+u10 Bo\n');
  });

  test("a data set's files are not replaced, and an earlier result's are", async () => {
    const at = folderWith({ 'true/utt2spk': 'u1 Ann\n', 'true/spk2utt': 'Ann u1\n', 'bare/wav.scp': 'u1 /a.wav\n' });
    const withIds = [rowOf('/a.wav', 'speaker-001', { id: 'u1' })];
    const write = (some, output) => writeResult(some, at(output), { format: 'kaldi' });
    await expect(write(withIds, 'true')).rejects.toThrow(/would replace .*utt2spk/);
    await expect(write(withIds, 'true/utt2spk')).rejects.toThrow(/would replace .*spk2utt/);
    for (const _ of [1, 2]) await Promise.all([write(withIds, 'bare'), write(rows, 'new')]);
    await expect(write(rows, 'bare')).rejects.toThrow(/would replace .*wav.scp/);
  });

  test('a name that Kaldi would run is quoted, and one with a line break refused', async () => {
    const at = folderWith();
    await expect(writeResult([rowOf('/d/a\n', 'Ann')], at(), { format: 'kaldi' })).rejects.toThrow(/rename it/);
    expect(readdirSync(at())).toEqual([]);
    await writeResult([rowOf("/d/it's|", 'Ann')], at(), { format: 'kaldi' });
    expect(readFileSync(at('wav.scp'), 'utf8')).toContain(" -i 'file:/d/it'\\''s|' ");
  });

  test('RTTM lines have ten fields', async () => {
    const at = folderWith();
    await writeResult(rows, at('all.rttm'));
    expect(fields(at('all.rttm')).map((line) => line.length)).toEqual([10, 10, 10, 10, 10]);
    expect(fields(at('all.rttm'))[1].join(' ')).toBe('SPEAKER y_my_take 2 1.500 2.500 <NA> <NA> Ann-Marie 0.5 <NA>');
  });
});

describe('outputs', () => {
  test('are refused when they are an input by any name, a folder, twice the same, or in no folder', () => {
    const at = folderWith({ 'list.csv': 'x', 'old.csv': 'x' });
    symlinkSync(at('list.csv'), at('soft.csv'));
    linkSync(at('list.csv'), at('hard.csv'));
    const check = (...names) =>
      checkOutputs(
        names.map((name) => at(name)),
        [at('list.csv')],
      );
    for (const name of ['list.csv', 'soft.csv', 'hard.csv']) expect(() => check(name)).toThrow(/one of the inputs/);
    expect(() => check('.')).toThrow(/it is a folder/);
    expect(() => check('new.csv', 'new.csv')).toThrow(/two outputs/);
    expect(() => check('none/new.csv')).toThrow(/there is no folder/);
    expect(() => check('old.csv', 'new.csv')).not.toThrow();
  });

  test('are refused when they are a recording or the table of a vector file', async () => {
    const at = folderWith({ 'a.wav': 'x', bare: 'fLaC', 'v.npy': 'x', 'v.csv': 'x' });
    symlinkSync(at('a.wav'), at('link.csv'));
    for (const name of ['a.wav', 'bare', 'link.csv'])
      expect(() => checkOutputs([at(name)], [])).toThrow(/it is a recording/);
    await expect(writeResult([], at('v.csv'))).rejects.toThrow(/it is the table of .*v.npy/);
    expect(() => checkOutputs([at('v.npy'), at('v.csv')], [])).not.toThrow();
  });

  test('an error or an abort part-way leaves all the old files and nothing else', async () => {
    const at = folderWith({ a: 'old', b: 'old' });
    const controller = new AbortController();
    function* broken(fail) {
      yield 'half';
      fail();
      yield 'rest';
    }
    const write = (fail) =>
      writeTogether(
        [
          [at('a'), 'new'],
          [at('b'), broken(fail)],
        ],
        controller.signal,
      );
    await expect(write(() => readFileSync(at('none')))).rejects.toThrow(/cannot write .*b: no such file/);
    await expect(write(() => controller.abort())).rejects.toThrow(/aborted/);
    expect(readdirSync(at()).map((name) => readFileSync(at(name), 'utf8'))).toEqual(['old', 'old']);
  });

  test('a private file stays private, and a link stays a link', async () => {
    const at = folderWith({ target: 'old' });
    chmodSync(at('target'), 0o600);
    symlinkSync(at('target'), at('link'));
    await writeAtomically(at('link'), 'new');
    expect(readFileSync(at('target'), 'utf8')).toBe('new');
    expect(statSync(at('target')).mode & 0o777).toBe(0o600);
    expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);
  });
});
