import { copyFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readResult } from '../../src/index.js';
import {
  answer,
  audio,
  click,
  context,
  download,
  keys,
  message,
  names,
  open,
  page,
  smallReport,
} from '../support/chromium.js';
import { voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { poll, reportOf, rowOf, tone } from '../support/report.js';

test('play, rename, merge, download, and feed the table back with new recordings', async () => {
  const at = folderWith(voiceFiles(3, 5, 5));
  const first = await voicesort(['cluster', 'audio/*-[0-3].wav', '--speakers', '3', '--report', 'r.html'], {
    cwd: at(),
  });
  expect(first.status).toBe(0);
  await open(at('r.html'));
  await page.locator('#detail .play').first().click();
  await poll(audio).toMatchObject({ played: [0, expect.any(Number)] });
  await click('Rename');
  await answer('=Ann, "A"');
  await click('Merge…');
  await answer('003');
  expect(await names()).toEqual(['=Ann, "A"', 'speaker-002']);

  const table = await download();
  const second = await voicesort(['cluster', 'audio', '--known', table, '-o', 'second.csv'], { cwd: at() });
  expect(second.status).toBe(0);
  const speakers = new Map(readResult(at('second.csv')).map(({ path, speaker }) => [path, speaker]));
  const corrected = readResult(table);
  expect([corrected.length, speakers.size]).toEqual([12, 15]);
  for (const { path, speaker } of corrected) {
    expect(speakers.get(path)).toBe(speaker);
    expect(speakers.get(path.replace(/\d\.wav$/, '4.wav'))).toBe(speaker);
  }
});

test('shows odd names as text, plays such files, and lists skipped clips', async () => {
  const [file, speaker] = [`a <b>#1?%20 "é"/</script><!--$&'#?%.wav`, '</script><img src=x onerror=alert(1)>'];
  const at = folderWith({ [file]: tone(1) });
  await reportOf(at('r.html'), [rowOf(at(file), speaker), rowOf(at('<i>.wav'), '', { status: '<u>empty file' })]);
  await open(at('r.html'));
  expect(await names()).toEqual([speaker]);
  await click('1 skipped');
  expect(await page.locator('#skipped li').textContent()).toMatch(/<i>\.wav.*<u>empty file/);
  expect(await page.locator('img, i, u').count()).toBe(0);
  await page.locator('#detail .play').click();
  await poll(audio).toEqual({ paused: true, played: [0, 1] });
  expect(readResult(await download())).toContainEqual(expect.objectContaining({ path: at(file), speaker }));
});

test('plays a segment from its start to its end', async () => {
  const at = folderWith({ 'long.wav': tone(60) });
  await reportOf(at('r.html'), [rowOf(at('long.wav'), 'A', { start: 20, end: 21 })]);
  await open(at('r.html'));
  await keys('p');
  await poll(audio).toEqual({ paused: true, played: [expect.closeTo(20, 1), expect.closeTo(21, 0)] });
});

test('finds the audio after the page has moved, alone or with it', async () => {
  const at = folderWith({ 'old/a.wav': tone(1) });
  await reportOf(at('old/r.html'), [rowOf(at('old/a.wav'), 'A')]);
  const plays = async (path) => {
    await open(path);
    await keys('p');
    await poll(audio).toEqual({ paused: true, played: [0, 1] });
  };
  copyFileSync(at('old/r.html'), at('alone.html'));
  await plays(at('alone.html'));
  renameSync(at('old'), at('new'));
  await plays(at('new/r.html'));
});

test('says so when the browser cannot play a clip', async () => {
  const at = await smallReport('r.html', folderWith({ '5.wav': 'NIST_1A' }));
  await open(at('r.html'));
  await keys('ArrowDown', 'ArrowDown', 'p');
  await poll(message).toMatch(/^Cannot play 5.wav/);
});

test('renames, moves, merges and undoes by keyboard', async () => {
  await open((await smallReport())('r.html'));
  await keys('r');
  await answer(' Ann ');
  await keys('ArrowDown', 'ArrowRight', 'm');
  await answer('Dee');
  expect(await names()).toEqual(['Ann', 'B', 'C', 'Dee']);
  await keys('ArrowLeft', 'ArrowDown', 'r');
  await answer('Ann');
  expect(await names()).toEqual(['Ann', 'B', 'Dee']);
  expect(await page.locator('#detail header').textContent()).toContain('Ann4 clips');
  await keys('Control+z', 'Control+z');
  expect(await names()).toEqual(['Ann', 'B', 'C']);
  await keys('/');
  await answer('c');
  expect(await page.locator('#detail h2').textContent()).toBe('C');
});

test('keeps edits over a reload, shares them between tabs, and keeps them from other reports', async () => {
  const at = await smallReport('other.html', await smallReport());
  const tab = await context.newPage();
  await open(at('r.html'), tab);
  await open(at('r.html'));
  await click('Rename');
  await answer('Ann');
  await page.reload();
  expect(await names()).toEqual(['Ann', 'B', 'C']);
  await poll(() => names(tab)).toEqual(['Ann', 'B', 'C']);
  await open(at('other.html'));
  expect(await names()).toEqual(['A', 'B', 'C']);
  await reportOf(at('r.html'), [rowOf(at('new.wav'), 'A')]);
  await open(at('r.html'));
  expect(await names()).toEqual(['A']);
});

test('warns when the browser cannot store edits', async () => {
  await page.addInitScript(() => Object.defineProperty(window, 'localStorage', { value: null }));
  await open((await smallReport())('r.html'));
  await click('Keep');
  expect(await page.locator('#edits').textContent()).toContain('cannot store');
});

test('picks a clip on the map, and follows the colour scheme', async () => {
  const at = folderWith();
  await reportOf(at('r.html'), [rowOf(at('a.wav'), 'A')]);
  await open(at('r.html'));
  await page.locator('#map').click();
  expect(await page.getByRole('region', { name: 'Picked' }).textContent()).toContain('a.wav');
  const paper = () => page.locator('#map').evaluate((map) => getComputedStyle(map).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await paper()).not.toBe(light);
});

test('holds 100,000 clips with a small document', async () => {
  const at = folderWith();
  const rows = Array.from({ length: 100_000 }, (_, i) =>
    rowOf(at(`${i}.wav`), `s${Math.floor(3000 * (i / 1e5) ** 3)}`),
  );
  await reportOf(at('r.html'), rows);
  await open(at('r.html'));
  await keys('r');
  await answer('Ann');
  await keys('/');
  await answer('99999.WAV');
  expect(await page.locator('#detail h2').textContent()).toBe(rows.at(-1).speaker);
  await keys('/');
  await answer('s2950');
  expect(await page.locator('#speakers :focus .name').textContent()).toBe('s2950');
  expect(await page.locator('*').count()).toBeLessThan(2000);
  await page.reload();
  const corrected = readResult(await download());
  expect(corrected.filter(({ speaker }) => speaker === 'Ann')).toHaveLength(
    rows.filter(({ speaker }) => speaker === 's0').length,
  );
});
