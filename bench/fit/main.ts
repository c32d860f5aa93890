// Fits the back end on the nine evaluation sets with three embedders, and prints the leave-one-set-out tables of
// docs/accuracy.md. With --write it sets the constants in src/clustering/ and the calibrations in models/.
// Usage: npm run fit [-- --write] [--rounds N] [--trials N] [--shared FOLDER] [--cache FOLDER]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { confidenceOf, type Weights } from '#dist/clustering/confidence.js';
import { BUNDLED } from '#dist/embedding/models.js';
import { withEngine } from '#dist/runtime/engine.js';
import { score } from '../accuracy/cases.js';
import { type Example, fitLogistic } from '../accuracy/logistic.js';
import { embedSet, SETS, type Source, type Variant } from '../accuracy/sets.js';
import { mean } from '../corpus.js';
import { type Cell, markdownTable } from '../table.js';
import { allExamplesOf, examplesOf, weightsOf } from './confidence.js';
import { applied, calibrationOf, constantsOf, fitSetting, type Model } from './constants.js';
import { writeCalibration, writeConstants } from './source.js';

const COPIES: Record<string, Variant[]> = { crowd: ['narrow'], audiobooks: ['narrow', 'short'] };
const BINS = [0, 0.3, 0.5, 0.7, 0.9, 0.97, 1];

const text = { type: 'string' } as const;
const options = { rounds: text, trials: text, shared: text, cache: text, write: { type: 'boolean' } } as const;
const { rounds = 3, trials = 450, shared = '../shared', cache, write } = parseArgs({ options }).values;

async function loadModel(name: string, weight: number, model = name): Promise<Model> {
  const source: Source = { shared, cache, model };
  const sets = [];
  for (const set of SETS) {
    const variants = [];
    for (const variant of ['whole' as const, ...(COPIES[set] ?? [])])
      variants.push(await embedSet(source, set, variant));
    sets.push([set, variants]);
  }
  return { name, weight, sets: Object.fromEntries(sets) };
}

function reliabilityTable(judged: { confidence: number; truth: boolean }[]): Cell[][] {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const rows = BINS.slice(1).map((to, i) => {
    const own = judged.filter(({ confidence }) => confidence > BINS[i] && confidence <= to);
    const [stated, right] = [own.map(({ confidence }) => confidence), own.map(({ truth }) => Number(truth))].map(mean);
    return [`${BINS[i]} to ${to}`, percent(own.length / judged.length), stated.toFixed(3), percent(right)];
  });
  return [['Confidence', 'Share of the clips', 'Mean confidence', 'Right'], ...rows];
}

const models = [
  await loadModel('neural', 6),
  await loadModel('ivector', 1.5),
  await loadModel('xvector', 2, join(shared, 'models/xvector.onnx')),
];

await withEngine({ threads: 1 }, async (engine) => {
  const { all, without } = await fitSetting(engine, models, { rounds: Number(rounds), trials: Number(trials) });
  const table: Cell[][] = [['', ...SETS.map((set) => `\`${set}\``), 'Mean']];
  for (const { name, sets } of models) {
    const indices = [];
    for (const set of SETS) indices.push((await score(engine, applied(without[set], name, sets[set][0]))).index);
    table.push([name, ...indices.map((index) => index.toFixed(2)), mean(indices).toFixed(3)]);
  }
  console.log(markdownTable(table));

  const examples = new Map<string, Example[][]>();
  for (const { name, sets } of models) {
    const lists = [];
    for (const set of SETS)
      lists.push(
        await allExamplesOf(
          engine,
          sets[set].map((own) => applied(all, name, own)),
        ),
      );
    examples.set(name, lists);
  }
  const [{ name, sets }] = models;
  const judged = [];
  for (const [i, set] of SETS.entries()) {
    const weights = weightsOf(fitLogistic(examples.get(name)?.toSpliced(i, 1) ?? []));
    for (const { features, truth } of await examplesOf(engine, applied(without[set], name, sets[set][0]))) {
      judged.push({ confidence: confidenceOf(weightsOf(features) as Weights, weights), truth });
    }
  }
  console.log(`\n${markdownTable(reliabilityTable(judged))}`);
  if (!write) return;

  writeConstants('src/clustering/tuning.ts', 'TUNING', constantsOf(all));
  writeConstants('src/clustering/tuning.ts', 'UNCALIBRATED', calibrationOf(all, 'xvector'));
  writeConstants('src/clustering/confidence.ts', 'CONFIDENCE', weightsOf(fitLogistic([...examples.values()].flat())));
  for (const model of BUNDLED) {
    writeCalibration(model, 'clustering', calibrationOf(all, model));
    writeCalibration(model, 'confidence', weightsOf(fitLogistic(examples.get(model) ?? [])));
  }
});
