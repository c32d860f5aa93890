import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decodeClip } from '../../bench/decode.js';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { streamClips } from '../../src/speech/scan/scan.js';
import { expectClose } from '../support/arrays.js';
import { audioFolder, FILTERBANK, joined, scan, testExtractor } from '../support/audio.js';

const { folder, save } = audioFolder();
const saveWav = (name, samples) => save(name, encodeWav(samples, 16000));
const [low, high] = [0, 1].map((i) => synthesise(VOICES[i], i, 5));
const silence = (seconds) => new Float32Array(16000 * seconds);
const lowPath = saveWav('low.wav', low);
const highPath = saveWav('high.wav', high);
const statuses = ({ clips }) => clips.map(({ status }) => status);

test('rows come in input order, with the same outputs for any order, batch and thread count', async () => {
  const paths = Array.from({ length: 9 }, (_, i) => saveWav(`${i}.wav`, (i % 2 ? low : high).subarray(2000 * i)));
  const forward = await scan(paths);
  const backward = await scan(paths.toReversed(), {}, 2);
  expect(forward.clips.map(({ path }) => path)).toEqual(paths);
  expect(forward.clips[0]).toMatchObject({ status: 'ok', duration: 5, speech: forward.outputs[0].frames / 100 });
  expect(backward.outputs.toReversed()).toEqual(forward.outputs);
});

test('what cannot be used gets a reason, and the others their own outputs', async () => {
  const result = await scan([
    join(folder, 'missing.wav'),
    lowPath,
    folder,
    saveWav('no-samples.wav', silence(0)),
    { path: 'nan', audio: { samples: low.with(999, NaN), sampleRate: 44100 } },
    { path: 'rate', audio: { samples: low, sampleRate: 0 } },
    { path: lowPath, channel: 2 },
    { path: lowPath, start: 9, end: 10 },
    { path: lowPath, start: 1, end: 1 },
    { path: 'held', audio: { samples: joined(low, high).subarray(low.length), sampleRate: 16000 } },
    highPath,
  ]);
  expect(statuses(result)).toEqual([
    'file not found',
    'ok',
    'not a regular file',
    'empty: it holds no samples',
    'has NaN or infinite samples',
    'sample rate of 0 Hz is outside 1000 to 768000',
    'has no channel 2, only 1',
    'starts after the end of the recording',
    'too short',
    'ok',
    'ok',
  ]);
  expect(result.outputs.length).toBe(3);
  expect(result.clips[9]).not.toHaveProperty('audio');
  expectClose(result.outputs[1].mean, result.outputs[2].mean, 0.02);
});

test.skipIf(process.platform === 'win32')('a FIFO without a writer is refused at once', async () => {
  execFileSync('mkfifo', [join(folder, 'pipe.wav')]);
  expect(statuses(await scan([join(folder, 'pipe.wav')]))).toEqual(['not a regular file']);
});

test.each(['throw', 'exit', 'hang'])('a worker that fails by a %s costs that file alone', async (fault) => {
  const clips = [lowPath, saveWav('fatal.wav', low.subarray(0, 12000)), highPath].map((path) => ({ path }));
  const request = { id: testExtractor('faulty'), settings: { filterbank: FILTERBANK, fault } };
  const rows = [];
  const keep = (batch) => void rows.push(...batch);
  await withEngine({ threads: 1 }, (engine) =>
    streamClips(engine, clips, {}, request, keep, fault === 'hang' ? 2 : 30),
  );
  expect(rows.map(({ index, clip, output }) => [index, clip.status.split(':')[0], output !== undefined])).toEqual([
    [0, 'ok', true],
    [1, 'decoder failed', false],
    [2, 'ok', true],
  ]);
});

describe('channels', () => {
  const call = saveWav('call.wav', [low, high]);

  test('each side of a call is its own clip', async () => {
    const { outputs } = await scan([lowPath, highPath]);
    const each = await scan([call, { path: call, channel: 2 }], { channel: 'each' });
    expect(each.clips.map(({ channel }) => channel)).toEqual([1, 2, 2]);
    expect(each.outputs).toEqual([...outputs, outputs[1]]);
    expect((await scan([call], { channel: 2 })).outputs).toEqual([outputs[1]]);
  });

  test('the mix keeps a voice on one channel, and channels out of phase', async () => {
    const inverted = low.map((x) => -x);
    const late = [low, inverted].map((channel) => joined(silence(3), channel));
    const layouts = [[silence(5), low], [low, inverted], late, [silence(5), inverted, low]];
    const { outputs } = await scan([lowPath, ...layouts.map((channels, i) => saveWav(`mix${i}.wav`, channels))]);
    expect(outputs.length).toBe(5);
    for (const { mean } of outputs) expectClose(mean, outputs[0].mean, 0.01);
  });
});

describe('parts of a file', () => {
  const turns = Array.from({ length: 20 }, (_, i) => joined(i % 2 ? high : low, silence(5)));
  const long = saveWav('long.wav', joined(...turns));

  test('each gives what it would as a file of its own, however they overlap', async () => {
    const random = new Random(1);
    const parts = Array.from({ length: 40 }, () => ({
      path: long,
      start: 10 + random.below(2),
      end: 13 + random.below(3),
    }));
    const clips = [{ path: long }, { path: long, start: 50 }, { path: long, end: 5 }, ...parts];
    const arena = Arena.create();
    const alone = [];
    for (const clip of clips)
      alone.push({ path: 'copy', audio: { samples: await decodeClip(arena, clip), sampleRate: 16000 } });
    const result = await scan(clips);
    expect(result.clips.map(({ duration }) => duration)).toEqual(clips.map(({ start = 0, end = 200 }) => end - start));
    expect(result.outputs).toEqual((await scan(alone)).outputs);
    expect(result.outputs[0].windows).toBe(3);
  });

  test('segments hold about the given seconds of speech, at their times in the file', async () => {
    const { clips, outputs } = await scan([{ path: long, start: 10 }], { segment: 2 });
    const [whole] = (await scan([{ path: long, start: 10 }])).outputs;
    expect(outputs.reduce((sum, { frames }) => sum + frames, 0)).toBe(whole.frames);
    let frames = 0;
    for (const [i, output] of outputs.slice(0, -1).entries()) {
      frames += output.frames;
      expect(Math.abs(frames - 200 * (i + 1))).toBeLessThanOrEqual(50);
    }
    expect(clips[0].start).toBeCloseTo(10, 0);
    for (const [i, { start, end }] of clips.entries()) {
      expect(start).toBeGreaterThanOrEqual(clips[i - 1]?.end ?? 10);
      for (const time of [start, end]) expect((time + 0.06) % 10).toBeLessThan(5.12);
    }
  });

  test('segments are cut in pauses', async () => {
    const words = [1.7, 2.2, 1.9, 2.1].map((seconds, seed) => synthesise(VOICES[0], seed, seconds));
    const path = saveWav('words.wav', joined(...words.flatMap((word) => [word, silence(1)])));
    const [{ speech }] = (await scan([path])).clips;
    const { clips } = await scan([path], { segment: speech / 4 });
    expect(clips).toHaveLength(4);
    for (const [i, { start }] of clips.slice(1).entries()) expect(start - clips[i].end).toBeGreaterThan(0.9);
  });

  test('a remainder stands alone from half a segment up, and else joins the segment before it', async () => {
    const trailing = saveWav('trailing.wav', joined(low, silence(100)));
    const [{ speech }] = (await scan([lowPath])).clips;
    for (const [share, count] of [
      [0.5, 1],
      [2.4, 2],
      [2.6, 3],
    ]) {
      const { clips, outputs } = await scan([lowPath, trailing], { segment: speech / share });
      expect(clips.length).toBe(2 * count);
      expect(outputs.slice(count)).toEqual(outputs.slice(0, count));
    }
  });
});

test('an end past the recording is brought back to it', async () => {
  const path = save('short.wav', encodeWav(synthesise(VOICES[1], 1, 3), 16000));
  const { clips } = await scan([{ path, end: 100_000 }, { path, start: 2.95, end: 4 }, { path, end: 2.5 }, { path }]);
  expect(clips.map(({ end }) => end)).toEqual([3, 3, 2.5, undefined]);
});
