import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { BUNDLED, loadEmbedder } from '../../src/embedding/models.js';
import { embedSpans } from '../../src/embedding/spans.js';
import { cluster, embed } from '../../src/index.js';
import { row } from '../../src/numeric/matrix.js';
import { embedHalves } from '../../src/pipeline/halves.js';
import { withEngine } from '../../src/runtime/engine.js';
import { prepareFilterbank } from '../../src/speech/filterbank.js';
import { extractFrames } from '../../src/speech/frames.js';
import { loadExtractor } from '../../src/speech/scan/extractor.js';
import { openVectorFile, readVectors } from '../../src/store/vector-file.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const IVECTOR = { threads: 1, model: 'ivector' };

test.each(BUNDLED)('the bundled model $name has the id that its table gives', async ({ name, id }) => {
  expect((await withEngine({}, (engine) => loadEmbedder(engine, name))).id).toBe(id);
});

test('stored vectors choose their bundled model for new audio', async () => {
  const at = folderWith(voiceFiles(2, 3));
  await embed([at('audio/0-0.wav'), at('audio/1-0.wav')], { ...IVECTOR, output: at('old.npy') });
  const mixed = await cluster([at('old.npy'), at('audio')], { threads: 1 });
  expect(mixed.rows).toEqual((await cluster(at('audio'), IVECTOR)).rows);
});

test('row and bandwidth travel with a clip, also from a table that has no bandwidth', async () => {
  const wide = synthesise(VOICES[0], 0, 3);
  const halved = wide.filter((_, i) => i % 2 === 0);
  const at = folderWith({ 'in/a.wav': '', 'in/b.wav': encodeWav(halved, 8000), 'in/c.wav': encodeWav(wide, 16000) });
  const { clips } = await embed(at('in'), { ...IVECTOR, output: at('v.npy') });
  expect(clips.map((clip) => clip.row)).toEqual([undefined, 0, 1]);
  const stored = async () => {
    const file = await openVectorFile(at('v.npy'));
    await readVectors(file, new Float32Array(file.rows * file.cols));
    return file.clips.map(({ bandwidth }) => bandwidth);
  };
  expect(await stored()).toEqual([undefined, 'narrow', 'wide']);
  writeFileSync(at('v.csv'), readFileSync(at('v.csv'), 'utf8').replace('bandwidth', 'other'));
  expect(await stored()).toEqual([undefined, 'narrow', 'wide']);
});

test('many overlapping spans each get the vector that they would get alone', () =>
  withEngine({}, async (engine) => {
    const { arena } = engine;
    const extractor = (await loadExtractor((await loadEmbedder(engine)).extractor))(arena);
    const filterbank = prepareFilterbank(arena, extractor.filterbank);
    const samples = arena.matrix(1, 80000, synthesise(VOICES[0], 0, 5)).data;
    const frames = extractFrames(arena, filterbank, samples);
    const stretch = { ...frames, hop: filterbank.hop, samples, lead: frames.start };
    const spans = Array.from({ length: 40 }, (_, i) => ({ from: 2 * i, to: 2 * i + 100 }));
    const vectors = await embedSpans(arena, extractor, stretch, spans);
    expect(vectors).toHaveLength(40);
    expect(await embedSpans(arena, extractor, stretch, [spans[35]])).toEqual([vectors[35]]);
    expect(vectors[0]).not.toEqual(vectors[35]);
  }));

test('halves come from an eighth of the audio, whatever its order, and are nearest to their own voice', async () => {
  const audio = Array.from({ length: 16 }, (_, i) => ({ samples: synthesise(VOICES[i % 2], i, 4), sampleRate: 16000 }));
  const halvesOf = async (order) => {
    const embedded = await embed(order, IVECTOR);
    const sources = order.map((samples, i) => ({ path: String(i), audio: samples }));
    const halves = await withEngine({ threads: 1 }, async (engine) =>
      embedHalves(engine, await loadEmbedder(engine, 'ivector'), embedded, sources),
    );
    for (const { row: own, parts } of halves) {
      const score = (at) => parts[0].vector.reduce((sum, x, j) => sum + x * row(embedded.vectors, at)[j], 0);
      expect(score(own)).toBeGreaterThan(score(own ^ 1));
    }
    return halves.map(({ parts }) => parts);
  };
  const halves = await halvesOf(audio);
  expect(halves).toHaveLength(2);
  expect(await halvesOf(audio.toReversed())).toEqual(halves);
});
