import { expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { NOT_SPEECH } from '../../src/clip.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { forwardBackward } from '../../src/diarization/hmm.js';
import { diarize, embed, exportClips, readResult, UsageError } from '../../src/index.js';
import { scoreTurns } from '../../src/metrics/diarization.js';
import { forAll, size } from '../support/arrays.js';
import { joined, melody } from '../support/audio.js';
import { folderWith } from '../support/files.js';
import { sum } from '../support/vectors.js';

/** The voices take turns of 4 s, with 0.3 s between them. */
function conversation(voices, turns, seed = 0) {
  const pieces = Array.from({ length: turns }, (_, i) => synthesise(VOICES[voices[i % voices.length]], seed + i, 4));
  let time = 0;
  const truth = pieces.map(({ length }, i) => {
    const turn = { speaker: `v${voices[i % voices.length]}`, start: time, end: time + length / 16000 };
    time = turn.end + 0.3;
    return turn;
  });
  return { truth, samples: joined(...pieces.flatMap((piece) => [piece, new Float32Array(4800)])) };
}

const episodes = [conversation([0, 1], 8), conversation([1, 2, 0], 9, 20), conversation([3, 0], 6, 40)];
const at = folderWith(
  Object.fromEntries(episodes.map(({ samples }, i) => [`talk/${i}.wav`, encodeWav(samples, 16000)])),
);
const scoresOf = (rows) =>
  scoreTurns(
    episodes.map(({ truth }, i) => ({ truth, found: rows.filter(({ path }) => path === at(`talk/${i}.wav`)) })),
    0.25,
  );
const ONE = { threads: 1 };

test('forward–backward gives the posteriors of a sum over all paths', () => {
  forAll([size(1, 5), size(1, 3)], (random, rows, cols) => {
    const data = Float32Array.from({ length: rows * cols }, () => random.between(0.1, 5));
    const weights = Array.from({ length: cols }, () => random.between(0.1, 1));
    const shares = Float64Array.from(weights, (weight) => weight / sum(weights));
    const changes = Float64Array.from({ length: rows }, () => random.between(0.01, 0.6));
    const paths = Array.from({ length: cols ** rows }, (_, n) => {
      const states = Array.from({ length: rows }, (_, t) => Math.floor(n / cols ** t) % cols);
      const move = (s, t) => (t === 0 ? shares[s] : changes[t] * shares[s] + (1 - changes[t]) * (states[t - 1] === s));
      return { states, weight: states.reduce((product, s, t) => product * move(s, t) * data[t * cols + s], 1) };
    });
    const through = (at) => paths.filter(({ states }) => states[Math.floor(at / cols)] === at % cols);
    const total = (some) => sum(some.map(({ weight }) => weight));
    forwardBackward({ rows, cols, data }, shares, changes);
    for (const [at, posterior] of data.entries()) expect(posterior).toBeCloseTo(total(through(at)) / total(paths), 5);
  });
});

test.each(['neural', 'ivector'])('finds the turns, with one name per person across files: %s', async (model) => {
  const { rows, summary } = await diarize(at('talk'), { ...ONE, model });
  expect(summary.speakers).toBe(4);
  expect(rows).toHaveLength(23);
  expect(scoresOf(rows).linkedErrorRate).toBeLessThan(0.08);
  for (const { confidence, overlap } of rows) expect([confidence > 0 && confidence <= 1, overlap]).toEqual([true, 0]);
});

test('threads that share a long file change nothing', async () => {
  const audio = { samples: conversation([0, 1, 2], 36).samples, sampleRate: 16000 };
  const { rows } = await diarize(audio, ONE);
  expect(rows).toHaveLength(36);
  expect((await diarize(audio, { threads: 3 })).rows).toEqual(rows);
});

test('shards of turns give the result of one run', async () => {
  const shards = [1, 2].map((shard) => at(`turns-${shard}.npy`));
  for (const [i, output] of shards.entries())
    await embed(at('talk'), { ...ONE, turns: true, shard: `${i + 1}/2`, output });
  expect((await diarize(shards, ONE)).rows).toEqual((await diarize(at('talk'), ONE)).rows);
  await embed({ samples: synthesise(VOICES[0], 0, 2), sampleRate: 16000 }, { ...ONE, output: at('clips.npy') });
  await expect(diarize(at('clips.npy'), ONE)).rejects.toThrow('embed --turns');
});

test('counts are honoured, in all and per file', async () => {
  for (const speakers of [1, 3, 9])
    expect((await diarize(at('talk'), { ...ONE, speakers })).summary.speakers).toBe(speakers);
  const { rows } = await diarize(at('talk'), { ...ONE, speakersPerFile: 2 });
  const countIn = (i) =>
    new Set(rows.filter(({ path }) => path === at(`talk/${i}.wav`)).map((row) => row.speaker)).size;
  expect([0, 1, 2].map(countIn)).toEqual([2, 2, 2]);
  await expect(diarize(at('talk'), { speakers: 2, speakersPerFile: 3 })).rejects.toThrow(UsageError);
  await expect(diarize(at('talk'), { segment: 3 })).rejects.toThrow('unknown option');
});

test('voices that share a name are still exported apart, also through a table or stored turns', async () => {
  const options = { ...ONE, speakersPerFile: 1 };
  const { rows } = await diarize(at('talk/0.wav'), { ...options, output: at('merged.csv') });
  const changes = (turns) => turns.map(({ possibleChanges }) => possibleChanges);
  expect(rows).toHaveLength(1);
  expect(changes(readResult(at('merged.csv')))).toEqual(changes(rows));
  await embed(at('talk/0.wav'), { ...options, turns: true, output: at('merged-turns.npy') });
  expect(changes((await diarize(at('merged-turns.npy'), ONE)).rows)).toEqual(changes(rows));

  await exportClips(at('merged.csv'), at('apart'));
  const clips = readResult(at('apart/clips.csv'));
  expect(sum(clips.map(({ duration }) => duration))).toBeGreaterThan(0.6 * 32);
  for (const { source_start, source_end } of clips.map(({ extra }) => extra)) {
    const heard = episodes[0].truth.filter(({ start, end }) => start < source_end && end > source_start);
    expect(heard).toHaveLength(1);
  }
});

test('a sample names its speaker in every file, and a result names the turns of the next run', async () => {
  const known = [{ samples: synthesise(VOICES[0], 99, 6), sampleRate: 16000, speaker: 'Host' }];
  const { rows } = await diarize(at('talk'), { ...ONE, known, output: at('result.csv') });
  expect(rows.filter(({ speaker }) => speaker === 'Host')).toHaveLength(10);
  const again = await diarize(at('talk'), { ...ONE, known: at('result.csv') });
  expect(again.rows.map(({ speaker }) => speaker)).toEqual(readResult(at('result.csv')).map(({ speaker }) => speaker));
});

test('music has no turns, and a file that cannot be read keeps its row', async () => {
  const { samples, truth } = conversation([0, 1], 4);
  const files = folderWith({
    'a.wav': encodeWav(melody(10), 16000),
    'b.wav': encodeWav(joined(samples, melody(10)), 16000),
    'c.wav': 'not audio',
  });
  const { rows } = await diarize(files('.'), ONE);
  expect(rows.map(({ status }) => status).slice(0, -1)).toEqual([NOT_SPEECH, 'ok', 'ok', 'ok', 'ok']);
  expect(rows.at(-2).end).toBeLessThan(truth.at(-1).end + 1);
  expect(rows.at(-1)).toMatchObject({ path: files('c.wav'), speaker: '' });
});
