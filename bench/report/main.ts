// The CPU time of the review page's main thread in Chromium, for a large result and for a long recording.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import type { ResultRow } from '#dist/clip.js';
import { Random } from '#dist/random.js';
import { writeReport } from '#dist/report/write.js';
import { Arena } from '#dist/runtime/arena.js';
import { describeMachine } from '../machine.js';
import { type Cell, markdownTable } from '../table.js';

const DIMENSION = 192;
/** Long enough for what the page puts off until the user rests. */
const SETTLE_MS = 600;

const folder = mkdtempSync(join(tmpdir(), 'voicesort-bench-'));
const random = new Random(1);

function rowOf(file: string, speaker: number, more = {}): ResultRow {
  const confidence = Math.round(1e4 * (1 - random.next() ** 12)) / 1e4;
  const names = { speaker: `speaker-${speaker + 1}`, runnerUp: `speaker-${speaker || 2}` };
  return { path: join(folder, file), ...names, confidence, status: 'ok', duration: 2.5, speech: 2, ...more };
}

const RESULTS: Record<string, ResultRow[]> = {
  '100,000 clips': Array.from({ length: 1e5 }, (_, i) => rowOf(`${i}.wav`, Math.floor(3000 * (i / 1e5) ** 3))),
  'Three hours': Array.from({ length: 5400 }, (_, i) =>
    rowOf('long.wav', random.below(8), { start: 2 * i, end: 2 * i + 2.5, overlap: 0.5 }),
  ),
};

const press = (key: string) => (page: Page) => page.keyboard.press(key);

/** What is timed, and what comes before it untimed. */
const ACTIONS: [name: string, act: (page: Page) => Promise<unknown>, prepare?: (page: Page) => Promise<unknown>][] = [
  ['Go to the next row', press('ArrowDown')],
  ['Propose a split', press('s')],
  ['Accept it', (page) => page.locator('#split-accept').dispatchEvent('click')],
  ['Undo', press('Control+z')],
  ['Answer a doubt', press('k'), press('d')],
  ['First search', press('7'), press('/')],
  ['Each further letter', press('7')],
];

async function write(rows: ResultRow[], path: string): Promise<number> {
  const arena = Arena.create();
  const vectors = arena.matrix(rows.length, DIMENSION);
  for (const [i, { speaker }] of rows.entries()) {
    const centre = new Random(Number(speaker.split('-')[1]));
    for (let j = 0; j < DIMENSION; j++) vectors.data[i * DIMENSION + j] = centre.next() + random.next() - 1;
  }
  const before = process.cpuUsage();
  await writeReport({ arena, signal: undefined }, path, rows, vectors);
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

async function measure(page: Page, path: string): Promise<number[]> {
  page.setDefaultTimeout(120_000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async (): Promise<number> => {
    await page.evaluate((ms) => new Promise((done) => requestAnimationFrame(() => setTimeout(done, ms))), SETTLE_MS);
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
  };
  await page.goto(pathToFileURL(path).href);
  const times = [await spent()];
  for (const [, act, prepare] of ACTIONS) {
    await prepare?.(page);
    const before = await spent();
    await act(page);
    times.push((await spent()) - before);
  }
  return times.map(Math.round);
}

const browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium']).toString().trim() });
try {
  const table: Cell[][] = ['', 'Size, MB', 'Write the page', 'Open it', ...ACTIONS.map(([name]) => name)].map(
    (name) => [name],
  );
  for (const [name, rows] of Object.entries(RESULTS)) {
    const [path, page] = [join(folder, `${rows.length}.html`), await browser.newPage()];
    const written = await write(rows, path);
    const column = [name, (statSync(path).size / 1e6).toFixed(1), written, ...(await measure(page, path))];
    for (const [i, cell] of column.entries()) table[i].push(cell);
    await page.close();
  }
  console.log(markdownTable(table), `\n\nCPU milliseconds. Chromium ${browser.version()}`, describeMachine());
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
