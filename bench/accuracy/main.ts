// Prints the tables of docs/accuracy.md, and fails if a figure is under its floor.
// Usage: npm run accuracy [-- --model FILE] [--kaldi MODEL_DIR] [--shared FOLDER]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { VIEWS } from '#dist/embedding/ivector/views.js';
import { evaluate } from '#dist/index.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import type { Block } from '#dist/runtime/task.js';
import { mean } from '../corpus.js';
import { type Cell, markdownTable } from '../table.js';
import * as cases from './cases.js';
import { embedSet, type VectorSet, xvectorSet } from './sets.js';

/** Each set's floor is 0.03 under the figure that was first measured for the Kaldi peer. */
const FLOORS = { telephone: 0.85, audiobooks: 0.91, crowd: 0.87, singing: 0.22, acted: 0.56 };
const SETS = Object.keys(FLOORS);

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { model: text, kaldi: text, shared: text } });
const { model, kaldi, shared = '../shared' } = values;
const folderOf = (set: string): string => resolve(shared, 'corpora', set);
const misses: string[] = [];

function atLeast(name: string, value: number, floor: number): void {
  if (!(value >= floor)) misses.push(`${name}: ${value.toFixed(3)} is under ${floor}`);
}

async function kaldiScore(modelFolder: string, set: string): Promise<{ index: number; found: number }> {
  const work = mkdtempSync(join(tmpdir(), 'voicesort-kaldi-'));
  try {
    const result = join(work, 'result.csv');
    execFileSync('bash', [join(shared, 'peers/kaldi_cluster.sh'), modelFolder, join(folderOf(set), 'audio'), result], {
      stdio: 'pipe',
    });
    const { adjustedRandIndex, foundSpeakers } = await evaluate(result, join(folderOf(set), 'labels.csv'));
    return { index: adjustedRandIndex, found: foundSpeakers };
  } finally {
    rmSync(work, { recursive: true });
  }
}

async function setTable(engine: Engine, own: VectorSet[], foreign: VectorSet[]): Promise<Cell[][]> {
  const counts = own.map(({ items }) => new Set(items.map(({ speaker }) => speaker)).size);
  const table: Cell[][] = [['', ...SETS.map((set, i) => `\`${set}\` (${counts[i]})`), 'Mean']];
  const addRow = async (name: string, measure: (i: number) => ReturnType<typeof cases.score>): Promise<number[]> => {
    const scores = [];
    for (const i of SETS.keys()) scores.push(await measure(i));
    const indices = scores.map(({ index }) => index);
    table.push([name, ...scores.map(({ index, found }) => `${index.toFixed(2)} (${found})`), mean(indices).toFixed(3)]);
    return indices;
  };
  const indices = await addRow('voicesort', (i) => cases.score(engine, own[i]));
  for (const [i, floor] of Object.values(FLOORS).entries()) atLeast(SETS[i], indices[i], floor);
  atLeast('the mean', mean(indices), 0.74);
  await addRow('voicesort, told the count', (i) => cases.score(engine, own[i], counts[i]));
  if (kaldi) await addRow('Kaldi i-vectors and PLDA', (i) => kaldiScore(kaldi, SETS[i]));
  atLeast(
    'the mean on x-vectors',
    mean(await addRow('voicesort on x-vectors', (i) => cases.score(engine, foreign[i]))),
    0.78,
  );
  return table;
}

async function caseTable(
  engine: Engine,
  { books, narrow, words, crowd, acted }: Record<'books' | 'narrow' | 'words' | 'crowd' | 'acted', VectorSet>,
): Promise<Cell[][]> {
  const rows: [name: string, value: number, floor: number][] = [
    ['One speaker: exact counts in 20 draws', await cases.exactCounts(engine, books, 1), 15],
    ['Two speakers: exact counts in 20 draws', await cases.exactCounts(engine, books, 2), 15],
    ['Five speakers: exact counts in 20 draws', await cases.exactCounts(engine, books, 5), 15],
    ['40 speakers with one clip each: clusters', await cases.loneClips(engine, books), 34],
    ['Two speakers with 40 clips among 20 with 2 to 5, from `crowd`: ARI', await cases.longTail(engine, crowd), 0.9],
    [
      '`audiobooks`, `crowd` and `acted` in one folder: ARI',
      (await cases.score(engine, { ...books, items: [books, crowd, acted].flatMap(({ items }) => items) })).index,
      0.75,
    ],
    ['Clips cut to 0.8 s: ARI', (await cases.score(engine, words)).index, 0.6],
    ['The same with five speakers', await cases.fewSpeakers(engine, words, 5), 0.8],
    ['All clips band-limited to 300–3400 Hz: ARI', (await cases.score(engine, narrow)).index, 0.8],
    ['A random half band-limited: ARI', await cases.halfAndHalf(engine, books, narrow), 0.75],
    ['Wrong clips that are in the least confident fifth', await cases.doubtedMistakes(engine, books), 0.7],
    ['The same on `crowd`', await cases.doubtedMistakes(engine, crowd), 0.7],
    [
      'Two named clips per speaker: others that get the right name',
      await cases.naming(engine, books, 1, 'named'),
      0.95,
    ],
    ['Half the speakers unnamed: their clips that get no name', await cases.naming(engine, books, 0.5, 'unnamed'), 0.9],
    ['Half the clips added later: ARI, less that of one run', -(await cases.lossFromAdding(engine, books)), -0.03],
  ];
  for (const row of rows) atLeast(...row);
  return [
    ['Case', 'Result', 'Floor'],
    ...rows.map(([name, value, floor]) => [name, value.toFixed(floor > 1 ? 1 : 3), floor]),
  ];
}

function errorRates(name: string, whole: VectorSet, view?: Block): Cell[] {
  const items = whole.items.map((item) => ({ ...item, vector: item.vector.subarray(view?.from, view?.to) }));
  const set = { ...whole, items };
  const rates = [cases.equalErrorRate(set, () => true), cases.equalErrorRate(set, (a, b) => a.session !== b.session)];
  return [name, ...rates.map((rate) => `${(100 * rate).toFixed(1)}%`)];
}

const own: VectorSet[] = [];
for (const set of SETS) own.push(await embedSet({ shared, model }, set));
const foreign = await Promise.all(SETS.map((set) => xvectorSet(folderOf(set))));
const narrow = await embedSet({ shared, model }, 'audiobooks', 'narrow');
const words = await embedSet({ shared, model }, 'audiobooks', 'short');
const [, books, crowd, , acted] = own;
const tables = await withEngine({}, async (engine) => [
  await setTable(engine, own, foreign),
  await caseTable(engine, { books, narrow, words, crowd, acted }),
  [
    ['Equal error rate', 'All pairs', 'Across chapters'],
    errorRates('voicesort, wide view', books, VIEWS.wide),
    errorRates('voicesort, steady view', books, VIEWS.steady),
    errorRates('voicesort, narrow view of band-limited copies', narrow, VIEWS.narrow),
    errorRates('x-vectors', foreign[1]),
  ],
]);
console.log(tables.map(markdownTable).join('\n\n'));
for (const miss of misses) console.error(miss);
process.exitCode = Number(misses.length > 0);
