import { writeFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { classify, trainMixture } from '../../src/index.js';
import { scoreLabels } from '../../src/metrics/scores.js';
import { eigenvoice } from '../../src/papers/eigenvoice.js';
import { glr } from '../../src/papers/glr.js';
import { cepstralExtractor } from '../../src/papers/models/clip-cepstra.js';
import { sampleSpeech } from '../../src/papers/models/speech-sample.js';
import { ownSupervectors, readSupervectors } from '../../src/papers/models/supervectors.js';
import { CLIP_LIMITS } from '../../src/papers/papers.js';
import { supervector, supervectorSettings } from '../../src/papers/supervector.js';
import { trainSupervector } from '../../src/papers/supervector-training.js';
import { utteranceGmm } from '../../src/papers/utterance-gmm.js';
import { Engine, withEngine } from '../../src/runtime/engine.js';
import { toRows } from '../support/arrays.js';
import { folderWith } from '../support/files.js';

const engine = new Engine({ threads: 2 });
afterAll(() => engine.close());

const clipOf = (samples, path = 'clip') => ({ path, audio: { samples, sampleRate: 16000 } });
const clips = Array.from({ length: 18 }, (_, i) => ({
  ...clipOf(synthesise(VOICES[i % 3], i, 3), `clip ${i}`),
  speaker: `voice ${i % 3}`,
}));
const truth = clips.map(({ speaker }) => speaker);
const silence = clipOf(new Float32Array(16000));
const SETTINGS = supervectorSettings({}, false);

describe.each(Object.entries({ eigenvoice, supervector, glr, 'utterance-gmm': utteranceGmm }))('%s', (name, method) => {
  test('tells three synthetic voices apart, the same on any number of threads', async () => {
    const { grouping } = await method(engine, clips, { speakers: 3 });
    expect(scoreLabels(grouping.labels, truth).randIndex).toBe(0);
    expect(Math.min(...grouping.confidence)).toBeGreaterThan(0.5);
    expect((await withEngine({ threads: 1 }, (one) => method(one, clips, { speakers: 3 }))).grouping).toEqual(grouping);
    expect(new Set((await method(engine, clips, {})).grouping.labels).size).toBe(3);
  });

  test.each([
    ['one clip', [clips[0]], {}, 1],
    ['two clips', clips.slice(0, 2), {}, 2],
    ['two clips of one speaker', [clips[0], clips[3]], { speakers: 1 }, 1],
    ['identical clips', [clips[0], clips[0], clips[0]], {}, 1],
    ['identical clips that must be split', [clips[0], clips[0], clips[0]], { speakers: 2 }, 2],
    ['more speakers than clips', clips.slice(0, 3), { speakers: 9 }, 3],
    ['a clip and silence', [silence, clips[0]], { minSpeakers: 2 }, 1],
    ['only silence', [silence, silence], {}, 0],
  ])('is sensible on %s', async (_, some, options, speakers) => {
    const { clips: rows, vectors, grouping } = await method(engine, some, options);
    expect(rows.length).toBe(some.length);
    expect(grouping.labels.length).toBe(rows.filter(({ status }) => status === 'ok').length);
    expect(new Set(grouping.labels).size).toBe(speakers);
    expect([...vectors.data].every(Number.isFinite)).toBe(true);
    expect(grouping.confidence.every((value) => value >= 0 && value <= 1)).toBe(true);
  });

  test('refuses more clips than its limit before it reads one', async () => {
    const unread = new Engine();
    const many = new Array(CLIP_LIMITS[name] + 1).fill({ path: '/no/such.wav' });
    await expect(method(unread, many, {})).rejects.toThrow(/takes at most .*--method auto/);
    expect(unread.times).toEqual([]);
  });
});

test.each([
  [supervector, { refine: 1 }, /needs a PLDA model/],
  [supervector, { firstStage: 'llr' }, /needs a PLDA model/],
  [supervector, { model: 'm', components: 8 }, /the model fixes/],
])('bad options are refused: %# %o', (method, options, message) =>
  expect(method(engine, clips, options)).rejects.toThrow(message),
);

test('a trained model serves every first stage', async () => {
  const model = folderWith()('model.safetensors');
  const { bytes } = await trainSupervector(engine, clips, { components: 8, segment: 1, ubmClips: clips.slice(0, 6) });
  writeFileSync(model, bytes);
  for (const firstStage of ['kmeans', 'ward', 'llr']) {
    const { grouping } = await supervector(engine, clips, { model, firstStage, speakers: 3 });
    expect(scoreLabels(grouping.labels, truth).randIndex).toBe(0);
  }
  expect([...(await supervector(engine, [clips[0]], { model })).grouping.labels]).toEqual([0]);
});

test('training says what it lacks', async () => {
  await expect(trainSupervector(engine, clips.slice(0, 3), {})).rejects.toThrow(/several clips/);
  await expect(trainSupervector(engine, [clips[0], clips[3]], {})).rejects.toThrow(/two speakers/);
  await expect(trainSupervector(engine, clips, { ubmClips: [silence] })).rejects.toThrow(/audio for the UBM/);
});

test('speech over the budget is thinned evenly, and then read again in full', async () => {
  const whole = await sampleSpeech(engine, clips, SETTINGS, {});
  const budget = whole.frames.reduce((values, { data }) => values + data.length, 0) / 3;
  const thinned = await sampleSpeech(engine, clips, SETTINGS, { budget });
  expect([whole.whole, thinned.whole]).toEqual([true, false]);
  expect(thinned.frames.map(toRows)).toEqual(
    whole.frames.map((frames) => toRows(frames).filter((_, i) => i % 4 === 0)),
  );
  for (const options of [{}, { budget }]) {
    const { vectors, ubm } = await ownSupervectors(engine, engine.arena, clips, SETTINGS, {
      ...options,
      sizeFor: () => 4,
    });
    expect(vectors).toEqual((await readSupervectors(engine, engine.arena, clips, SETTINGS, ubm, {})).vectors);
  }
});

test('a very long clip keeps evenly spaced frames', () => {
  const extractor = cepstralExtractor(engine.arena, { ...SETTINGS, cepstra: 1 }, (_, frames) => [...frames.data]);
  const rows = 7001;
  for (let from = 0; from < 6 * rows; from += rows) {
    const energies = engine.arena.matrix(rows, 40);
    for (let i = 0; i < rows; i++) energies.data[40 * i] = from + i;
    extractor.add({ energies, speech: Int32Array.from({ length: rows }, (_, i) => i) });
  }
  extractor.end();
  const [kept] = extractor.flush();
  expect(kept.map((value) => Math.round((4 * value) / kept[1]))).toEqual(
    Array.from({ length: 10_502 }, (_, i) => 4 * i),
  );
});

test('one mixture per label classifies new clips', async () => {
  const audioOf = (voice) => clips.filter((_, i) => i % 3 === voice).map(({ audio }) => audio);
  const [low, high] = [audioOf(0), audioOf(1)];
  const mixtures = { low: await trainMixture(low.slice(1)), high: await trainMixture(high.slice(1)) };
  const rows = await classify([high[0], silence.audio, low[0]], mixtures);
  expect(rows.map(({ label }) => label)).toEqual(['high', '', 'low']);
});
