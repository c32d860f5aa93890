import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { cluster, embed, evaluate, UsageError } from '../../src/index.js';
import { rowsOf } from '../../src/pipeline/rows.js';
import { Random } from '../../src/random.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith, npy } from '../support/files.js';

const at = folderWith({ ...voiceFiles(3, 4), 'audio/empty.wav': '' });
const clip = (name) => at(`audio/${name}.wav`);
const speakersOf = ({ rows }) => Object.fromEntries(rows.map(({ path, speaker }) => [basename(path, '.wav'), speaker]));
const ONE = { threads: 1 };

test('speakers are numbered by speech, then by clips, then by their first clip', () => {
  const speech = [1, 2, 1, 1, 2, 5];
  const clips = speech.map((seconds, i) => ({ path: `/${i}`, status: 'ok', duration: 9, speech: seconds, row: i }));
  const grouping = { labels: [0, 7, 3, 3, 2, 4], confidence: speech, runnerUp: [4, -1, -1, -1, -1, -1] };
  const rows = rowsOf({ clips, grouping });
  expect(rows.map(({ speaker }) => speaker)).toEqual([5, 3, 2, 2, 4, 1].map((n) => `speaker-00${n}`));
  expect(rows.slice(0, 2).map(({ runnerUp }) => runnerUp)).toEqual(['speaker-001', '']);
});

test.each(['auto', 'eigenvoice'])('%s gives the same rows for any order and thread count', async (method) => {
  const options = { method, ...(method === 'eigenvoice' && { components: 8 }) };
  const first = await cluster(at('audio'), { ...options, threads: 1 });
  const second = await cluster(first.rows.map(({ path }) => path).reverse(), { ...options, threads: 2 });
  expect(second.rows).toEqual(first.rows);
  expect(first.summary).toMatchObject({ clips: 13, skipped: 1, duration: 36, reasons: { 'empty file': 1 } });
});

test('audio in memory comes back in the order given, with labels that do not depend on it', async () => {
  const inputs = [0, 4, 0, 4].map((voice, seed) => ({
    samples: synthesise(VOICES[voice], seed, 3),
    sampleRate: 16000,
  }));
  const forward = await cluster(inputs, { ...ONE, speakers: 2 });
  const backward = await cluster(inputs.toReversed(), { ...ONE, speakers: 2 });
  expect(forward.rows.map(({ path }) => path)).toEqual(['0', '1', '2', '3']);
  expect(backward.rows.toReversed().map((row, i) => ({ ...row, path: String(i) }))).toEqual(forward.rows);
  expect(forward.rows[0].speaker).toBe(forward.rows[2].speaker);
});

test('a row that a result repeats is scored once', async () => {
  const rows = ['0-0', '1-0'].map((name) => ({ path: clip(name), speaker: name }));
  expect(await evaluate([...rows, rows[0]], rows)).toMatchObject({ clips: 2, unlabelled: 0 });
});

test('with no usable clip, the rows still say why', async () => {
  expect((await cluster(clip('empty'), ONE)).rows).toMatchObject([{ speaker: '', status: 'empty file' }]);
});

test('a part that ends before it starts says so', async () => {
  const { rows } = await cluster({ path: clip('0-0'), start: 3, end: 1 }, ONE);
  expect(rows).toMatchObject([{ status: 'ends before it starts' }]);
});

test('an abort from the progress callback rejects with its reason', async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort(new Error('enough'));
  await expect(cluster(at('audio'), { ...ONE, signal: controller.signal, onProgress })).rejects.toThrow('enough');
});

test.each([
  { speakers: 0 },
  { speakers: 2, maxSpeakers: 3 },
  { minSpeakers: 3, maxSpeakers: 2 },
  { channel: 'left' },
  { segment: Number.NaN },
  { method: 'best' },
  { method: 'glr', components: 8 },
  { method: 'eigenvoice', known: 'names.csv' },
  { refine: 2 },
  { queue: 'redis://:pass/word@127.0.0.1:1' },
  { queue: 'redis://:50%off@127.0.0.1:1' },
])('%j is wrong usage', async (options) => {
  await expect(cluster(at('audio'), { ...ONE, ...options })).rejects.toThrow(UsageError);
});

describe("another program's vectors", () => {
  const random = new Random(1);
  const centres = Array.from({ length: 3 }, () => Array.from({ length: 32 }, () => random.normal()));
  const vectors = Array.from({ length: 30 }, (_, i) => centres[i % 3].map((x) => x + 0.2 * random.normal()));
  vectors[4].fill(0);
  vectors[5][7] = Number.NaN;
  const fileOf = (rows) => npy('<f8', [rows.length, 32], Float64Array.from(rows.flat()).buffer);
  const truth = vectors.map((_, i) => ({ path: `/clips/${99 - i}.wav`, speaker: `voice ${i % 3}` }));

  test('are named by row and come back in row order, whatever the order', async () => {
    const files = folderWith({ 'x.npy': fileOf(vectors), 'y.npy': fileOf(vectors.toReversed()) });
    const { rows } = await cluster(files('x.npy'), ONE);
    expect(rows.map(({ path }) => path)).toEqual(vectors.map((_, i) => String(i)));
    expect(rows.slice(4, 6).map(({ status }) => status)).toEqual([
      expect.stringMatching(/zeros/),
      expect.stringMatching(/NaN/),
    ]);
    expect(await evaluate(rows, truth)).toMatchObject({ clips: 28, accuracy: 1, skipped: 2, missing: 0 });
    const reversed = await cluster(files('y.npy'), ONE);
    expect(reversed.rows.map(({ speaker }) => speaker).reverse()).toEqual(rows.map(({ speaker }) => speaker));
  });

  test.each(['path\n', ''])('take their names from a plain table beside them (header %j)', async (header) => {
    const files = folderWith({ 'x.npy': fileOf(vectors), 'x.csv': header + truth.map(({ path }) => path).join('\n') });
    expect(await evaluate((await cluster(files('x.npy'), ONE)).rows, truth)).toMatchObject({ clips: 28, accuracy: 1 });
    await expect(cluster(files('x.npy'), { output: files('x.csv') })).rejects.toThrow(/one of the inputs/);
  });

  test('are refused with a table of another length, with audio, or with vectors of another size', async () => {
    const other = npy('<f4', [1, 2], Float32Array.of(1, 2).buffer);
    const files = folderWith({ 'x.npy': fileOf(vectors), 'y.npy': other, 'z.npy': other, 'z.csv': 'a.wav\nb.wav' });
    await expect(cluster(files('z.npy'), ONE)).rejects.toThrow(/z.npy has 1 rows but .*z.csv has 2/);
    await expect(cluster([files('x.npy'), at('audio')], ONE)).rejects.toThrow(/x.npy was made by another program/);
    await expect(cluster([files('x.npy'), files('y.npy')], ONE)).rejects.toThrow(/different models/);
  });
});

describe('known speakers', () => {
  test('keep their names, and examples name others without getting a row', async () => {
    const known = [
      { path: clip('0-0'), speaker: 'Ann' },
      { path: clip('1-0'), speaker: 'speaker-041' },
      { path: clip('1-1'), speaker: '' },
      { path: clip('lost'), speaker: 'speaker-050' },
    ];
    const notices = [];
    const inputs = ['0-1', '0-2', '1-0', '1-1', '1-2', '2-1', '2-2'].map(clip);
    const result = await cluster(inputs, { ...ONE, known, speakers: 3, onNotice: (notice) => notices.push(notice) });
    expect(result.rows.map(({ speaker }) => speaker)).toEqual([
      'Ann',
      'Ann',
      ...Array(3).fill('speaker-041'),
      'speaker-051',
      'speaker-051',
    ]);
    expect(notices).toEqual([expect.stringMatching(/lost.wav: file not found/)]);
  });

  test('a label holds for the parts of its file, and a narrower one wins', async () => {
    const path = clip('0-0');
    const known = [
      { path, speaker: 'Ann' },
      { path, start: 1.5, end: 3, speaker: 'Bo' },
    ];
    const parts = [
      { path, start: 0, end: 1.5 },
      { path, start: 1.501, end: 3 },
    ];
    const { rows } = await cluster(parts, { ...ONE, known, channel: 'each' });
    expect(rows.map(({ speaker }) => speaker)).toEqual(['Ann', 'Bo']);
  });

  test('a mono example names one side of a call', async () => {
    const sides = [1, 0].map((voice) => synthesise(VOICES[voice], 99, 3));
    const call = folderWith({ 'call.wav': encodeWav(sides, 16000) })('call.wav');
    const known = ['0-0', '1-0'].map((name) => ({ path: clip(name), speaker: name }));
    const notices = [];
    const onNotice = (notice) => notices.push(notice);
    const { rows } = await cluster(call, { ...ONE, known, channel: 2, speakers: 2, onNotice });
    expect(rows).toMatchObject([{ channel: 2, speaker: '0-0' }]);
    expect(notices).toEqual([]);
  });

  test('an earlier result and its vectors take new audio without the old, and rename nobody', async () => {
    const old = folderWith(voiceFiles(2, 2));
    await embed(old('audio'), { ...ONE, output: old('old.npy') });
    const before = await cluster(old('old.npy'), { ...ONE, speakers: 2, output: old('result.csv') });
    rmSync(old('audio'), { recursive: true });
    const after = await cluster([old('old.npy'), clip('1-3')], { ...ONE, known: old('result.csv') });
    expect(speakersOf(after)).toEqual({ ...speakersOf(before), '1-3': speakersOf(before)['1-0'] });
  });

  test.each([
    [
      [
        ['0-0', 'Ann'],
        ['0-0', 'Bo'],
      ],
      {},
      /as both "Ann" and "Bo"/,
    ],
    [[['lost', 'Ann']], {}, /none of the clips .* can be used/],
    [
      [
        ['0-0', 'Ann'],
        ['1-0', 'Bo'],
      ],
      { maxSpeakers: 1 },
      /2 are named already/,
    ],
  ])('%j is refused', async (pairs, options, message) => {
    const known = pairs.map(([name, speaker]) => ({ path: clip(name), speaker }));
    await expect(cluster(clip('0-0'), { ...ONE, ...options, known })).rejects.toThrow(message);
  });
});
