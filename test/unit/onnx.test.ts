import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { createFeaturiser } from '../../src/embedding/onnx/features.js';
import { cluster, embed, VoicesortError } from '../../src/index.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, toRows } from '../support/arrays.js';
import { joined } from '../support/audio.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { onnxModel, poolingModel } from '../support/onnx.js';
import { columnMeans, kaldiFeatures, nemoFeatures } from '../support/toolkits.js';

const SPEECH = synthesise(VOICES[0], 0, 1.5);
const FRAMES = ['B', 'T', 80];
const WESPEAKER = { gain: 32768, window: 'hamming' };
const THREE_D = { gain: 1, window: 'povey' };

async function vectorOf(model, samples = SPEECH) {
  const at = folderWith({ 'model.onnx': model });
  return (await embed({ samples, sampleRate: 16000 }, { model: at('model.onnx'), threads: 1 })).vectors.data;
}
const pooled = (rows) => columnMeans(rows.map((row) => row.map(Math.abs)));

test('features match the plain references at any length, level and offset', () => {
  const arena = Arena.create();
  const signals = fc.tuple(fc.nat(), fc.integer({ min: 800, max: 3000 }), fc.constantFrom(1e-5, 0.3));
  const property = fc.property(signals, ([seed, length, level]) => {
    const random = new Random(seed);
    const samples = arena.f32(length);
    for (let i = 0; i < length; i++) samples[i] = level * (1 + random.normal());
    const of = (features) =>
      toRows(createFeaturiser(arena, { bands: 80, window: 400, hop: 160, ...features })(arena, samples));
    for (const { gain, window } of [WESPEAKER, THREE_D])
      expectClose(
        of({ kind: 'kaldi', gain, taper: window }).flat(),
        kaldiFeatures(samples, { gain, window }).flat(),
        5e-3,
      );
    const nemo = nemoFeatures(samples, { size: 400, bands: 80 });
    const byBand = nemo[0].flatMap((_, band) => nemo.map((row) => row[band]));
    if (level > 0.1) expectClose(of({ kind: 'nemo', gain: 1, taper: 'hann' }).flat(), byBand, 5e-3);
  });
  fc.assert(property, { seed: 1, numRuns: 8 });
});

describe('each toolkit gets its own features', () => {
  test.each([
    ['WeSpeaker, by its names', 'feats', FRAMES, {}, WESPEAKER],
    ['WeSpeaker, by metadata', 'x', FRAMES, { framework: 'wespeaker', normalize_samples: 0 }, WESPEAKER],
    ['WeSpeaker with 40 bands', 'feats', ['B', 'T', 40], {}, { ...WESPEAKER, bands: 40 }],
    ['3D-Speaker, by its names', 'feature', FRAMES, {}, THREE_D],
    [
      '3D-Speaker, by metadata',
      'x',
      FRAMES,
      { framework: '3d-speaker', feature_normalize_type: 'global-mean' },
      THREE_D,
    ],
  ])('%s', async (_, input, shape, metadata, toolkit) => {
    expectClose(await vectorOf(poolingModel(input, shape, metadata)), pooled(kaldiFeatures(SPEECH, toolkit)), 2e-3);
  });

  test.each([
    ['by its names', {}, { size: 400, bands: 80 }],
    [
      'by metadata',
      { framework: 'nemo', window_size_ms: 30, window_type: 'hann', feat_dim: 64 },
      { size: 480, bands: 64 },
    ],
  ])('NeMo, %s, with its length and its second output', async (_, metadata, toolkit) => {
    const model = onnxModel({
      inputs: [
        ['audio_signal', ['B', toolkit.bands, 'T']],
        ['length', ['B'], 'int64'],
      ],
      outputs: [
        ['logits', ['B']],
        ['embs', ['B', toolkit.bands]],
      ],
      nodes: [
        ['Cast', ['length'], 'logits', { to: 1 }],
        ['ReduceL1', ['audio_signal'], 'sums', { axes: [2], keepdims: 0 }],
        ['Div', ['sums', 'logits'], 'embs'],
      ],
      metadata,
    });
    expectClose(await vectorOf(model), pooled(nemoFeatures(SPEECH, toolkit)), 2e-3);
  });
});

/** Gives the mean magnitude of its samples, and their number. */
const waveformModel = (shape, metadata = {}) =>
  onnxModel({
    inputs: [['waveform', shape]],
    outputs: [['output', ['B', 2]]],
    nodes: [
      ['Flatten', ['waveform'], 'row', { axis: 0 }],
      ['Abs', ['row'], 'magnitudes'],
      ['ReduceMean', ['magnitudes'], 'level', { axes: [1] }],
      ['Equal', ['row', 'row'], 'trues'],
      ['Cast', ['trues'], 'ones', { to: 1 }],
      ['ReduceL1', ['ones'], 'count', { axes: [1] }],
      ['Concat', ['level', 'count'], 'output', { axis: 1 }],
    ],
    metadata,
  });

describe('waveform models', () => {
  const levelOf = (samples) => samples.reduce((sum, x) => sum + Math.abs(x), 0) / samples.length;
  const level = levelOf(SPEECH);

  test.each([
    [['B', 'T'], {}, 1],
    [['B', 1, 'T'], {}, 1],
    [['T'], { normalize_samples: 0 }, 32768],
  ])('of shape %j get every sample', async (shape, metadata, gain) => {
    const [mean, count] = await vectorOf(waveformModel(shape, metadata));
    expect(mean / gain).toBeCloseTo(level, 5);
    expect(count).toBe(SPEECH.length);
  });

  test('a long recording goes through in windows of at most 30 s', async () => {
    const long = joined(...new Array(3).fill(synthesise(VOICES[0], 0, 40)));
    const [mean, count] = await vectorOf(waveformModel(['B', 'T']), long);
    expect(mean).toBeCloseTo(levelOf(long), 4);
    expect(count).toBe(30 * 16000);
  });

  test('a long pause is left out', async () => {
    const pause = new Float32Array(10 * 16000);
    const [, count] = await vectorOf(waveformModel(['B', 'T']), joined(pause, SPEECH, pause, SPEECH, pause));
    expect(count / SPEECH.length).toBeGreaterThan(1.7);
    expect(count / SPEECH.length).toBeLessThan(2.3);
  });

  test.each([8000, 48000])('a fixed length of %i samples is filled', async (length) => {
    const [mean, count] = await vectorOf(waveformModel([1, length]));
    expect(mean).toBeCloseTo(level, 5);
    expect(count).toBe(length);
  });
});

test.each([
  [
    'no framework',
    poolingModel('x', FRAMES),
    /no "framework".*"x" \(float32 B × T × 80\).*wespeaker, 3d-speaker, nemo/,
  ],
  ['an unknown framework', poolingModel('x', FRAMES, { framework: 'other' }), /framework "other" is unknown/],
  ['another rate', poolingModel('feats', FRAMES, { sample_rate: 8000 }), /sample_rate is 8000/],
  ['another normalisation', poolingModel('feats', FRAMES, { feature_normalize_type: 'z' }), /normalize_type is "z"/],
  ['a long window', poolingModel('feats', FRAMES, { window_size_ms: 64 }), /window_size_ms is 64/],
  ['four axes', poolingModel('feats', ['B', 3, 'T', 80]), /not batch × frames × bands/],
  ['no pooling over time', poolingModel('feats', FRAMES, {}, 2), /grows with the audio/],
  ['its end cut off', poolingModel('feats', FRAMES).subarray(0, 40), /not an ONNX file: it is cut off/],
  ['no bytes', '', /not an ONNX file/],
  ['a pointer for content', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
])('a model with %s is refused, by name and with the cause', async (_, model, message) => {
  const error = await vectorOf(model).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(VoicesortError);
  expect(error.message).toMatch(/^cannot use the model .*model\.onnx: /);
  expect(error.message).toMatch(message);
});

test('weights in a second file count in the id, and a vector of zeros is no embedding', async () => {
  const model = onnxModel({
    inputs: [['feats', FRAMES]],
    outputs: [['embs', ['B', 80]]],
    weights: [['gains', [80], 'model.data']],
    nodes: [
      ['ReduceL1', ['feats'], 'sums', { axes: [1], keepdims: 0 }],
      ['Mul', ['sums', 'gains'], 'embs'],
    ],
  });
  const at = folderWith({ 'model.onnx': model });
  const withGain = (gain) => {
    writeFileSync(at('model.data'), new Float32Array(80).fill(gain));
    return embed({ samples: SPEECH, sampleRate: 16000 }, { model: at('model.onnx'), threads: 1 });
  };
  const [one, zero] = [await withGain(1), await withGain(0)];
  expect(one.model).not.toBe(zero.model);
  expect([one, zero].map(({ clips }) => clips[0].status)).toEqual(['ok', 'its vector is all zeros']);
});

test('shards, segments and threads give the result of one run, and new audio needs the same model', async () => {
  const at = folderWith({ ...voiceFiles(3, 3, 5), 'model.onnx': poolingModel('feats', FRAMES) });
  const options = { model: at('model.onnx'), segment: 2 };
  for (const i of [1, 2]) await embed(at('audio'), { ...options, threads: 1, shard: `${i}/2`, output: at(`${i}.npy`) });
  const { rows } = await cluster(at('audio'), { ...options, threads: 3 });
  expect(rows.length).toBeGreaterThan(9);
  expect((await cluster(at('*.npy'))).rows).toEqual(rows);
  await expect(cluster([at('*.npy'), { samples: SPEECH, sampleRate: 16000 }])).rejects.toThrow(/model onnx-.*--model/);
});

test('an abort while the network runs ends the run cleanly', async () => {
  const layers = Array.from({ length: 300 }, (_, i) => ['Sin', [i === 0 ? 'waveform' : `h${i}`], `h${i + 1}`]);
  const model = onnxModel({
    inputs: [['waveform', ['B', 'T']]],
    outputs: [['embs', ['B', 1]]],
    nodes: [...layers, ['ReduceL1', ['h300'], 'embs', { axes: [1] }]],
  });
  const at = folderWith({ ...voiceFiles(2, 2, 20), 'model.onnx': model });
  // The delays catch the threads as they load the runtime, and in the midst of its work.
  for (const delay of [0, 20, 40, 80, 120, 160, 240, 320]) {
    const controller = new AbortController();
    const abort = () => controller.abort(new Error('stop'));
    const onProgress = ({ stage, done }) => stage === 'embed' && (done > 0 ? abort() : setTimeout(abort, delay));
    const options = { model: at('model.onnx'), threads: 3, signal: controller.signal, onProgress };
    await expect(embed(at('audio'), options)).rejects.toThrow('stop');
  }
});
