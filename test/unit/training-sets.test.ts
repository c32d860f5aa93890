// `export` of a diarization, lengths and rates, and the formats of other programs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { cutInPauses } from '../../src/datasets/pauses.js';
import { soloSpans } from '../../src/datasets/turns.js';
import { exportClips, readResult, split, UsageError } from '../../src/index.js';
import { readAudio } from '../support/audio.js';
import { folderWith } from '../support/files.js';
import { rowOf } from '../support/report.js';

const threads = 1;
const RATE = 8000;
/** A tone with a pause from 0.7 s to the end of every second. */
const words = (seconds) =>
  Float32Array.from({ length: seconds * RATE }, (_, i) =>
    i % RATE < 0.7 * RATE ? 0.5 * Math.sin((2 * Math.PI * 440 * i) / RATE) : 0,
  );
const inPause = (time) => time % 1 >= 0.7 || time % 1 === 0;
const times = (files) => files.map(({ speaker, start, end }) => [speaker, start, end]);
const jsonLines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('solo spans are exactly the times of a turn that are not near another voice', () => {
  const turn = fc.record({
    speaker: fc.constantFrom('A', 'B', ''),
    start: fc.nat(20),
    length: fc.integer({ min: 1, max: 8 }),
    channel: fc.constantFrom(undefined, 1, 2),
  });
  const property = fc.property(fc.array(turn), (turns) => {
    const rows = turns.map(({ speaker, start, length, channel }) =>
      rowOf('/a.wav', speaker, { start, end: start + length, channel }),
    );
    const spans = soloSpans(
      rows.filter(({ speaker }) => speaker === 'A'),
      rows,
    );
    for (let time = 0.03; time < 30; time += 0.1) {
      for (const channel of [undefined, 1, 2]) {
        const near = (row, guard) => row.start - guard < time && time < row.end + guard;
        const own = rows.some((row) => row.speaker === 'A' && row.channel === channel && near(row, 0));
        const other = rows.some(
          (row) => row.speaker !== 'A' && (!channel || (row.channel ?? channel) === channel) && near(row, 0.45),
        );
        expect(spans.filter((span) => span.row.channel === channel && near(span, 0))).toHaveLength(
          Number(own && !other),
        );
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a turn is cut at its possible changes', () => {
  const rows = [rowOf('/a.wav', 'A', { start: 1, end: 9, possibleChanges: [1.1, 4, 8] })];
  rows.push(rowOf('/a.wav', 'B', { start: 8, end: 12 }));
  const spans = soloSpans(rows.slice(0, 1), rows).map(({ start, end }) => [start.toFixed(2), end.toFixed(2)].join());
  expect(spans).toEqual(['1.30,3.80', '4.20,7.55']);
});

test('pieces lie in their span, in order, with allowed lengths', () => {
  const seconds = (most) => fc.integer({ min: 2, max: 100 * most }).map((frames) => frames / 100);
  const power = Float32Array.from({ length: 6000 }, (_, i) => 1 + Math.sin(i * i));
  const property = fc.property(
    seconds(20),
    seconds(50),
    seconds(5),
    seconds(9),
    fc.boolean(),
    (start, length, least, more, trim) => {
      const span = { start, end: start + length, trimmed: [trim, trim] };
      let last = start;
      for (const [from, to] of cutInPauses(span, power, { least, most: least + more })) {
        expect(from).toBeGreaterThanOrEqual(last);
        expect(to - from).toBeGreaterThan(least - 1e-9);
        expect(to - from).toBeLessThan(least + more + 1e-9);
        last = to;
      }
      expect(last).toBeLessThan(span.end + 1e-9);
      if (!trim && more >= least && length >= least) expect(last).toBeCloseTo(Math.min(60, span.end), 6);
    },
  );
  fc.assert(property, { seed: 1 });
});

describe('a diarization', () => {
  const TURNS = [
    ['A', 0, 10.3, 1.8],
    ['B', 8.5, 14.4, 1.8],
    ['A', 14.4, 14.9, 0],
    ['A', 16, 59.7, 0],
  ];
  const at = folderWith({
    'talk.wav': encodeWav(words(60), RATE),
    'own.csv': `path,speaker,start,end,overlap,confidence\n${TURNS.map((turn) => `talk.wav,${turn},1`).join('\n')}`,
    'other.csv': `path,speaker,start,end\n${TURNS.map((turn) => `talk.wav,${turn.slice(0, 3)}`).join('\n')}`,
    'other.rttm': TURNS.map(
      ([name, start, end]) => `SPEAKER talk 1 ${start} ${end - start} <NA> <NA> ${name} <NA> <NA>`,
    ).join('\n'),
  });

  test.each(['own.csv', 'other.csv', 'other.rttm'])('in %s gives clips with one voice, cut in pauses', async (name) => {
    const { files, unfit } = await exportClips(at(name), folderWith()('out'), {
      threads,
      maxDuration: name === 'other.csv' ? 20 : undefined,
    });
    expect(unfit).toBe(1);
    expect(files.reduce((sum, { duration }) => sum + duration, 0)).toBeGreaterThan(54);
    for (const { speaker, start, end, target } of files) {
      expect([start, end].every(inPause), `${start} ${end}`).toBe(true);
      expect(TURNS.filter(([other, from, to]) => other !== speaker && from - 0.19 < end && start < to + 0.19)).toEqual(
        [],
      );
      expect((await readAudio(target)).channels[0]).toHaveLength(Math.round((end - start) * RATE));
      expect(end - start).toBeLessThanOrEqual(20);
    }
  });

  test('keeps away from doubtful and left-out turns too, and drops one whose second voice has no row', async () => {
    const turn = (speaker, start, end, more) => rowOf(at('talk.wav'), speaker, { start, end, overlap: 0, ...more });
    const rows = [
      turn('B', 0, 2.6, { confidence: 0.1 }),
      turn('A', 2, 9),
      turn('', 8.1, 12),
      turn('A', 20, 30, { overlap: 2 }),
    ];
    const { files } = await exportClips(rows, folderWith()('out'), { threads, minConfidence: 0.5 });
    expect(times(files)).toEqual([['A', 3.05, 7.65]]);
  });

  test('takes lengths and a rate', async () => {
    const { files } = await exportClips(at('own.csv'), folderWith()('out'), {
      threads,
      minDuration: 4,
      maxDuration: 7,
      rate: 22050,
    });
    expect(files.length).toBeGreaterThan(7);
    for (const { target, speaker, duration } of files) {
      const { sampleRate, channels } = await readAudio(target);
      expect([speaker, sampleRate, duration >= 4 && duration <= 7]).toEqual(['A', 22050, true]);
      expect(channels[0].length / sampleRate).toBeCloseTo(duration, 3);
    }
  });
});

test('--rate gives the same sound in every channel of a whole file', async () => {
  const tone = (rate, hertz) =>
    Float32Array.from({ length: 5 * rate }, (_, i) => 0.5 * Math.sin((2 * Math.PI * hertz * i) / rate));
  const at = folderWith({ 'a.x': encodeWav([tone(44100, 300), tone(44100, 1000)], 44100) });
  const { files } = await exportClips([rowOf(at('a.x'), 'A')], at('out'), { threads, rate: 16000 });
  expect(files[0].target).toBe(at('out/A/a.wav'));
  const { channels } = await readAudio(files[0].target);
  for (const [i, hertz] of [300, 1000].entries()) {
    const errors = tone(16000, hertz).map((value, j) => Math.abs(value - channels[i][j]));
    expect(channels[i]).toHaveLength(80000);
    expect(Math.max(...errors.subarray(100, -100))).toBeLessThan(0.005);
  }
  for (const options of [
    { rate: 16 },
    { minDuration: 5, maxDuration: 2 },
    { rate: 8000, link: true },
    { format: 'xml' },
  ])
    await expect(exportClips([rowOf(at('a.x'), 'A')], at('other'), options)).rejects.toThrow(UsageError);
});

test('lengths leave clips that fit as they are, and never part a transcript from its sound', async () => {
  const files = { 'short.wav': 1, 'fits.wav': 3, 'long.wav': 9, 'said.wav': 9 };
  const at = folderWith({
    ...Object.fromEntries(Object.entries(files).map(([name, seconds]) => [name, encodeWav(words(seconds), RATE)])),
    'r.csv': 'path,speaker,text,lang\nshort.wav,A,a,en\nfits.wav,A,b,en\nlong.wav,A,,en\nsaid.wav,A,c,en',
  });
  const { unfit } = await exportClips(at('r.csv'), at('out'), { threads, minDuration: 2, maxDuration: 6 });
  expect(unfit).toBe(2);
  expect(
    readResult(at('out/clips.csv')).map(({ extra }) => [relative(at(), extra.source), extra.text, extra.lang]),
  ).toEqual([
    ['fits.wav', 'b', 'en'],
    ['long.wav', '', 'en'],
    ['long.wav', '', 'en'],
  ]);
});

describe("other programs' formats", () => {
  const SPEAKERS = ['test', 'Bo', 'kaldi'];
  const at = folderWith({
    ...Object.fromEntries(SPEAKERS.map((_, i) => [`dev${i}.wav`, encodeWav(words(3), RATE)])),
    'r.csv': `path,speaker,sentence,start,end\n${SPEAKERS.map((name, i) => `dev${i}.wav,${name},-word ${i},${i ? ',' : '1,3'}`).join('\n')}`,
  });

  test('export describes the new files', async () => {
    for (const format of ['nemo', 'audiofolder', 'kaldi'])
      await exportClips(at('r.csv'), at(format), { threads, format });
    expect(jsonLines(at('nemo/manifest.json'))[0]).toMatchObject({
      audio_filepath: at('nemo/Bo/dev1.wav'),
      duration: 3,
      text: '-word 1',
      label: 'Bo',
    });
    expect(jsonLines(at('audiofolder/metadata.jsonl'))[2]).toEqual({
      file_name: 'Test/Dev0_00001000-00003000.wav',
      speaker: 'test',
      confidence: 1,
      duration: 2,
      sentence: '-word 0',
    });
    expect(
      readResult(at('kaldi/kaldi')).map(({ path, end, extra }) => [relative(at('kaldi'), path), end, extra.text]),
    ).toEqual([
      ['Bo/dev1.wav', 3, '-word 1'],
      ['kaldi-2/dev2.wav', 3, '-word 2'],
      ['test/dev0_00001000-00003000.wav', 2, '-word 0'],
    ]);
  });

  test.each([
    ['csv', '.csv'],
    ['nemo', '.json'],
    ['kaldi', ''],
    ['audiofolder', '/metadata.jsonl'],
  ])('split writes %s, which reads back with its words', async (format, suffix) => {
    const output = at(`split-${format}`);
    const parts = await split(at('r.csv'), { format, output, ratios: [1, 1, 1] });
    for (const [name, { rows }] of Object.entries(parts)) {
      const [row, ...others] = readResult(`${output}/${name}${suffix}`);
      expect([row.speaker, row.extra.text ?? row.extra.sentence, existsSync(row.path), others]).toEqual([
        rows[0].speaker,
        rows[0].extra.sentence,
        true,
        [],
      ]);
      if (format !== 'audiofolder' && row.speaker === 'test') expect(row).toMatchObject({ start: 1, end: 3 });
    }
  });

  test('split refuses a channel that NeMo would mix, and writes nothing', async () => {
    const rows = SPEAKERS.map((name, i) => rowOf(at(`dev${i}.wav`), name, { channel: 1 }));
    const output = folderWith()();
    await expect(split(rows, { format: 'nemo', output })).rejects.toThrow('export the clips first');
    expect(readdirSync(output)).toEqual([]);
  });
});
