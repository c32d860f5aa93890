import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { answer, audio, click, keys, message, page } from '../support/chromium.js';
import { poll, tone } from '../support/report.js';
import { people, show, table, text } from '../support/report-page.js';

describe('the timeline', () => {
  const turns = [
    ['talk.wav', 'A', { start: 0, end: 20, overlap: 5 }],
    ['talk.wav', 'B', { start: 15, end: 151, overlap: 5, confidence: 0.5 }],
    ['talk.wav', 'A', { start: 151, end: 180, overlap: 0 }],
    ['zoo.wav', 'C', { start: 1, end: 2, overlap: 0 }],
  ];
  const listed = () => page.locator('#turns .label').allTextContents();

  /** The point of the canvas for a time in a lane, when `seconds` are in view. */
  async function pointAt(time, lane, seconds = 180) {
    await poll(() => page.locator('#lanes').evaluate(({ style }) => style.height)).not.toBe('');
    const { width } = await page.locator('#lanes').boundingBox();
    return { x: 96 + ((width - 96) * time) / seconds, y: 53 + 22 * lane };
  }

  test('shows overlapping turns in order and in colour, plays from a click, and changes a speaker', async () => {
    await show(turns, { files: { 'talk.wav': tone(180) } });
    expect(await listed()).toEqual(['A0:00.0–0:20.0 · 3.0 s', 'B0:15.0–2:31.0 · 3.0 s', 'A2:31.0–3:00.0 · 3.0 s']);
    const colourAt = async (time, lane) =>
      page
        .locator('#lanes')
        .evaluate(
          (lanes, { x, y }) => lanes.getContext('2d').getImageData(x, y, 1, 1).data.join(),
          await pointAt(time, lane),
        );
    const [early, overlapped, late, second, silent] = await Promise.all(
      [
        [3, 0],
        [17, 0],
        [160, 0],
        [17, 1],
        [160, 1],
      ].map((at) => colourAt(...at)),
    );
    expect([overlapped, late, silent]).toEqual([early, early, '0,0,0,0']);
    expect(new Set([early, second, silent]).size).toBe(3);

    await page.locator('#lanes').click({ position: await pointAt(40, 1) });
    await poll(audio).toMatchObject({ played: [expect.closeTo(40, -0.5), expect.any(Number)] });
    await keys('m');
    expect(await text('#picker-title')).toBe('Move talk.wav 0:15.0–2:31.0 to…');
    await answer('Dee');
    expect([await message(), (await listed())[1]]).toEqual([
      'Moved talk.wav 0:15.0–2:31.0 to Dee.',
      'Dee0:15.0–2:31.0 · 3.0 s',
    ]);

    await page.locator('#lanes').click({ position: await pointAt(150, 1) });
    await poll(() => text('#turns [aria-current=true] .label')).toContain('2:31.0–3:00.0');
    await click('Recording…');
    await answer('ZOO');
    expect(await listed()).toEqual(['C0:01.0–0:02.0 · 3.0 s']);
  });

  test('every mention of a segment gives its time', async () => {
    await show(turns, { files: {} });
    await keys('d');
    await poll(message).toMatch(/^Cannot play talk.wav 0:15.0–2:31.0: /);
    await keys('k');
    expect(await message()).toBe('Kept talk.wav 0:15.0–2:31.0 with B.');
    await keys('Control+z', '/', 't', 'a');
    const mentions = await page.locator('.found, #detail .clip:has(.file), #doubts li').allTextContents();
    mentions.push(...(await page.locator('.play').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))));
    expect(mentions.length).toBeGreaterThan(8);
    expect(mentions.filter((mention) => !/\d:\d\d\.\d–/.test(mention))).toEqual([]);
  });

  test('holds three hours with a small document, and jumps to any turn', async () => {
    const clips = Array.from({ length: 5400 }, (_, i) => [
      'long.wav',
      `s${i % 14}`,
      { start: 2 * i, end: 2 * i + 2.5 },
    ]);
    await show(clips, { files: { 'long.wav': tone(10_803, 3000) } });
    await click('Timeline');
    await pointAt(0, 0);
    const { width } = await page.locator('#lanes').boundingBox();
    await page.locator('#lanes').click({ position: { x: 0.95 * width, y: 8 } });
    await poll(async () => (await audio()).played[0]).toBeCloseTo(0.95 * 10_800, -2);
    expect(await text('#turns [aria-current=true] .note')).toMatch(/^2:5[01]:/);
    expect(await page.locator('*').count()).toBeLessThan(2500);
  });
});

describe('the queue of doubts', () => {
  test('is reached from the count, and worked by keyboard', async () => {
    const doubt = (confidence) => ({ confidence, runnerUp: 'B' });
    const clips = [
      ['a.wav', 'A', doubt(0.3)],
      ['b.wav', 'A', doubt(0.7)],
      ['c.wav', 'A', doubt(0.5)],
      ['d.wav', 'A', doubt(0.4)],
      ['e.wav', 'A'],
      ['f.wav', 'B'],
    ];
    await show(clips, { files: Object.fromEntries(clips.map(([file]) => [file, tone(60)])) });
    const playing = async () => !(await audio()).paused && basename(await page.locator('audio').getAttribute('src'));
    await click('4 doubtful');
    await poll(playing).toBe('a.wav');
    await keys('2');
    await poll(playing).toBe('f.wav');
    await keys('o');
    await poll(playing).toBe('d.wav');
    await keys('ArrowRight', 'x', 'Control+z');
    expect(await text('#doubt .file')).toBe('c.wav');
    await keys('x', 'm');
    await answer('Cy');
    await keys('k');
    expect([await text('#doubt'), await playing()]).toEqual(['No doubts are left.', false]);
    expect(await table()).toEqual({ B: 'af', Cy: 'b', '': 'c', A: 'de' });
  });

  test('opens on the findings of an audit', async () => {
    const findings = (at) =>
      [
        { finding: 'wrong-name', path: at('c10.wav'), speaker: 'Cy', other: 'Di' },
        { finding: 'shared-name', path: '', speaker: 'Ann' },
        { finding: 'same-person', path: '', speaker: 'Di', other: 'Dee' },
        { finding: 'duplicate', path: at('c12.wav'), speaker: 'Cy', other: at('c11.wav') },
        { finding: 'in-several-tables', path: '', speaker: 'Cy', other: '<b>test.csv' },
      ].map((finding, i) => ({ ...finding, probability: 0.9 - i / 10 }));
    await show(
      [
        ...people('Ann', { a: 5, b: 4 }),
        ...people('Cy', { c: 3 }),
        ...people('Di', { d: 1 }),
        ...people('Dee', { e: 1 }),
      ],
      { findings },
    );
    const asked = [];
    for (const key of 'osoxk') {
      asked.push(await text('#doubt h2'));
      await keys(key);
      if (key === 's') await click('Accept');
    }
    expect(asked).toEqual([
      'Is this Cy or Di?',
      'Is Ann more than one person?',
      'Are Di and Dee one person?',
      'Is this a copy of c11.wav?',
      'Cy is in several tables: <b>test.csv',
    ]);
    await page.reload();
    expect(await text('#doubt')).toBe('No doubts are left.');
    expect(await table()).toEqual({ Ann: 'aaaaa', 'speaker-001': 'bbbb', Di: 'cde', Cy: 'c', '': 'c' });
  });
});
