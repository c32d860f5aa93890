// Firefox has its own rules for pages on file://. Playwright cannot drive the stock browser, so this uses WebDriver BiDi.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Browser, launch, type Page } from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { folderWith } from '../support/files.js';
import { poll, programPath, reportOf, rowOf, tone } from '../support/report.js';

let browser: Browser;
let page: Page;
let speakers: ChildProcess;
const errors = [];

beforeAll(async () => {
  // Firefox plays nothing without a sound device, so it gets a silent one.
  const at = folderWith();
  const env = { ...process.env, HOME: at(), XDG_RUNTIME_DIR: at(), PULSE_SERVER: `unix:${at('pulse.socket')}` };
  const modules = ['module-null-sink', `module-native-protocol-unix auth-anonymous=1 socket=${at('pulse.socket')}`];
  const options = ['-n', '--exit-idle-time=-1', ...modules.map((name) => `--load=${name}`)];
  speakers = spawn(programPath('pulseaudio'), options, { env, stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(at('pulse.socket')), 60_000);
  browser = await launch({ browser: 'firefox', executablePath: programPath('firefox-esr'), env, timeout: 180_000 });
  page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => errors.push(error));
  await page.setViewport({ width: 1280, height: 740 });
});
afterAll(async () => {
  await browser?.close();
  speakers?.kill();
});
afterEach(() => expect(errors.splice(0)).toEqual([]));

const open = (path) => page.goto(pathToFileURL(path).href);
const names = () => page.$$eval('#speakers .name', (all) => all.map(({ textContent }) => textContent));
const audio = () =>
  page.$eval('audio', ({ paused, played }) => ({
    paused,
    played: Array.from({ length: played.length }, (_, i) => [played.start(i), played.end(i)]),
  }));

test('keeps edits over a reload and a new result, and from other reports', async () => {
  const at = folderWith();
  const rows = [...'AAB'].map((speaker, i) => rowOf(at(`${i}.wav`), speaker));
  for (const name of ['r.html', 'other.html']) await reportOf(at(name), rows);
  await open(at('r.html'));
  await page.keyboard.type('rAnn');
  await page.keyboard.press('Enter');
  await page.reload();
  expect(await names()).toEqual(['Ann', 'B']);
  await open(at('other.html'));
  expect(await names()).toEqual(['A', 'B']);
  await reportOf(at('r.html'), [...rows, rowOf(at('3.wav'), 'A')]);
  await open(at('r.html'));
  expect(await names()).toEqual(['Ann', 'B']);
  expect(await page.$eval('#detail header', ({ textContent }) => textContent)).toContain('3 clips');
});

test.each(['wav', 'mp3', 'opus', 'flac'])('jumps to segments and to a click on the timeline in %s', async (format) => {
  const at = folderWith({ 'source.wav': tone(60), 'audio/.keep': '', 'pages/.keep': '' });
  const path = at(`audio/long.${format}`);
  execFileSync('ffmpeg', ['-v', 'error', '-i', at('source.wav'), path]);
  await reportOf(at('pages/r.html'), [
    rowOf(path, 'A', { start: 10, end: 11 }),
    rowOf(path, 'B', { start: 50, end: 51 }),
  ]);
  await open(at('pages/r.html'));
  const second = (start) => [expect.closeTo(start, 0), expect.closeTo(start + 1, 0)];
  await page.click('#timeline-tab');
  await page.click('#turns li:last-child .play');
  await poll(audio).toEqual({ paused: true, played: [second(50)] });
  await page.click('#turns .play');
  await poll(audio).toEqual({ paused: true, played: [second(10), second(50)] });
  await page.click('#lanes', {
    offset: { x: (await page.$eval('#lanes', ({ clientWidth }) => clientWidth)) / 2, y: 8 },
  });
  await poll(async () => (await audio()).played[1][0]).toBeCloseTo(25.5, 0);
});
