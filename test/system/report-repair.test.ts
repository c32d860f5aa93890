import { renameSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readResult } from '../../src/index.js';
import { answer, audio, click, download, keys, message, names, open, page, smallReport } from '../support/chromium.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { poll, tone } from '../support/report.js';
import { choices, people, show, table, text } from '../support/report-page.js';

/** Drags over the map between two corners, given as shares of its size. */
async function drag(from, to) {
  const { x, y, width, height } = await page.locator('#map').boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 3 });
  await page.mouse.up();
}

describe('many clips at once', () => {
  test('a shift-click selects a run of clips, which move and come back together', async () => {
    await show(people('A', { a: 12 }));
    const labels = page.locator('#detail .clip > .label');
    await labels.nth(1).click();
    await labels.nth(6).click({ modifiers: ['Shift'] });
    expect(await text('#ticked b')).toBe('6 clips selected');
    await labels.nth(2).click();
    await keys('m');
    await answer('Bo');
    expect([await message(), await text('#ticked')]).toEqual(['Moved 5 clips to Bo.', '']);
    expect(await table()).toEqual({ A: 'aaaaaaa', Bo: 'aaaaa' });
    await click('Undo');
    expect(await names()).toEqual(['A']);
    await keys('ArrowRight', 'Shift+ArrowDown', 'Shift+ArrowDown', 'x');
    expect(await message()).toBe('Left out 3 clips.');
  });

  test('a drag on the map selects one lobe, and the new speaker gets a place of its own', async () => {
    await show(people('A', { a: 20, b: 20 }));
    await click('Pan');
    await drag([0.1, 0.1], [0.3, 0.3]);
    expect(await text('#ticked')).toBe('');
    await click('Pan');
    await click('Fit');
    await drag([0.01, 0.01], [0.5, 0.99]);
    expect(await text('#ticked b')).toBe('20 clips selected');
    await page.locator('#ticked').getByRole('button', { name: 'Move…' }).click();
    await answer('Bo');
    expect(Object.values(await table()).sort()).toEqual(['a'.repeat(20), 'b'.repeat(20)]);
    const under = await page.locator('#map').evaluate((map) => {
      const { left, top, width, height } = map.getBoundingClientRect();
      const seen = new Set();
      for (let x = 0; x < width; x += 10) {
        for (let y = 0; y < height; y += 10) {
          map.dispatchEvent(new PointerEvent('pointermove', { clientX: left + x, clientY: top + y }));
          seen.add(document.querySelector('#pointed .name')?.textContent ?? '');
        }
      }
      return [...seen].sort();
    });
    expect(under).toEqual(['', 'A', 'Bo']);
  });

  test('two people with 20 clips each are heard and split in four actions', async () => {
    const clips = people('speaker-001', { a: 20, b: 20 });
    await show(clips, { files: Object.fromEntries(clips.map(([file]) => [file, tone(1)])) });
    await click('Split…');
    const heard = [];
    for (const part of await page.locator('.part').all()) {
      await part.locator('.play').first().click();
      await poll(audio).toEqual({ paused: true, played: [0, 1] });
      heard.push(basename(await page.locator('audio').getAttribute('src'))[0]);
    }
    await click('Accept');
    expect(heard.sort()).toEqual(['a', 'b']);
    expect(await message()).toBe('Split speaker-001 into speaker-001 and speaker-002.');
    expect(Object.values(await table()).sort()).toEqual(['a'.repeat(20), 'b'.repeat(20)]);
    // Most of them have not been heard.
    expect(new Set(readResult(await download()).map(({ confidence }) => confidence))).toEqual(new Set([0.9]));
  });

  test('the parts of a split can be counted, named, joined and left out', async () => {
    await show([...people('A', { a: 16, b: 14, c: 12, d: 10, e: 8, f: 6 }), ...people('Bo', { z: 1 })]);
    await keys('s');
    await click('Fewer parts');
    expect(await text('#split-count')).toBe('5 parts');
    await click('More parts');
    for (const [i, name] of ['Ann', 'Bo', 'Cy', 'Cy', 'nobody'].entries())
      await page.getByLabel(`Name of part ${i + 1}`).fill(name);
    await keys('Enter');
    expect(await table()).toEqual({
      Ann: 'a'.repeat(16),
      Bo: `${'b'.repeat(14)}z`,
      Cy: 'c'.repeat(12) + 'd'.repeat(10),
      '': 'e'.repeat(8),
      'speaker-005': 'f'.repeat(6),
    });
  });
});

describe('search', () => {
  test('finds a file or a speaker whatever the case and accents', async () => {
    await show([
      ['a.wav', 'A'],
      ['b.wav', 'A'],
      ['Cafe\u0301 Öl.wav', 'Zoë'],
      ['broken.wav', '', { status: 'empty file' }],
    ]);
    await keys('/');
    await answer('CAFE ol');
    expect([await text('#detail h2'), await page.locator(':focus').getAttribute('aria-label')]).toEqual([
      'Zoë',
      'Play Cafe\u0301 Öl.wav',
    ]);
    await keys('/');
    await answer('broken');
    expect(await page.getByRole('region', { name: 'Picked' }).textContent()).toContain('empty file');
    await page.locator('#search').fill('zoe');
    expect(await names()).toEqual(['Zoë']);
  });

  test.each(['Enter', 'ArrowDown'])(
    '%s leaves the box, and the speaker stays in the list when renamed',
    async (key) => {
      await show([
        ['0.wav', 'Ann'],
        ['1.wav', 'Bo'],
      ]);
      await keys('/', 'b', 'o', key, 'r');
      await answer('Cy');
      expect([await names(), await text('#detail h2')]).toEqual([['Ann', 'Cy'], 'Cy']);
    },
  );
});

describe('taking back', () => {
  test('undo and redo say what they did', async () => {
    await open((await smallReport())('r.html'));
    await keys('r');
    await answer('Ann');
    await keys('Control+z');
    expect([await message(), await names()]).toEqual(['Undone: Renamed A to Ann.', ['A', 'B', 'C']]);
    await page.reload();
    await keys('Control+Shift+Z');
    expect([await message(), await names()]).toEqual(['Redone: Renamed A to Ann.', ['Ann', 'B', 'C']]);
    await click('Undo');
    await click('Keep');
    expect(await page.locator('#redo').isDisabled()).toBe(true);
  });

  test('a clip stops when it is left out, and can be played and put back', async () => {
    await show([
      ['a.wav', 'A', { confidence: 0.6 }],
      ['b.wav', '', { status: 'left out in the report' }],
    ]);
    await keys('ArrowRight', 'Space');
    await poll(audio).toMatchObject({ paused: false });
    await keys('m');
    await answer('Nobody');
    expect([await names(), (await audio()).paused]).toEqual([[], true]);
    await click('2 skipped');
    await click('Play a.wav');
    await poll(audio).toMatchObject({ paused: false });
    await click('Put back');
    await click('Put back…');
    await answer('a');
    expect(readResult(await download())).toMatchObject(
      [0.6, 1].map((confidence) => ({ speaker: 'A', status: 'ok', confidence })),
    );
  });

  test('edits are carried over when the command runs again with one more file, and show until downloaded', async () => {
    const at = folderWith(voiceFiles(3, 4, 5));
    const run = async () => {
      expect(
        (await voicesort(['cluster', 'audio', '--speakers', '3', '--report', 'r.html'], { cwd: at() })).status,
      ).toBe(0);
      await open(at('r.html'));
    };
    const find = async (file) => {
      await keys('/');
      await answer(file);
    };
    renameSync(at('audio/2-0.wav'), at('later.wav'));
    await run();
    await find('2-1.wav');
    await keys('r');
    await answer('Cy');
    await find('0-0.wav');
    await keys('x');
    expect(await text('#edits')).toBe('2 edits, not downloaded');
    renameSync(at('later.wav'), at('audio/2-0.wav'));
    await run();
    expect([await message(), await text('#edits')]).toEqual([
      expect.stringMatching(/^Carried over/),
      '1 edit, not downloaded',
    ]);
    expect(await table()).toMatchObject({ Cy: '2222', '': '0' });
    expect(await text('#edits')).toBe('1 edit, downloaded');
  });
});

describe('slips of the hand', () => {
  test.each(['Same person', 'Keep'])('a double click on %s is one edit', async (name) => {
    await show([
      ...people('A', { a: 9 }),
      ...people('B', { b: 2 }),
      ...people('C', { c: 2 }),
      ...people('D', { d: 2 }),
    ]);
    await page
      .getByRole('button', { name, exact: true })
      .nth(name === 'Keep' ? 3 : 0)
      .dblclick();
    expect(await text('#edits')).toBe('1 edit, not downloaded');
  });

  test('a double click or a held key answers one doubt', async () => {
    await show([...'abcd'].map((file) => [file, 'A', { confidence: 0.5 }]));
    await click('4 doubtful');
    await page.getByRole('button', { name: 'Keep with A' }).dblclick();
    for (let i = 0; i < 3; i++) await page.keyboard.down('k');
    expect(await text('#edits')).toBe('2 edits, not downloaded');
  });

  test('Move takes a typed name as it stands', async () => {
    await show([...people('A', { a: 9 }), ['j.wav', 'Joanna'], ['k.wav', 'speaker-007']]);
    const said = [];
    for (const typed of ['Ann', 'NOBODY', 'joanna', '7']) {
      await keys('ArrowRight', 'm');
      await answer(typed);
      said.push((await message()).replace(/ a\d+\.wav/, ''));
    }
    expect(said).toEqual(['Moved to Ann.', 'Left out.', 'Moved to Joanna.', 'Moved to speaker-007.']);
    expect(await names()).toEqual(['A', 'Joanna', 'speaker-007', 'Ann']);
  });

  test('Rename opens with the name, hints at a near one, and merges the way it offers', async () => {
    await show([...people('Ann', { a: 3 }), ['j.wav', 'Joanna'], ['k.wav', 'speaker-005']]);
    await keys('r');
    expect(await page.locator('#picker-field').inputValue()).toBe('Ann');
    await page.keyboard.insertText('joanna');
    expect(await text('#picker-hint')).toContain('“Joanna”');
    expect(await choices()).toEqual(['Rename to “joanna”', 'Merge into “Joanna”']);
    await page.locator('#picker-field').fill('speaker-005');
    expect(await choices()).toEqual(['Merge into “speaker-005”']);
    await keys('Enter');
    expect(await names()).toEqual(['speaker-005', 'Joanna']);
  });

  test('the keys work with Caps Lock', async () => {
    await open((await smallReport())('r.html'));
    await keys('ArrowRight', 'K');
    expect(await message()).toMatch(/^Kept/);
    await keys('Control+Z');
    expect(await message()).toMatch(/^Undone/);
    await keys('R');
    expect(await text('#picker-title')).toBe('Rename A');
  });

  test.each([
    [420, 760],
    [800, 600],
  ])('at %i × %i the clip in focus is in sight', async (width, height) => {
    await page.setViewportSize({ width, height });
    await show([...people('A', { a: 24 }), ...people('B', { b: 1 })]);
    await keys('ArrowRight');
    const seen = new Set();
    for (let i = 0; i < 24; i++) {
      await keys('ArrowDown');
      const [item, inSight] = await page.locator('li:has(:focus)').evaluate((row) => {
        const { left, right, top, bottom } = row.getBoundingClientRect();
        const corners = [
          [left + 8, top + 2],
          [right - 8, bottom - 2],
        ];
        return [row.dataset.item, corners.every(([x, y]) => row.contains(document.elementFromPoint(x, y)))];
      });
      if (inSight) seen.add(item);
    }
    expect(seen.size).toBe(24);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
});
