import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, embed, search } from '../../src/index.js';
import { sigmoid } from '../../src/numeric/logistic.js';
import { Random } from '../../src/random.js';
import { withEngine } from '../../src/runtime/engine.js';
import { rankClips } from '../../src/search/rank.js';
import { scoringOf } from '../../src/search/scoring.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const at = folderWith({ ...voiceFiles(4, 6, 5), 'broken.wav': 'no audio in here, only words' });
const model = 'ivector';
const voicesOf = (rows) => rows.map(({ path }) => /(\d)-\d\.wav$/.exec(path)[1]).join('');

/** `sizes[s]` vectors of speaker s, with ids such as `s-i`. Every value is raised by `offset`. */
function planted(sizes, offset = 0) {
  const random = new Random(1);
  return sizes.flatMap((size, speaker) => {
    const voice = Array.from({ length: 192 }, () => random.normal() + offset);
    return Array.from({ length: size }, (_, i) => ({
      id: `${speaker}-${i}`,
      vector: voice.map((x) => x + 0.6 * random.normal()),
    }));
  });
}

describe('compare', () => {
  test('tells one voice from two, in either order', async () => {
    const [a, b, c] = ['0-0', '0-1', '1-0'].map((name) => at(`audio/${name}.wav`));
    const same = await compare(a, b, { model });
    expect(same.probability).toBeGreaterThan(0.9);
    expect(await compare(b, a, { model })).toEqual(same);
    expect((await compare(a, c, { model })).probability).toBeLessThan(same.probability);
    const { status, stdout } = await voicesort(['compare', a, b, '--model', model]);
    expect([status, Number(stdout)]).toEqual([0, same.probability]);
  });

  test('takes a stored vector on either side, and its model with it', async () => {
    const [a, b] = [at('audio/0-0.wav'), at('audio/0-1.wav')];
    const stored = await embed(b, { model });
    expect(await compare(a, stored)).toEqual(await compare(a, b, { model }));
  });

  test('names a side that it cannot use', async () => {
    await expect(compare(at('audio/0-0.wav'), at('broken.wav'))).rejects.toThrow(
      /second clip, .*broken.wav: not audio/,
    );
    await expect(compare(at('audio'), at('broken.wav'))).rejects.toThrow('the first clip is 24 clips');
    await expect(compare(at('audio/0-0.wav'), { vector: [1, 2] }, { model })).rejects.toThrow('another program');
  });
});

describe('search', () => {
  test('finds the same clips in audio, in stored vectors and in memory', async () => {
    const like = at('audio/2-0.wav');
    const others = at('audio/*-[1-5].wav');
    const { rows } = await search(others, { like, model });
    expect(voicesOf(rows.slice(0, 5))).toBe('22222');
    const held = await embed(others, { model, output: at('all.npy') });
    expect((await search(at('all.npy'), { like })).rows).toEqual(rows);
    expect((await search(held, { like: readFileSync(like) })).rows).toEqual(rows);
  });

  test('the command ranks every clip with --all, and takes several samples', async () => {
    const args = [
      'search',
      'audio',
      'broken.wav',
      '--like',
      'audio/1-0.wav',
      'audio/1-1.wav',
      '--all',
      '--model',
      model,
    ];
    const { status, stdout } = await voicesort(args, { cwd: at() });
    const [header, ...rows] = stdout
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect([status, header.slice(0, 2), rows.length, rows.at(-1)[0]]).toEqual([
      0,
      ['path', 'probability'],
      25,
      'broken.wav',
    ]);
    expect(voicesOf(rows.slice(0, 6).map(([path]) => ({ path })))).toBe('111111');
    const probabilities = rows.map(([, probability]) => Number(probability));
    expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
  });

  test.each([0, 3])(
    "finds a speaker, and no absent one, in others' vectors that share an offset of %i",
    async (offset) => {
      const [absent, sample, ...rest] = planted([1, 13, 12, 12, 12, 12, 12], offset);
      const { rows } = await search(rest, { like: sample });
      expect(rows.map(({ id }) => id[0]).join('')).toBe('1'.repeat(12));
      expect((await search(rest, { like: absent })).rows).toEqual([]);
    },
  );

  test('finds all of a collection that is one person', async () => {
    const [sample, ...rest] = planted([21]);
    expect((await search(rest, { like: sample })).rows).toHaveLength(20);
  });

  test('goes on past the neighbourhood while it finds more', async () => {
    const items = planted([301, ...new Array(60).fill(15)]);
    const logOdds = await withEngine({ threads: 1 }, (engine) => {
      const voices = (some) => ({
        vectors: engine.arena.matrix(
          some.length,
          192,
          some.flatMap(({ vector }) => vector),
        ),
        clips: some.map(({ id }) => ({ path: id, status: 'ok', speech: 0, duration: 0 })),
      });
      return rankClips(engine, voices(items.slice(1)), voices(items.slice(0, 1)), {}, { nearest: 120, cohort: 200 });
    });
    expect([...logOdds.keys()].filter((i) => sigmoid(logOdds[i]) >= scoringOf({}).match)).toEqual([
      ...new Array(300).keys(),
    ]);
  });

  test('refuses a missing or useless sample, and an output that is an input', async () => {
    const like = at('audio/0-0.wav');
    await expect(search(at('audio'), {})).rejects.toThrow('give --like');
    await expect(search(like, { like: at('broken.wav') })).rejects.toThrow(/the sample, .*broken.wav: not audio/);
    await expect(search(at('audio/1-0.wav'), { like, output: like })).rejects.toThrow('0-0.wav');
  });
});
