import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const { cluster, embed, UsageError } = library;

test.each([
  ['cluster', ['a.wav']],
  ['embed', ['a.wav']],
  ['train', ['labels.csv']],
  ['exportClips', ['result.csv', 'out']],
  ['split', ['result.csv']],
  ['runWorker', []],
  ['trainMixture', ['a.wav']],
  ['classify', ['a.wav', {}]],
])('%s refuses an unknown option', async (name, args) => {
  const error = await new Map(Object.entries(library))
    .get(name)(...args, { numSpeakers: 2 })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(/unknown option "numSpeakers"; the options are .*threads/);
});

test.each([
  [embed, { speakers: 2 }, /unknown option "speakers"/],
  [cluster, { constructor: 1 }, /unknown option "constructor"/],
  [cluster, { onProgress: true }, /must be a function/],
  [cluster, { method: 'eigenvoice', theta: 1 }, /theta must be/],
  [cluster, { method: 'eigenvoice', components: 2.5 }, /components must be a whole number/],
  [cluster, { method: 'glr', cepstra: 40 }, /cepstra must be/],
  [cluster, { method: 'supervector', firstStage: 'best' }, /first-stage must be one of/],
])('bad options are refused: %#', (call, options, message) => expect(call('a.wav', options)).rejects.toThrow(message));

const LIST = '../audio/0-0.wav\n';
const at = folderWith({
  ...voiceFiles(1, 1),
  'uploads/3f9a': LIST,
  'uploads/clip.wav': LIST,
  'uploads/clip.txt': LIST,
  'uploads/clip.csv': `path\n${LIST}`,
  'unpacked/wav.scp': `a ${LIST}`,
});

test.each(['3f9a', 'clip.wav'])('the uploaded text %s is a clip that is not audio', async (name) => {
  const { clips } = await embed([at('uploads', name), at('audio')]);
  expect(clips.map(({ path, status }) => [path, status])).toEqual([
    [at('audio/0-0.wav'), 'ok'],
    [at('uploads', name), 'not audio: text'],
  ]);
});

test.each(['uploads/clip.txt', 'uploads/*.csv', 'unpacked', 'unpacked/wav.scp'])('%s is not followed unasked', (name) =>
  expect(cluster(at(name))).rejects.toThrow(/lists: true/),
);

test.each(['3f9a', 'clip.txt'])('%s is a list when asked for, and on the command line', async (name) => {
  expect((await cluster(at('uploads', name), { lists: true })).rows).toMatchObject([{ path: at('audio/0-0.wav') }]);
  expect((await voicesort(['cluster', at('uploads', name)])).stdout).toContain('0-0.wav,speaker-001');
});
