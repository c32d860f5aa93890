import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NOT_SPEECH, SEVERAL_VOICES } from '../../src/clip.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { loadEmbedder } from '../../src/embedding/models.js';
import { runNetwork } from '../../src/embedding/neural/network.js';
import { embedStatistics } from '../../src/embedding/neural/pooling.js';
import { hasSeveralVoices } from '../../src/embedding/neural/voices.js';
import { cluster, embed } from '../../src/index.js';
import { row, rowRange } from '../../src/numeric/matrix.js';
import { analyse, takeLog } from '../../src/numeric/spectrum.js';
import { addToRow } from '../../src/numeric/vector.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { prepareFilterbank } from '../../src/speech/filterbank.js';
import { joined, melody } from '../support/audio.js';
import { cosine, sum } from '../support/vectors.js';

const audio = (samples) => ({ samples, sampleRate: 16000 });
const statuses = async (...clips) => (await cluster(clips.map(audio), { threads: 1 })).rows.map(({ status }) => status);

test('the front end and the int8 kernels give what PyTorch gives in floats', () =>
  withEngine({ threads: 1 }, async (engine) => {
    const { arena } = engine;
    const expected = JSON.parse(readFileSync('test/support/float-network.json', 'utf8'));
    const samples = arena.f32(31400);
    for (let i = 0, t = 0; i < samples.length; t = ++i / 16000) {
      const phase = 2 * Math.PI * (120 * t + 15 * t * t);
      for (let k = 1; k <= 40; k++) samples[i] += (Math.sin(k * phase) * (1.2 + Math.sin(k / 3 + 9 * t))) / k;
      samples[i] *= 0.025 * (3 + Math.sin(25 * t));
    }
    const model = (await loadEmbedder(engine, 'neural')).extractor.settings;
    const filterbank = prepareFilterbank(arena, model.filterbank);
    const { energies: all } = analyse(arena, filterbank, samples, sum([...samples]) / samples.length);
    // The level of the speech is the one thing that is given.
    takeLog(arena, all.data, Math.exp(Math.max(...expected.frame)) / Math.max(...row(all, 40)), filterbank.floor);
    const energies = rowRange(all, 0, 96);
    for (const [band, value] of expected.frame.entries()) expect(row(energies, 40)[band]).toBeCloseTo(value, 1);

    const speech = Int32Array.from({ length: 96 }, (_, i) => i);
    const pass = runNetwork(arena, model, { energies, speech }, { meanSteps: 8 });
    for (let step = 1; step < 8; step++) addToRow(arena, pass.statistics, 0, pass.statistics, step);
    const vector = [...row(embedStatistics(arena, model, pass.statistics), 0)];
    expect(cosine(vector.slice(0, expected.voice.length), expected.voice)).toBeGreaterThan(0.998);
    expect(cosine(vector.slice(expected.voice.length), expected.timbre)).toBeGreaterThan(0.998);
    expect(Math.hypot(...vector)).toBeCloseTo(1, 5);
    for (const [block, odds] of expected.speech.entries())
      expect(Math.abs(pass.speech[block] - odds)).toBeLessThan(0.3);
  }));

test('a vector does not change with the gain, and a long clip gives nearly that of its start', async () => {
  const long = joined(...Array.from({ length: 20 }, (_, seed) => synthesise(VOICES[2], seed, 5)));
  const start = long.subarray(0, 16000 * 10);
  const { vectors } = await embed(
    [start, start.map((value) => value / 8), long, synthesise(VOICES[1], 0, 10)].map(audio),
  );
  const [own, quiet, whole, other] = [0, 1, 2, 3].map((i) => [...row(vectors, i)]);
  expect(cosine(own, quiet)).toBeGreaterThan(0.999);
  expect(cosine(own, whole)).toBeGreaterThan(0.9);
  expect(cosine(own, other)).toBeLessThan(0.7);
});

test('a clip with two voices gets no speaker, however long it is', async () => {
  const turns = (count) => joined(...Array.from({ length: count }, (_, i) => synthesise(VOICES[i % 2], i, 3)));
  expect(await statuses(turns(1), turns(2), turns(50))).toEqual(['ok', SEVERAL_VOICES, SEVERAL_VOICES]);
});

test('pieces that differ in their timbre alone, as from two microphones, are one voice', () => {
  const arena = Arena.create();
  const several = (voices, timbres) => {
    const pieces = arena.matrix(12, 32);
    for (let i = 0; i < 12; i++) {
      const side = Number(i >= 6);
      pieces.data.set(voices[side], 32 * i);
      pieces.data.set(timbres[side], 32 * i + 16);
    }
    return hasSeveralVoices(arena, pieces, 16);
  };
  const [voice, alike, unlike] = [
    [0.8, 0],
    [0.48, 0.64],
    [0, 0.8],
  ];
  const microphones = [
    [0.6, 0],
    [0, 0.6],
  ];
  expect([several([voice, alike], microphones), several([voice, unlike], microphones)]).toEqual([false, true]);
});

test('music gets no speaker, and speech over it keeps its own', async () => {
  const [music, voice] = [melody(6), synthesise(VOICES[0], 1, 6)];
  expect(
    await statuses(
      music,
      voice.map((value, i) => value + 0.1 * music[i]),
    ),
  ).toEqual([NOT_SPEECH, 'ok']);
});
