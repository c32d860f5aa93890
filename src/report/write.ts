import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import type { ResultRow } from '../clip.js';
import { tableFolder } from '../files/files.js';
import type { Matrix } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { writeAtomically } from '../store/output.js';
import type { ReportData } from './data.js';
import { describeResult } from './describe.js';

/** Writes the page. `vectors` has a row for each of the `rows` that is `ok`, in the same order. */
export async function writeReport(
  { arena, signal }: Pick<Engine, 'arena' | 'signal'>,
  path: string,
  rows: readonly ResultRow[],
  vectors: Matrix,
): Promise<void> {
  const content = arena.scope((scratch) => describeResult(scratch, rows, vectors, tableFolder(path)));
  // Running the same command again gives the same page, which finds its edits again.
  const id = createHash('sha256').update(resolve(path)).update(JSON.stringify(content)).digest('hex');
  const data: ReportData = { id, title: parse(path).name, ...content };
  // Without "<" no name can end the script element.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  const [head, tail] = readFileSync(new URL('../../build/report.html', import.meta.url), 'utf8').split('<!-- data -->');
  await writeAtomically(path, [head, '<script id="data" type="application/json">', json, '</script>', tail], signal);
}
