// Importing this gives each test a fresh page in Chromium, and fails it on a script error or a request to the network.
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContext, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { folderWith } from './files.js';
import { programPath, reportOf, rowOf } from './report.js';

let browser: Browser;
export let context: BrowserContext;
export let page: Page;
let complaints: string[];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: programPath('chromium') });
});
afterAll(() => browser.close());
beforeEach(async () => {
  context = await browser.newContext();
  page = await context.newPage();
  page.setDefaultTimeout(60_000);
  complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
  page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || complaints.push(request.url()));
});
afterEach(async () => {
  await context.close();
  expect(complaints).toEqual([]);
});

export const open = (path, tab = page) => tab.goto(pathToFileURL(path).href);
export const click = (name) => page.getByRole('button', { name, exact: true }).first().click();
export const names = (tab = page) => tab.locator('#speakers .name').allTextContents();
export const message = () => page.getByRole('status').textContent();
export const audio = () =>
  page
    .locator('audio')
    .evaluate(({ paused, played }) => ({ paused, played: played.length > 0 && [played.start(0), played.end(0)] }));

export async function keys(...pressed) {
  for (const key of pressed) await page.keyboard.press(key);
}

export async function answer(text) {
  await page.keyboard.insertText(text);
  await keys('Enter');
}

/** Saves the table far from the page, and returns its path. */
export async function download() {
  const [file] = await Promise.all([page.waitForEvent('download'), click('Download CSV')]);
  const path = folderWith()(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Speakers A, B and C with three, two and one clips. */
export async function smallReport(name = 'r.html', at = folderWith()) {
  const rows = [...'AAABBC'].map((speaker, i) =>
    rowOf(at(`${i}.wav`), speaker, { runnerUp: speaker === 'A' ? 'C' : 'A' }),
  );
  await reportOf(at(name), rows);
  return at;
}
