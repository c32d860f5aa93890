// What users stored with the first release opens whole, and takes new recordings.
import { expect, test } from 'vitest';
import { cluster, evaluate, exportClips, readLabels, readResult } from '../../src/index.js';
import { folderWith } from '../support/files.js';
import { shared } from '../support/shared.js';

const at = (name) => shared(`released/${name}`);
const [labels, later, result] = [
  readLabels(at('labels.csv')),
  readLabels(at('later.csv')),
  readResult(at('result.csv')),
];

test.each([
  ['vectors.npy', undefined],
  ['own-model.npy', at('auto.safetensors')],
])('%s opens whole, and later clips join its speakers', async (vectors, model) => {
  const notices = [];
  const alone = await cluster(at(vectors), { onNotice: (notice) => notices.push(notice) });
  const facts = ({ path, status, duration, speech }) => ({ path, status, duration, speech });
  expect(alone.rows.map(facts)).toEqual(result.map(facts));
  expect(notices).toEqual([]);

  const { rows } = await cluster([at(vectors), at('later.csv')], { known: at('result.csv'), model, lists: true });
  const byPath = new Map(rows.map((row) => [row.path, row]));
  expect(rows).toHaveLength(result.length + later.length);
  for (const { path, speaker, confidence } of result) expect(byPath.get(path)).toMatchObject({ speaker, confidence });
  const nameOf = new Map(labels.map(({ path, speaker }) => [speaker, byPath.get(path).speaker]));
  const right = later.filter(({ path, speaker }) => byPath.get(path).speaker === nameOf.get(speaker));
  expect(right.length / later.length).toBeGreaterThanOrEqual(0.9);
});

test('supervector.safetensors still sorts the clips that it was trained on', async () => {
  const speakers = new Set(labels.map(({ speaker }) => speaker)).size;
  const { rows } = await cluster(at('labels.csv'), {
    lists: true,
    method: 'supervector',
    model: at('supervector.safetensors'),
    speakers,
  });
  expect((await evaluate(rows, labels)).accuracy).toBeGreaterThanOrEqual(0.9);
});

test('result.csv is exported whole', async () => {
  expect((await exportClips(at('result.csv'), folderWith()('out'), { link: true })).files).toHaveLength(result.length);
});
