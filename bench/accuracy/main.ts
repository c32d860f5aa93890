// Prints the tables of docs/accuracy.md, and fails if a figure is under its floor.
// Usage: npm run accuracy [-- --model FILE] [--kaldi MODEL_DIR] [--shared FOLDER] [--cache FOLDER]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SEVERAL_VOICES } from '#dist/clip.js';
import { evaluate } from '#dist/index.js';
import { Random } from '#dist/random.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import { mean } from '../corpus.js';
import { type Cell, markdownTable } from '../table.js';
import * as cases from './cases.js';
import { type Check, hold, printChecks } from './checks.js';
import { atMost, bySpeaker, mostTalkative, quality, SMALL_SHAPES } from './draws.js';
import { embedSet, group, SETS, type SetName, type Source, type VectorSet, xvectorSet } from './sets.js';
import { judge, leaksOf, sureClips } from './trust.js';

type Sets = Record<SetName, VectorSet>;

/** Just under the figures in docs/accuracy.md. */
const FLOORS: Record<SetName, number> = {
  telephone: 0.97,
  audiobooks: 0.95,
  crowd: 0.95,
  singing: 0.54,
  acted: 0.66,
  'talk-shows': 0.85,
  expressive: 0.49,
  prolific: 0.95,
  words: 0.86,
};
const MEAN_FLOORS = { default: 0.81, ivector: 0.725, onnx: 0.8, stored: 0.82 };

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { model: text, kaldi: text, shared: text, cache: text } });
const { model, kaldi, cache, shared = '../shared' } = values;
const folderOf = (set: string): string => resolve(shared, 'corpora', set);

async function embedAll(source: Source): Promise<Sets> {
  const sets = [];
  for (const set of SETS) sets.push([set, await embedSet(source, set)]);
  return Object.fromEntries(sets);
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

async function setTable(engine: Engine, own: Sets, ivectors: Sets, onnx: Sets): Promise<Cell[][]> {
  const countOf = (set: SetName): number => bySpeaker(ivectors[set].items).length;
  const table: Cell[][] = [['', ...SETS.map((set) => `\`${set}\` (${countOf(set)})`), 'Mean']];
  const addRow = async (
    name: string,
    measure: (set: SetName) => ReturnType<typeof cases.score>,
    least = 0,
  ): Promise<number[]> => {
    const scores = [];
    for (const set of SETS) scores.push(await measure(set));
    const indices = scores.map(({ index }) => index);
    table.push([name, ...scores.map(({ index, found }) => `${index.toFixed(2)} (${found})`), mean(indices).toFixed(3)]);
    hold([`${name}: the mean`, mean(indices), { least }]);
    return indices;
  };
  const indices = await addRow('Default', (set) => cases.score(engine, own[set]), MEAN_FLOORS.default);
  for (const [i, set] of SETS.entries()) hold([set, indices[i], { least: FLOORS[set] }]);
  await addRow('Default, told the count', (set) => cases.score(engine, own[set], countOf(set)));
  await addRow('`--model ivector`', (set) => cases.score(engine, ivectors[set]), MEAN_FLOORS.ivector);
  await addRow('`--model xvector.onnx`', (set) => cases.score(engine, onnx[set]), MEAN_FLOORS.onnx);
  if (kaldi) await addRow('Kaldi i-vectors and PLDA', (set) => kaldiScore(kaldi, set));
  return table;
}

async function meanOver<T>(values: readonly T[], measure: (value: T) => Promise<number>): Promise<number> {
  const results = [];
  for (const value of values) results.push(await measure(value));
  return mean(results);
}

async function hardCases(engine: Engine, sets: Sets, narrow: VectorSet, short: VectorSet): Promise<Check[]> {
  const { audiobooks: books, crowd, acted } = sets;
  const index = async (set: VectorSet): Promise<number> => (await cases.score(engine, set)).index;
  const alone = async (set: SetName): Promise<number> => {
    const items = mostTalkative(sets[set].items);
    return quality((await group(engine, { ...sets[set], items })).labels, items);
  };
  const together = { ...books, items: [books, crowd, acted].flatMap(({ items }) => items) };
  const rows: [name: string, value: number, floor: number][] = [
    ['One speaker: exact counts in 20 draws', await cases.exactCounts(engine, books, 1), 15],
    ['Two speakers: exact counts in 20 draws', await cases.exactCounts(engine, books, 2), 15],
    ['Five speakers: exact counts in 20 draws', await cases.exactCounts(engine, books, 5), 15],
    ["Each set's most talkative speaker alone: share in the largest group", await meanOver(SETS, alone), 0.9],
    ['40 speakers with one clip each: clusters', await cases.loneClips(engine, books), 34],
    ['Two speakers with 40 clips among 20 with 2 to 5, from `crowd`: ARI', await cases.longTail(engine, crowd), 0.9],
    ['`audiobooks`, `crowd` and `acted` in one folder: ARI', await index(together), 0.75],
    ['Clips cut to 0.8 s: ARI', await index(short), 0.6],
    ['The same with five speakers', await cases.fewSpeakers(engine, short, 5), 0.94],
    ['All clips band-limited to 300–3400 Hz: ARI', await index(narrow), 0.8],
    ['The same with four speakers', await cases.fewSpeakers(engine, narrow, 4), 0.93],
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
  return rows.map(([name, value, least]) => [name, value, { least }]);
}

async function smallCases(engine: Engine, sets: Sets): Promise<Check[]> {
  const rows: [name: string, shape: keyof typeof SMALL_SHAPES, least: number][] = [
    ['One speaker with 12 clips: share in the largest group', 'one', 0.94],
    ['Two speakers with 12 clips each: ARI', 'two', 0.81],
    ['Four speakers with five clips each: ARI', 'four', 0.75],
    ['One speaker with 12 clips among 12 with one each: ARI', 'host', 0.7],
    ['12 speakers with one clip each: share that is found', 'lone', 0.87],
  ];
  const checks: Check[] = [];
  for (const [name, shape, least] of rows)
    checks.push([name, await meanOver(SETS, (set) => cases.drawn(engine, sets[set], SMALL_SHAPES[shape])), { least }]);
  return checks;
}

async function trustChecks(engine: Engine, sets: Sets): Promise<Check[]> {
  const results = [];
  for (const set of SETS) results.push(await judge(engine, sets[set]));
  const { share, right } = sureClips(results);
  const leaks = await Promise.all(results.map(leaksOf));
  console.log(
    SETS.map((set, i) => `${set}: ${leaks[i].map((leak) => leak.toFixed(2)).join(' ') || 'no split'}`).join('; '),
  );
  const splittable = leaks.filter(({ length }) => length > 0);
  const refused = SETS.flatMap((set) => sets[set].refused ?? []);
  const clips = results.reduce((sum, { rows }) => sum + rows.length, refused.length);
  const flagged = refused.filter(({ status }) => status === SEVERAL_VOICES).length;
  return [
    ['Clips at a confidence of 0.9 or more', share, { least: 0.5 }],
    ['Of those, the ones that are right', right, { least: 0.95 }],
    ['Sets that `split` divides', splittable.length, { least: 6 }],
    ['Their test clips whose speaker is in train', mean(splittable.map(mean)), { most: 0.05 }],
    ['One-voice clips flagged as several voices', flagged / clips, { most: 0.01 }],
    ['Clips refused as music, noise or silence', (refused.length - flagged) / clips, { most: 0.005 }],
  ];
}

async function outsideChecks(engine: Engine, onnx: Sets, narrow: VectorSet): Promise<Check[]> {
  const brief = async (seed: number): Promise<number> =>
    (await cases.score(engine, { ...narrow, items: atMost(new Random(seed), narrow.items, 5) })).index;
  const stored = async (set: string): Promise<number> =>
    (await cases.score(engine, await xvectorSet(folderOf(set)))).index;
  return [
    [
      'Band-limited `crowd`, five clips a speaker at most: ARI',
      await meanOver([0, 1, 2, 3, 4], brief),
      { least: 0.65 },
    ],
    ['`prolific`: ARI', (await cases.score(engine, onnx.prolific)).index, { least: 0.9 }],
    [
      'The first five sets from `.npy`, with no lengths: mean ARI',
      await meanOver(SETS.slice(0, 5), stored),
      { least: MEAN_FLOORS.stored },
    ],
  ];
}

function errorRates(name: string, whole: VectorSet): [string, number, number] {
  const { from, to } = whole.calibration?.views?.wide ?? {};
  const set = { ...whole, items: whole.items.map((item) => ({ ...item, vector: item.vector.subarray(from, to) })) };
  return [name, cases.equalErrorRate(set, () => true), cases.equalErrorRate(set, (a, b) => a.session !== b.session)];
}

const source = { shared, cache, model };
const outside = { shared, cache, model: join(shared, 'models/xvector.onnx') };
const [own, ivectors, onnx] = [
  await embedAll(source),
  await embedAll({ shared, cache, model: 'ivector' }),
  await embedAll(outside),
];
const [narrow, short] = [await embedSet(source, 'audiobooks', 'narrow'), await embedSet(source, 'audiobooks', 'short')];
const narrowCrowd = await embedSet(outside, 'crowd', 'narrow');
await withEngine({}, async (engine) => {
  console.log(`${markdownTable(await setTable(engine, own, ivectors, onnx))}
`);
  printChecks(await hardCases(engine, own, narrow, short));
  printChecks(await smallCases(engine, own));
  printChecks(await trustChecks(engine, own));
  printChecks(await outsideChecks(engine, onnx, narrowCrowd));
});
const rates = [
  errorRates('Default', own.audiobooks),
  errorRates('Default, band-limited copies', narrow),
  errorRates('`--model ivector`, wide view', ivectors.audiobooks),
  errorRates('`--model xvector.onnx`', onnx.audiobooks),
];
const percents = rates.map(([name, ...both]) => [name, ...both.map((rate) => `${(100 * rate).toFixed(1)}%`)]);
console.log(markdownTable([['Equal error rate', 'All pairs', 'Across chapters'], ...percents]));
hold(['Equal error rate across chapters', rates[0][2], { most: 0.05 }]);
