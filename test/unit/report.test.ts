import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { cluster, readResult } from '../../src/index.js';
import { Random } from '../../src/random.js';
import { applyEdits, byDoubt, byTypicality, othersLike } from '../../src/report/page/model.js';
import { correctedCsv } from '../../src/report/page/table.js';
import { folderWith } from '../support/files.js';
import { editedModel, reportOf, rowOf } from '../support/report.js';

const at = folderWith();
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

describe('the map', () => {
  test.each([
    ['one clip', 1, () => 0],
    ['one speaker', 50, () => 0],
    ['a long tail', 1500, (random) => Math.floor(300 * random.next() ** 4)],
    ['a giant among single clips', 3000, (random, i) => (random.next() < 0.9 ? -1 : i)],
  ])('keeps speakers apart and clips inside their own: %s', async (_, count, speakerOf) => {
    const random = new Random(2);
    const rows = Array.from({ length: count }, (_, i) => rowOf(at(`${i}.wav`), `s${speakerOf(random, i)}`));
    const data = await reportOf(at('map.html'), rows);
    const discs = data.speakers;
    expect(discs.filter((a) => discs.some((b) => a !== b && !(apart(a, b) > a.radius + b.radius)))).toEqual([]);
    const inside = ({ speaker, ...clip }) => apart(clip, speaker.discs[0]) <= speaker.discs[0].radius + 1;
    expect(applyEdits(data, []).clips.filter(inside)).toHaveLength(count);
    expect(await reportOf(at('map.html'), rows)).toEqual(data);
  });

  test('finds the typical clip and the like speaker, and puts like speakers side by side', async () => {
    const angles = { a: [0, 0.1, -0.3], b: [0.5], c: [2.6], d: [3.1] };
    const clips = Object.entries(angles).flatMap(([name, own]) => own.map((angle) => [name, angle]));
    const rows = clips.map(([name], i) => rowOf(at(`${i}.wav`), name));
    const values = clips.map(([, angle], i) => [Math.cos(angle), Math.sin(angle)].map((value) => (i + 1) * value));
    const [a, b, c, d] = applyEdits(await reportOf(at('like.html'), rows, { values }), []).speakers;
    expect(byTypicality(a).map(({ index }) => index)).toEqual([0, 1, 2]);
    expect([a, b, c, d].map((speaker) => othersLike(speaker)[0].speaker.name)).toEqual(['b', 'a', 'd', 'c']);
    expect(othersLike(c)[0].similarity).toBeCloseTo(Math.cos(0.5), 2);
    expect(Math.max(a.discs[0].x, b.discs[0].x) < c.discs[0].x).toBe(b.discs[0].x < d.discs[0].x);
  });

  test('gives a new speaker a free place, and puts moved clips inside their new speaker', async () => {
    const rows = Array.from({ length: 200 }, (_, i) => rowOf(at(`${1000 + i}.wav`), `s${Math.floor(i / 20)}`));
    const range = (from, count) => Array.from({ length: count }, (_, i) => from + i);
    const { speakers, clips } = editedModel(await reportOf(at('moved.html'), rows), [
      { move: range(0, 10), to: 'New' },
      { move: 20, to: 'Single' },
      { move: 40, to: 's5' },
      { move: range(60, 19), to: 's6' },
    ]);
    const discs = speakers.flatMap(({ discs }) => discs);
    expect(discs).toHaveLength(13);
    expect(discs.filter((a) => discs.some((b) => a !== b && !(apart(a, b) > a.radius + b.radius)))).toEqual([]);
    expect(
      clips.filter((clip) => clip.speaker.discs.some((disc) => apart(clip, disc) <= disc.radius + 1)),
    ).toHaveLength(200);
  });

  test('takes identical vectors', async () => {
    const rows = ['a', 'a', 'a', 'b', 'c'].map((name, i) => rowOf(String(i), name));
    const data = await reportOf(at('same.html'), rows, { values: Array(5).fill([1, 2]) });
    expect(JSON.stringify(data)).not.toContain('null');
  });
});

describe('the file', () => {
  test('finds audio from the page and from the root, whatever its folder is called', async () => {
    const path = at('a: #1?%20', 'x.wav');
    const [{ urls }] = (await reportOf(at('urls.html'), [rowOf(path, 'A')])).folders;
    const found = urls.map((url) =>
      decodeURIComponent(new URL(`${url}x.wav`, pathToFileURL(at('urls.html'))).pathname),
    );
    expect(found).toEqual([path, path]);
  });

  test('is written when every clip was skipped, and never over an input', async () => {
    const at = folderWith({ 'quiet.wav': encodeWav(new Float32Array(16000), 16000) });
    const options = { method: 'glr', threads: 1 };
    await expect(cluster(at(), { ...options, report: at('quiet.wav') })).rejects.toThrow('one of the inputs');
    await expect(cluster(at(), { ...options, report: at('r'), output: at('r') })).rejects.toThrow('two outputs');
    const { rows } = await cluster(at(), { ...options, report: at('r.html') });
    expect(readFileSync(at('r.html'), 'utf8')).toContain(rows[0].status);
  });
});

describe('edits', () => {
  const rows = [
    rowOf(at('0.wav'), 'A', { runnerUp: 'B', confidence: 0.6 }),
    rowOf(at('1.wav'), 'A', { runnerUp: 'C', confidence: 0.7 }),
    rowOf(at('2.wav'), 'B', { runnerUp: 'A', start: 1.5, end: 4.5, channel: 2 }),
    rowOf(at('3.wav'), 'C', { runnerUp: 'B', id: 'u3' }),
    rowOf(at('4.wav'), '', { status: 'empty file', confidence: undefined }),
  ];
  const edited = async (...edits) => editedModel(await reportOf(at('edits.html'), rows), edits);
  const readBack = ({ clips }) => {
    writeFileSync(at('corrected.csv'), correctedCsv(clips, []));
    return readResult(at('corrected.csv'));
  };
  const brief = (model) => readBack(model).map((row) => `${row.speaker} ${row.confidence} ${row.runnerUp}`.trim());

  test('with none, the table is the result', async () => {
    expect(readBack(await edited())).toEqual(rows);
  });

  test('a merge confirms no clip, and runners-up follow it', async () => {
    const model = await edited({ rename: 'A', to: 'Ann' }, { rename: 'B', to: 'Ann' }, { rename: 'C', to: 'A' });
    expect(brief(model).slice(0, 4)).toEqual(['Ann 0.6', 'Ann 0.7 A', 'Ann 0.9', 'A 0.9 Ann']);
    expect(othersLike(model.speakers[0]).map(({ speaker }) => speaker.name)).toEqual(['A']);
  });

  test('a clip can be kept, moved to a new speaker or left out', async () => {
    const model = await edited(
      { move: 0, to: 'A' },
      { move: 2, to: 'New' },
      { move: 3, to: '' },
      { rename: 'New', to: 'D' },
    );
    expect(readBack(model).map(({ speaker }) => speaker)).toEqual(['A', 'A', 'D', '', '']);
    expect(model.speakers.map(({ name }) => name)).toEqual(['A', 'D']);
    expect(byDoubt(model.speakers[0]).map(({ index }) => index)).toEqual([1, 0]);
  });

  test.each(['=1+1', '@x', "'-a", 'a;=b', 'a,"b"\n=c', '__proto__'])(
    'the name %j starts no formula and reads back',
    async (to) => {
      const model = await edited({ rename: 'A', to });
      expect(readBack(model)[0].speaker).toBe(to);
      const cells = parse(correctedCsv(model.clips, []), { delimiter: [',', ';'] }).flat();
      expect(cells.filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
    },
  );
});
