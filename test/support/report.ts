import { readFileSync } from 'node:fs';
import { Random } from '../../src/random.js';
import { writeReport } from '../../src/report/write.js';
import { Arena } from '../../src/runtime/arena.js';

export const rowOf = (path, speaker, more = {}) => ({
  path,
  speaker,
  confidence: 0.9,
  status: 'ok',
  runnerUp: '',
  duration: 3,
  speech: 2,
  ...more,
});

/** Writes a report, and returns the data in it. Without `values`, each speaker's vectors lie around a random centre. */
export async function reportOf(path, rows, values = planted(rows)) {
  const arena = Arena.create();
  await writeReport({ arena }, path, rows, arena.matrix(values.length, values[0]?.length ?? 0, values.flat()));
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(readFileSync(path, 'utf8'))[1]);
}

function planted(rows) {
  const random = new Random(1);
  const noise = () => Array.from({ length: 16 }, () => random.between(-1, 1));
  const centres = new Map(rows.map(({ speaker }) => [speaker, noise()]));
  return rows
    .filter(({ speaker }) => speaker)
    .map(({ speaker }) => noise().map((value, i) => centres.get(speaker)[i] + 0.3 * value));
}
