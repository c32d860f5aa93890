import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import type { ResultRow } from '../clip.js';
import { tableFolder } from '../files/files.js';
import type { Matrix } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { packageFile } from '../runtime/package.js';
import { writeAtomically } from '../store/output.js';
import type { ReportData } from './data.js';
import { describeResult } from './describe.js';
import type { Finding } from './findings.js';

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * Writes the page. `vectors` has a row for each of the `rows` that is `ok`, in the same order. With `findings`, the
 * page opens on them.
 */
export async function writeReport(
  { arena, signal }: Pick<Engine, 'arena' | 'signal'>,
  path: string,
  rows: readonly ResultRow[],
  vectors: Matrix,
  findings: readonly Finding[] = [],
): Promise<void> {
  const content = arena.scope((scratch) => describeResult(scratch, rows, vectors, findings, tableFolder(path)));
  const [id, page] = [hashOf(JSON.stringify(content)), hashOf(resolve(path))];
  const data: ReportData = { id, page, title: parse(path).name, ...content };
  // Without "<" no name can end the script element.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  const [head, tail] = readFileSync(packageFile('build/report.html'), 'utf8').split('<!-- data -->');
  await writeAtomically(path, [head, '<script id="data" type="application/json">', json, '</script>', tail], signal);
}
