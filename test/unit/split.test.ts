import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readResult, split, UsageError, writeResult } from '../../src/index.js';
import { Random } from '../../src/random.js';
import { forAll, size } from '../support/arrays.js';
import { folderWith } from '../support/files.js';

/** Four clips for each speaker. `more` gets the speaker's number. */
const rowsOf = (speakers, more = () => ({})) =>
  Array.from({ length: 4 * speakers }, (_, i) => ({
    path: `/audio/${i}.wav`,
    speaker: `s${i % speakers}`,
    status: 'ok',
    confidence: 1,
    runnerUp: '',
    duration: 5,
    speech: 4,
    ...more(i % speakers),
  }));
const sides = (parts) =>
  new Map(Object.entries(parts).flatMap(([name, { rows }]) => rows.map((row) => [row.speaker, name])));
const shares = (parts) => Object.values(parts).map(({ share }) => Math.round(100 * share));

test('puts every clip in one list and no speaker in two parts, and leaves no part empty', async () => {
  const [cases, refusals] = [[], []];
  forAll([size(3, 40)], (random, speakers) => {
    const more = () => ({
      duration: Math.exp(2 * random.normal()),
      confidence: random.next() ** 0.1,
      runnerUp: `s${random.below(speakers)}`,
    });
    cases.push([rowsOf(speakers, more), speakers]);
  });
  for (const [seed, [rows]] of cases.entries()) {
    const result = await split(rows, { seed }).catch(({ message }) => void refusals.push(message));
    if (!result) continue;
    const parts = Object.values(result);
    expect([...parts.flatMap((part) => part.rows), ...result.unplaced].map(({ path }) => path).sort()).toEqual(
      rows.map(({ path }) => path).sort(),
    );
    const placed = new Set(parts.flatMap((part) => part.rows.map(({ speaker }) => speaker)));
    expect(parts.reduce((sum, part) => sum + part.speakers, 0)).toBe(placed.size);
    for (const part of parts) expect(part.rows.length).toBeGreaterThan(0);
  }
  expect(refusals.length).toBeLessThan(cases.length / 4);
  for (const message of refusals) expect(message).toContain('no safe split');
});

test('meets the ratios by duration', async () => {
  const rows = rowsOf(200, (speaker) => ({ duration: 1 + (speaker % 7) ** 2 }));
  const total = rows.reduce((sum, row) => sum + row.duration, 0);
  for (const ratios of [
    [80, 10, 10],
    [0.5, 0.2, 0.3],
    [9, 0, 1],
    [1, 1, 8],
  ]) {
    for (const [i, { duration }] of Object.values(await split(rows, { ratios })).entries()) {
      expect(duration / total).toBeCloseTo(ratios[i] / (ratios[0] + ratios[1] + ratios[2]), 2);
    }
  }
});

test('depends on the seed, and not on the order of the rows', async () => {
  const rows = rowsOf(50);
  const shuffled = Array.from(new Random(1).permutation(rows.length), (at) => rows[at]);
  expect(await split(shuffled)).toEqual(await split(rows));
  expect(sides(await split(rows, { seed: 1 }))).not.toEqual(sides(await split(rows)));
});

test('keeps speakers who might be one person together, even at a cost to the ratios', async () => {
  const rows = rowsOf(10, (speaker) => ({ confidence: 0.7, runnerUp: `s${speaker ^ 1}` }));
  for (let seed = 0; seed < 10; seed++) {
    const parts = await split(rows, { seed });
    for (const { speaker, runnerUp } of rows) expect(sides(parts).get(speaker)).toBe(sides(parts).get(runnerUp));
    expect(shares(parts)).toEqual([60, 20, 20]);
  }
});

test('breaks a chain through all speakers at its weakest links, and says so', async () => {
  const rows = rowsOf(100, (speaker) => ({ confidence: speaker % 5 === 4 ? 0.7 : 0.6, runnerUp: `s${speaker + 1}` }));
  const notices = [];
  const parts = await split(rows, { onNotice: (notice) => notices.push(notice) });
  // The two speakers at each break are set aside, so whole groups no longer come to 10%.
  expect(shares(parts)).toEqual([81, 9, 9]);
  const side = sides(parts);
  const placed = rows.filter((row) => !parts.unplaced.includes(row) && side.has(row.runnerUp));
  expect(parts.unplaced.filter((row) => row.confidence < 0.7)).toEqual([]);
  expect(placed.filter((row) => row.confidence < 0.7 && side.get(row.speaker) !== side.get(row.runnerUp))).toEqual([]);
  expect(notices).toEqual([expect.stringContaining('had to be parted')]);
});

test('sets aside the clips that point across parts, and lists them apart', async () => {
  const rows = rowsOf(30).map((row, i) => (i < 30 ? { ...row, confidence: 0.85, runnerUp: `s${(i + 1) % 30}` } : row));
  const output = folderWith()('lists');
  const parts = await split(rows, { output });
  const side = sides(parts);
  const crossing = rows.filter(({ speaker, runnerUp }) => runnerUp && side.get(speaker) !== side.get(runnerUp));
  expect(crossing.length).toBeGreaterThan(0);
  expect(new Set(parts.unplaced)).toEqual(new Set(crossing));
  expect(readResult(`${output}/unplaced.csv`)).toHaveLength(crossing.length);
});

test('writes nothing where no speaker is sure enough to hold out', async () => {
  const output = folderWith()('lists');
  await expect(
    split(
      rowsOf(30, () => ({ confidence: 0.4 })),
      { output },
    ),
  ).rejects.toThrow('no safe split');
  expect(existsSync(output)).toBe(false);
});

test('holds out large, sure speakers before splinters and doubtful ones', async () => {
  const splinters = rowsOf(40, (speaker) => ({ path: `/small/${speaker}.wav`, speaker: `small${speaker}` })).slice(
    0,
    40,
  );
  const large = rowsOf(90, (speaker) => ({ speaker: `s${speaker % 18}`, confidence: speaker % 18 < 4 ? 1 : 0.7 }));
  const { dev, test } = await split([...splinters, ...large]);
  expect([...sides({ dev, test }).keys()].sort()).toEqual(['s0', 's1', 's2', 's3']);
});

test('counts clips where the table gives no durations, and says so', async () => {
  const notices = [];
  const parts = await split(
    rowsOf(10, () => ({ duration: 0 })),
    { onNotice: (notice) => notices.push(notice) },
  );
  expect(shares(parts)).toEqual([80, 10, 10]);
  expect(notices).toEqual([expect.stringContaining('no duration for 40 of 40')]);
});

test('writes lists that read back, and replaces none unless forced', async () => {
  const at = folderWith({ 'corpus/test.csv': 'mine' });
  await writeResult(
    rowsOf(10).map((row) => ({ ...row, path: at(row.path) })),
    at('r.csv'),
  );
  const output = at('corpus');
  await expect(split(at('r.csv'), { output })).rejects.toThrow('test.csv exists');
  expect(readFileSync(at('corpus/test.csv'), 'utf8')).toBe('mine');
  const parts = await split(at('r.csv'), { output, force: true });
  for (const [name, { rows }] of Object.entries(parts)) expect(readResult(at(`corpus/${name}.csv`))).toEqual(rows);
  await expect(split(at('corpus/train.csv'), { output, force: true })).rejects.toThrow('one of the inputs');
});

test('refuses what cannot be split', async () => {
  await expect(split(rowsOf(2))).rejects.toThrow('3 parts need 3 speakers');
  await expect(split(rowsOf(5, () => ({ confidence: 95 })))).rejects.toThrow('a confidence of 95');
  await expect(split([...rowsOf(5), { ...rowsOf(5)[0], speaker: 's1' }])).rejects.toThrow('as both "s0" and "s1"');
  for (const ratios of [
    [80, 20],
    [0, 0, 0],
    [90, -10, 20],
    [80, 'x', 10],
  ]) {
    await expect(split(rowsOf(5), { ratios })).rejects.toThrow(UsageError);
  }
});
