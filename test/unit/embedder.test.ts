import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { BUNDLED, cardOf, loadEmbedder } from '../../src/embedding/models.js';
import { cluster, embed } from '../../src/index.js';
import { withEngine } from '../../src/runtime/engine.js';
import { openVectorFile, readVectors } from '../../src/store/vector-file.js';
import { voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const IVECTOR = { threads: 1, model: 'ivector' };

test.each(BUNDLED)('the bundled model %s has the id that its card gives', async (name) => {
  expect((await withEngine({}, (engine) => loadEmbedder(engine, name))).id).toBe(cardOf(name).id);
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

test.each(BUNDLED)('%s tells telephone-band speech from wide, for every voice', async (model) => {
  const wide = VOICES.map((voice, i) => synthesise(voice, i, 3));
  const bandwidths = async (clips) =>
    (await embed(clips, { threads: 1, model })).clips.map(({ bandwidth }) => bandwidth);
  expect(await bandwidths(wide.map((samples) => ({ samples, sampleRate: 16000 })))).toEqual(wide.map(() => 'wide'));
  const halved = wide.map((samples) => ({ samples: samples.filter((_, i) => i % 2 === 0), sampleRate: 8000 }));
  expect(await bandwidths(halved)).toEqual(wide.map(() => 'narrow'));
});
