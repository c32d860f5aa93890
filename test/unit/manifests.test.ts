// Other programs' lists, read by those programs' rules.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { cluster, embed, readLabels, readResult, writeResult } from '../../src/index.js';
import { readInputs } from '../../src/inputs/inputs.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith, npy } from '../support/files.js';
import { rowOf } from '../support/report.js';

const threads = 1;
const silence = (seconds, rate = 16000, channels = 1) =>
  encodeWav(Array(channels).fill(new Float32Array(seconds * rate)), rate);
const jsonLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const VOICE = voiceFiles(2, 1, 4);

async function clipsOf(at, name) {
  const { clips } = await readInputs([at(name)], { lists: true });
  return clips.map((clip) => ({ ...clip, path: relative(at(), clip.path) }));
}

describe('NeMo', () => {
  test.each([
    ['"audio_filename": "a.wav", "duration": 3.004', {}],
    ['"audio_filepath": "a.wav", "duration": 2', { start: 0, end: 2 }],
    ['"audio_filepath": "a.wav", "duration": 0', {}],
    ['"audio_filepath": "a.wav", "duration": 2, "offset": -0.01', { start: 0, end: 1.99 }],
    [
      '"audio_filepath": "a.wav", "duration": NaN, "offset": null, "snr": -Infinity, "text": "NaN"',
      { extra: { text: 'NaN' } },
    ],
  ])('{%s}', async (fields, clip) => {
    const at = folderWith({ 'a.wav': silence(3), 'm.json': `# a comment\n{${fields}}` });
    expect(await clipsOf(at, 'm.json')).toEqual([{ path: 'a.wav', ...clip }]);
  });

  test('paths start from the working directory, then from the manifest, and may start with ~', async () => {
    const paths = ['a.wav', 'b.wav', '~/c.wav'];
    const files = Object.fromEntries(['a.wav', 'm/a.wav', 'm/b.wav', 'home/c.wav'].map((name) => [name, silence(1)]));
    const at = folderWith({ ...files, 'm/m.json': jsonLines(...paths.map((path) => ({ audio_filepath: path }))) });
    const { stdout } = await voicesort(['cluster', 'm/m.json'], {
      cwd: at(),
      env: { ...process.env, HOME: at('home') },
    });
    expect(stdout.match(/^\S+\.wav/gm)).toEqual(['a.wav', 'home/c.wav', 'm/b.wav']);
  });
});

test.each([
  [
    'm.json',
    '{"audio_filepath": "audio/0-0.wav"}\n{"audio_filepath": "audio/1-0.wav", "offset": -5, "duration": 1}',
    /start "-5"/,
  ],
  ['m.json', '{"audio_filepath": "audio/0-0.wav"}\n{"audio_filepath": "audio/1-0', /one whole/],
  ['m.json', '{"audio_filepath": "audio/0-0.wav"}\n{"text": "b"}', /no "path" column/],
  ['v.tsv', 'client_id\tpath\n1\t\n2\taudio/0-0.wav', /the path is empty/],
  ['v.tsv', 'client_id\tpath\n1\tb.mp3\tmore\n2\taudio/0-0.wav', /more cells/],
])('one odd row in %s costs that row alone: %j', async (name, content, status) => {
  const at = folderWith({ ...VOICE, [name]: content });
  expect((await cluster(at(name), { lists: true, threads })).rows).toMatchObject([
    { path: at('audio/0-0.wav'), status: 'ok' },
    { path: `${at(name)}, line 2`, status: expect.stringMatching(status) },
  ]);
});

test.each([
  ['client_id\taudio_id\taudio_file\tduration_ms\nx\t1\ta.mp3\t3690', 'audios/a.mp3'],
  ['client_id\tpath\nx\ta', 'clips/a.mp3'],
])('Common Voice: %j', async (table, path) => {
  expect(await clipsOf(folderWith({ 'v.tsv': table, [path]: '' }), 'v.tsv')).toMatchObject([{ path }]);
});

test("Hugging Face's audio objects give their paths", async () => {
  const at = folderWith({ 'd.jsonl': jsonLines({ audio: { path: 'a.wav', bytes: null }, text: 'hi' }) });
  expect(await clipsOf(at, 'd.jsonl')).toEqual([{ path: 'a.wav', extra: { text: 'hi' } }]);
});

describe('start and stop', () => {
  const spans = async (table) =>
    (await clipsOf(folderWith({ 'a.wav': silence(6, 8000), 'l.csv': table }), 'l.csv')).map(({ start, end }) => [
      start,
      end,
    ]);

  test("count samples at the file's rate in SpeechBrain's tables", async () => {
    const rows = ['u1,6,a.wav,0,24000', 'u2,3,a.wav,24000,48000', 'u3,6,a.wav,0,48000'];
    expect(await spans(`ID,duration,wav,start,stop\n${rows.join('\n')}`)).toEqual([
      [0, 3],
      [undefined, undefined],
      [3, 6],
    ]);
  });

  test('are seconds where they fit, and refused where the unit is open', async () => {
    expect(await spans('ID,duration,wav,start,stop\nu1,3,a.wav,1,4')).toEqual([[1, 4]]);
    expect(await spans('path,start,end\na.wav,1,9999')).toEqual([[1, 9999]]);
    for (const table of ['path,start,stop\na.wav,0,3000', 'path,start,end\na.wav,0,3000\na.wav,3000,6000'])
      await expect(spans(table)).rejects.toThrow('samples or milliseconds');
  });
});

describe('lhotse', () => {
  const recording = {
    id: 'r',
    sources: [{ type: 'file', channels: [0, 1], source: 'a.wav' }],
    sampling_rate: 16000,
    duration: 9,
  };
  const said = (id, start, speaker) => ({ id, recording_id: 'r', start, duration: 2, channel: 1, text: id, speaker });
  const cut = (id, supervisions, more = {}) => ({
    id,
    start: 3,
    duration: 5,
    channel: 0,
    supervisions,
    recording,
    type: 'MonoCut',
    ...more,
  });
  const at = folderWith({
    'x_recordings.jsonl.gz': gzipSync(jsonLines(recording)),
    'x_supervisions.jsonl.gz': gzipSync(jsonLines(said('s1', 1, 'Ann'))),
    'lone_supervisions.jsonl': jsonLines(said('s1', 1, 'Ann')),
    'cuts.jsonl.gz': gzipSync(
      jsonLines(
        cut('c1', [said('s1', 0, 'Ann')]),
        cut('c2', [said('s2', 0.5, 'Ann'), said('s3', 3, 'Bo')]),
        cut('c3', [], { recording: { ...recording, transforms: [{ name: 'Speed' }] } }),
      ),
    ),
  });

  test('recordings, supervisions and cuts give clips', async () => {
    expect(await clipsOf(at, 'x_recordings.jsonl.gz')).toEqual([
      { path: 'a.wav', id: 'r', extra: { recording_id: 'r' } },
    ]);
    expect(readLabels(at('x_supervisions.jsonl.gz'))).toEqual([
      {
        path: at('a.wav'),
        start: 1,
        end: 3,
        channel: 2,
        id: 's1',
        speaker: 'Ann',
        extra: { recording_id: 'r', text: 's1' },
      },
    ]);
    expect(await clipsOf(at, 'cuts.jsonl.gz')).toMatchObject([
      { id: 'c1', start: 3, end: 8, channel: 1 },
      { id: 's2', start: 3.5, end: 5.5, channel: 2 },
      { id: 's3', start: 6, end: 8, channel: 2 },
      { fault: expect.stringContaining('Speed') },
    ]);
  });

  test('supervisions say what they lack', async () => {
    await expect(clipsOf(at, 'lone_supervisions.jsonl')).rejects.toThrow('"recordings" for "supervisions"');
  });
});

describe('Kaldi', () => {
  test('ARK:OFFSET entries are the audio in the archive, and RTTM keeps their ids', async () => {
    const [a, b] = Object.values(VOICE);
    const at = folderWith({
      ...VOICE,
      'w.ark': Buffer.concat([Buffer.from('u1 '), a, Buffer.from('u2 '), b]),
      'data/wav.scp': `rec_A w.ark:3\nrec_B w.ark:${a.length + 6}\nodd w.ark:7\n`,
    });
    const [fromArchive, fromFiles] = [
      await embed([at('w.ark:3'), at(`w.ark:${a.length + 6}`)], { threads }),
      await embed(at('audio'), { threads }),
    ];
    const sorted = ({ vectors }) => vectors.data.toSorted();
    expect(sorted(fromArchive)).toEqual(sorted(fromFiles));
    const { stdout, stderr } = await voicesort(['cluster', 'data', '--format', 'rttm'], { cwd: at() });
    expect(stdout.match(/rec_. 1 0.000 4.000/g)).toHaveLength(2);
    expect(stderr).toContain('no WAV audio at that offset');
  });

  test('an end past the recording is brought back to it', async () => {
    const at = folderWith({ 'a.wav': silence(3), 'r.csv': 'path,speaker,start,end\na.wav,Ann,1,99' });
    await writeResult(readResult(at('r.csv')), at('data'), { format: 'kaldi' });
    expect(readFileSync(at('data/segments'), 'utf8')).toBe('Ann+a-00001000 a 1 3\n');
  });

  test('a written folder reads back as the same clips, speakers and words', async () => {
    const at = folderWith({ "it's $x.wav": silence(3, 8000, 2), 'mono.wav': silence(3) });
    const rows = [
      rowOf(at("it's $x.wav"), 'Ann', { start: 0, end: 1, channel: 2, extra: { text: 'one\ntwo' } }),
      rowOf(at("it's $x.wav"), 'Bo', { start: 1, end: 2 }),
      rowOf(at('mono.wav'), 'Cy', { start: 0, end: 3 }),
    ];
    await writeResult(rows, at('data'), { format: 'kaldi' });
    expect(readFileSync(at('data/wav.scp'), 'utf8').match(/\|$/gm)).toHaveLength(2);
    const facts = ({ path, speaker, start, end, channel }) => ({ path, speaker, start, end, channel });
    expect(readResult(at('data')).map(facts)).toEqual(rows.map(facts));
    expect(readResult(at('data/utt2spk'))[0].extra.text).toBe('one two');
  });
});

test('one .npy per clip, in a folder, a glob or a list, gives rows named by file', async () => {
  const vector = (i) =>
    Float32Array.from({ length: 16 }, (_, j) => Number(j % 2 === i % 2) + 0.01 * Math.sin(i * j)).buffer;
  const names = Array.from({ length: 8 }, (_, i) => `v/${i}.npy`);
  const at = folderWith({
    ...Object.fromEntries(names.map((name, i) => [name, npy('<f4', i < 4 ? [16] : [1, 16], vector(i))])),
    'list.csv': `path,id\n${names.map((name, i) => `${name},u${i}`).join('\n')}`,
  });
  for (const input of ['v', 'v/*.npy', 'list.csv']) {
    const { rows } = await cluster(at(input), { lists: true, threads, speakers: 2 });
    expect(rows.map(({ path }) => path)).toEqual(names.map((name) => at(name)));
    expect(rows.map(({ speaker }) => speaker === rows[0].speaker)).toEqual(names.map((_, i) => i % 2 === 0));
    expect(rows[1].id).toBe(input === 'list.csv' ? 'u1' : undefined);
  }
});

describe("a list's other columns", () => {
  const extra = { text: '=1, "two"', tags: ['a'], snr: 3.5, 7: 'x' };
  const at = folderWith({
    ...VOICE,
    'm.jsonl': jsonLines({ path: 'audio/0-0.wav', status: 'new', ...extra }, { path: 'audio/1-0.wav' }),
  });

  test('follow the columns of a result, also through stored vectors', async () => {
    expect((await cluster(at('m.jsonl'), { lists: true, threads })).rows.map((row) => row.extra)).toEqual([
      extra,
      undefined,
    ]);
    await embed(at('m.jsonl'), { lists: true, threads, output: at('v.npy') });
    await cluster(at('v.npy'), { threads, output: at('r.csv') });
    expect(readFileSync(at('r.csv'), 'utf8')).toMatch(
      /^path,speaker,confidence,status,runner_up,duration,speech,column_7,text,tags,snr\n/,
    );
    expect(readResult(at('r.csv'))[0].extra).toEqual({ text: extra.text, tags: '["a"]', snr: '3.5', column_7: 'x' });
  });

  test('lose the transcript when the clip is cut', async () => {
    const { text: _, ...rest } = extra;
    expect((await cluster(at('m.jsonl'), { lists: true, threads, segment: 1 })).rows[0].extra).toEqual(rest);
  });
});
