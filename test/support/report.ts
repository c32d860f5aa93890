import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { Random } from '../../src/random.js';
import { Draft } from '../../src/report/page/draft.js';
import { applyEdits } from '../../src/report/page/model.js';
import { writeReport } from '../../src/report/write.js';
import { Arena } from '../../src/runtime/arena.js';

export const tone = (seconds, rate = 8000) =>
  encodeWav(
    Float32Array.from({ length: rate * seconds }, (_, i) => 0.1 * Math.sin(i / 3)),
    rate,
  );
export const poll = (read) => expect.poll(read, { timeout: 30_000 });
export const programPath = (name) => execFileSync('which', [name], { encoding: 'utf8' }).trim();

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

/**
 * Writes a report, and returns the data in it. Without `values`, the vectors of each `person`, or else of each speaker,
 * lie around a random centre.
 */
export async function reportOf(path, rows, { values = planted(rows), findings = [] } = {}) {
  const arena = Arena.create();
  await writeReport(
    { arena },
    path,
    rows,
    arena.matrix(values.length, values[0]?.length ?? 0, values.flat()),
    findings,
  );
  return JSON.parse(/<script id="data"[^>]*>(.*?)<\/script>/s.exec(readFileSync(path, 'utf8'))[1]);
}

function planted(rows) {
  const random = new Random(1);
  const noise = () => Array.from({ length: 16 }, () => random.between(-1, 1));
  const centres = new Map(rows.map(({ speaker, person = speaker }) => [person, noise()]));
  return rows
    .filter(({ speaker }) => speaker)
    .map(({ speaker, person = speaker }) => noise().map((value, i) => centres.get(person)[i] + 0.3 * value));
}

/** The edit for `{ rename, to }`, which merges if the name is in use, or for `{ move, to }`, with clips by index. */
export function editFor(model, { rename, move, to, checked = true }) {
  const [speaker, other] = [rename, to].map((wanted) => model.speakers.find(({ name }) => name === wanted));
  const draft = new Draft(model);
  if (!rename)
    draft.move(
      [move].flat().map((index) => model.clips[index]),
      to,
      checked,
    );
  else if (other) draft.merge(speaker, other);
  else draft.rename(speaker, to);
  return { says: 'Edited', steps: draft.steps };
}

/** The page's model after such edits. */
export function editedModel(data, wishes) {
  const edits = [];
  for (const wish of wishes) edits.push(editFor(applyEdits(data, edits), wish));
  return applyEdits(data, edits);
}
