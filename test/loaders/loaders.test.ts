// The real `datasets`, lhotse, Kaldi and pyannote.metrics, which `.ci/loaders` installs, against what voicesort writes.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { cluster, evaluateDiarization, exportClips, readResult, split } from '../../src/index.js';
import { Random } from '../../src/random.js';
import { ROOT } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const voice = (i) => synthesise(VOICES[i], i, 4);
const at = folderWith({
  "it's a call.wav": encodeWav([voice(0), voice(1)], 16000),
  'dev00.wav': encodeWav(voice(2), 16000),
  'r.csv': `path,speaker,start,end,channel,text,id
it's a call.wav,Ann,0,3,1,-one,z
it's a call.wav,Ann-Marie,1,3,2,two,y
it's a call.wav,Ann,3,4,,three,x
dev00.wav,test,,,,,w
a.flac,Zoë,,,,cinq,v`,
});
const CLIPS = [
  ['Ann', 'three', 1],
  ['Ann', '-one', 3],
  ['Ann-Marie', 'two', 2],
  ['Zoë', 'cinq', 4],
  ['test', '', 4],
];

const PATH = `${process.env.PATH}:${process.env.LOADERS ?? `${ROOT}.cache/loaders`}/bin`;
const env = { ...process.env, PATH, LC_ALL: 'C.UTF-8', HF_HOME: at('cache'), HF_HUB_OFFLINE: '1' };
const run = (program, ...args) => execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' });
const python = (...args) => JSON.parse(run(`${PATH.split(':').at(-1)}/python`, `${ROOT}test/loaders/load.py`, ...args));
for (const name of ['a.flac', 'a.opus']) run('ffmpeg', '-i', at('dev00.wav'), at(name));

/** The seconds of each utterance, as Kaldi cuts them. It also holds the folder to the rules of `validate_data_dir.sh`. */
function kaldiLengths(folder) {
  const table = (name) =>
    readFileSync(`${folder}/${name}`, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => line.split(' '));
  const keys = (name) => table(name).map(([key]) => key);
  const sort = (...args) => execFileSync('sort', args, { cwd: folder, env: { ...env, LC_ALL: 'C' } });
  for (const name of ['utt2spk', 'spk2utt', 'wav.scp', 'segments', 'text']) sort('-cu', '-k1,1', name);
  sort('-c', '-k2', 'utt2spk');
  expect([keys('segments'), keys('text')]).toEqual([keys('utt2spk'), keys('utt2spk')]);
  expect(table('segments').filter((line) => line.length !== 4 || Number(line[3]) <= Number(line[2]))).toEqual([]);
  expect(new Set(table('segments').map((line) => line[1]))).toEqual(new Set(keys('wav.scp')));
  run('extract-segments', `scp:${folder}/wav.scp`, `${folder}/segments`, `ark,scp:${folder}.ark,${folder}.scp`);
  const lengths = run('wav-to-duration', `scp:${folder}.scp`, 'ark,t:-').trim().split('\n');
  return lengths.map((line) => Math.round(line.split(' ')[1]));
}

test('datasets loads an export as one split, and a split as three', async () => {
  await exportClips(at('r.csv'), at('one'), { format: 'audiofolder' });
  expect(python('audiofolder', at('one'))).toEqual({ train: CLIPS });
  await split(at('r.csv'), { format: 'audiofolder', output: at('three'), ratios: [2, 1, 1] });
  const parts = python('audiofolder', at('three'));
  expect(Object.keys(parts)).toEqual(['train', 'validation', 'test']);
  expect(Object.values(parts).flat().sort()).toEqual(CLIPS.toSorted());
});

test('Kaldi and lhotse load a split and an export, and voicesort reads what they write', async () => {
  await split(at('r.csv'), { format: 'kaldi', output: at('lists'), ratios: [1, 0, 0] });
  await exportClips(at('r.csv'), at('files'), { format: 'kaldi' });
  for (const folder of [at('lists/train'), at('files/kaldi')]) {
    expect(kaldiLengths(folder)).toEqual([1, 3, 2, 4, 4]);
    expect(python('kaldi', folder, '16000', at()).sort()).toEqual(CLIPS.toSorted());
  }
  const heard = async (input) =>
    (await cluster(input, { lists: true })).rows
      .flatMap(({ status, duration }) => (status === 'ok' ? duration : []))
      .sort();
  expect(await heard(at('lists/train.scp'))).toEqual([1, 2, 3, 4, 4]);
  // lhotse holds the stereo clip and the FLAC file as commands, which are never run.
  for (const name of ['recordings', 'supervisions', 'cuts'])
    expect(await heard(at(`${name}.jsonl.gz`))).toEqual([2, 3, 4]);
  expect(readResult(at('lists/train')).map(({ speaker }) => speaker)).toEqual(CLIPS.map(([speaker]) => speaker));
});

test('Kaldi cuts the result of cluster, from Opus and from each channel', async () => {
  await cluster([at('a.opus'), at("it's a call.wav")], { channel: 'each', format: 'kaldi', output: at('found') });
  expect(kaldiLengths(at('found'))).toEqual([4, 4, 4]);
});

test('pyannote.metrics gives the same errors', async () => {
  const random = new Random(1);
  const turns = () =>
    Array.from({ length: 300 }, (_, i) => {
      const times = [random.between(0, 200), random.between(0.1, 6)].map((time) => time.toFixed(3));
      return `SPEAKER r${i % 3} 1 ${times.join(' ')} <NA> <NA> s${random.below(5)} <NA> <NA>\n`;
    }).join('');
  const [result, reference] = ['a.rttm', 'b.rttm'].map((name) => folderWith({ [name]: turns() })(name));
  const collars = [0, 0.25, 0.5];
  for (const [i, theirs] of python('error_rates', result, reference, ...collars).entries()) {
    expect(await evaluateDiarization(result, reference, { collar: collars[i] })).toMatchObject({
      speech: expect.closeTo(theirs.total, 6),
      missedSpeech: expect.closeTo(theirs['missed detection'] / theirs.total, 9),
      falseAlarm: expect.closeTo(theirs['false alarm'] / theirs.total, 9),
      confusion: expect.closeTo(theirs.confusion / theirs.total, 9),
    });
  }
});
