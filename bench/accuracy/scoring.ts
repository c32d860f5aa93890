// Fits the probabilities of `compare`, `search` and `audit`, prints the tables of docs/search.md, and fails if a figure
// is under its floor. Each set is measured with weights that were fitted to the others.
// Usage: npm run scoring [-- --model NAME|FILE] [--write] [--shared FOLDER] [--cache FOLDER]
// --write stores the weights from all the sets in the model's card, or in models/generic.json for a model with none.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Scoring } from '#dist/embedding/embedder.js';
import { BUNDLED, cardFile } from '#dist/embedding/models.js';
import { Random } from '#dist/random.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import { contextOf } from '#dist/search/context.js';
import { type Graph, withGraph } from '#dist/search/evidence.js';
import { GENERIC_CARD, scoringOf } from '#dist/search/scoring.js';
import { mean } from '../corpus.js';
import { type Cell, markdownTable } from '../table.js';
import { calibrationError, type Example, fitLogistic } from './logistic.js';
import { embedSet, type Item, SETS, type Variant } from './sets.js';
import * as trials from './trials.js';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { model: text, shared: text, cache: text, write: { type: 'boolean' } } });
const { model = BUNDLED[0], shared = '../shared', cache, write } = values;
const hasCard = BUNDLED.includes(model);
const SEARCHES = { measured: 150, fitted: 40 };
const DRAWS = [1, 2, 3, 4, 6, 9];
const PLANTINGS = 5;
/** `search` returns clips from the lowest of these probabilities at which enough of them are right. */
const MATCHES = Array.from({ length: 21 }, (_, i) => (25 + i) / 50);
const AIMED_PRECISION = 0.92;
const LEAST_RECALL = 0.35;

const itemsOf = async (set: string, variant?: Variant): Promise<Item[]> =>
  (await embedSet({ shared, model, cache }, set, variant)).items;
const { calibration = {} } = await embedSet({ shared, model, cache }, SETS[0]);
const sets: Item[][] = [];
for (const set of SETS) sets.push(await itemsOf(set));
const [BOOKS, CROWD] = [SETS.indexOf('audiobooks'), SETS.indexOf('crowd')];
const [narrowBooks, narrowCrowd, shortBooks] = [
  await itemsOf('audiobooks', 'narrow'),
  await itemsOf('crowd', 'narrow'),
  await itemsOf('audiobooks', 'short'),
];
/** The start of one and the end of the other, so that no clip meets its own copy. */
const mixed = (a: Item[], b: Item[]): Item[] => [...a.slice(0, 0.45 * a.length), ...b.slice(0.55 * b.length)];

/** Examples, and the set that they come from. */
type Lists = [set: number, examples: Example[]][];

/** The weights from all the sets, and for each set those from the others. */
function fit(lists: Lists): { all: number[]; without: number[][] } {
  const all = fitLogistic(lists.map(([, examples]) => examples));
  const others = (set: number): Example[][] => lists.filter(([own]) => own !== set).map(([, examples]) => examples);
  return { all, without: SETS.map((_, set) => fitLogistic(others(set), all)) };
}

const misses: string[] = [];
function expect(name: string, value: number, least: number, most = Infinity): void {
  if (!(value >= least && value <= most)) misses.push(`${name}: ${value.toFixed(3)} is outside ${least} to ${most}`);
}

const line = (name: string, values: number[], digits = 2, overall = mean(values)): Cell[] => [
  name,
  ...values.map((value) => (Number.isNaN(value) ? '' : value.toFixed(digits))),
  overall.toFixed(digits + 1),
];

function fitPairs({ arena }: Engine, scoring: Scoring): Cell[][] {
  const changed: [number, Item[]][] = [
    [BOOKS, narrowBooks],
    [BOOKS, mixed(sets[BOOKS], narrowBooks)],
    [BOOKS, mixed(sets[BOOKS], shortBooks)],
    [CROWD, mixed(sets[CROWD], narrowCrowd)],
  ];
  const lists: Lists = [...sets.entries(), ...changed].map(([set, items]) => [
    set,
    arena.scope((scratch) => trials.pairTrials(scratch, items, calibration)),
  ]);
  const { all, without } = fit(lists);
  scoring.pair = all;
  return [
    line(
      '`compare`: calibration error',
      without.map((weights, set) => calibrationError(weights, lists[set][1])),
    ),
  ];
}

async function fitSearch(
  graphOf: (items: Item[]) => Promise<Graph>,
  graphs: Graph[],
  scoring: Scoring,
): Promise<Cell[][]> {
  const single = sets.map((items, set) => trials.searchTrials(graphs[set], items, SEARCHES.measured));
  const small: Example[][][] = [];
  for (const [set, items] of sets.entries()) {
    const random = new Random(set);
    small.push([]);
    for (const draw of DRAWS.map((speakers) => trials.smallDraw(items, speakers, random)))
      small[set].push(...trials.searchTrials(await graphOf(draw), draw, 12, { withAbsent: true }));
  }
  const { all, without } = fit(
    sets.flatMap(
      (_, set): Lists => [
        [set, single[set].slice(0, SEARCHES.fitted).flat()],
        [set, small[set].flat()],
      ],
    ),
  );
  scoring.search = all;
  const precisionsAt = (searches: Example[][][], match: number): { each: number[]; pooled: number } => {
    const counts = searches.map((own, set) => trials.returnedAt(without[set], own, match));
    return {
      each: counts.map(({ right, returned }) => right / returned),
      pooled: mean(counts.map(({ right }) => right)) / mean(counts.map(({ returned }) => returned)),
    };
  };
  // Precision is never bought by returning next to nothing.
  const recallAt = (match: number): number =>
    mean(single.map((own) => trials.returnedAt(all, own, match)).map(({ right, wanted }) => right / wanted));
  const useful = MATCHES.filter((match, i) => i === 0 || recallAt(match) >= LEAST_RECALL);
  scoring.match = useful.find((match) => precisionsAt(single, match).pooled >= AIMED_PRECISION) ?? Math.max(...useful);
  const triple = sets.map((items, set) => trials.searchTrials(graphs[set], items, SEARCHES.fitted, { samples: 3 }));
  return Object.entries({ 'One sample': single, 'Three samples': triple, '1 to 9 speakers': small }).flatMap(
    ([name, searches]) => {
      const scores = searches.map((own, set) => trials.searchScores(without[set], own, scoring.match));
      const ranking = scores.map(({ rPrecision }) => rPrecision);
      const precision = precisionsAt(searches, scoring.match);
      if (searches === single) {
        expect('mean R-precision', mean(ranking), 0.8);
        expect('the share of returned rows that are right', precision.pooled, 0.9);
      }
      return [
        line(`${name}: R-precision`, ranking),
        line(`${name}: rows that are right`, precision.each, 2, precision.pooled),
        line(
          `${name}: clips found`,
          scores.map(({ right, wanted }) => right / wanted),
        ),
      ];
    },
  );
}

async function fitAudit(engine: Engine, graphs: Graph[], scoring: Scoring): Promise<Cell[][]> {
  const audit = async (set: number, seed: number, weights: Scoring, outsiders = false) => {
    const planted = trials.plant(sets[set], new Random(seed), outsiders);
    return { planted, ...(await trials.auditTrials(engine, graphs[set], sets[set], planted, weights)) };
  };
  const heldOut = SETS.map(() => ({ ...scoring }));
  // Which names are split decides what the other questions are.
  for (const keys of [['sharedName'], ['samePerson', 'wrongName']] as const) {
    const runs: Awaited<ReturnType<typeof audit>>[][] = SETS.map(() => []);
    for (const set of SETS.keys())
      for (let seed = 0; seed < PLANTINGS; seed++)
        runs[set].push(await audit(set, 100 + seed, scoring, seed % 2 === 0));
    for (const key of keys) {
      const { all, without } = fit(runs.map((own, set) => [set, own.flatMap(({ examples }) => examples[key])]));
      scoring[key] = all;
      for (const [set, weights] of without.entries()) heldOut[set][key] = weights;
    }
  }
  const scores: ReturnType<typeof trials.auditScores>[][] = SETS.map(() => []);
  for (const set of SETS.keys()) {
    for (let seed = 0; seed < PLANTINGS; seed++) {
      const { planted, faults } = await audit(set, seed, heldOut[set]);
      scores[set].push(trials.auditScores(planted, faults));
    }
  }
  for (const [seed, { found, planted, falseAlarms }] of scores[BOOKS].entries()) {
    expect(`audiobooks, planting ${seed}: wrong names missed`, planted - found, 0, 2);
    expect(`audiobooks, planting ${seed}: false alarms`, falseAlarms, 0, 10);
  }
  const names = scores[BOOKS].reduce((sum, score) => sum + score.names, 0);
  const allowedMisses = model === BUNDLED[0] ? 0 : 1;
  expect(`audiobooks: shared and doubled names found, of ${4 * PLANTINGS}`, names, 4 * PLANTINGS - allowedMisses);
  const means = (measure: (score: (typeof scores)[0][0]) => number): number[] =>
    scores.map((own) => mean(own.map(measure)));
  return [
    line(
      '`audit`: wrong names found',
      means(({ found, planted }) => found / planted),
    ),
    line(
      '`audit`: of those, with the right name',
      means(({ renamed, found }) => renamed / (found || 1)),
    ),
    line(
      '`audit`: shared and doubled names found, of 4',
      means(({ names }) => names),
      1,
    ),
    line(
      '`audit`: false alarms',
      means(({ falseAlarms }) => falseAlarms),
      1,
    ),
  ];
}

const scoring: Scoring = { pair: [], search: [], wrongName: [], samePerson: [], sharedName: [], match: 0 };
const stored = structuredClone(scoringOf(calibration));
// A model with no card is scored as it is in use: by the generic weights, which are replaced here as they are fitted.
const inUse = hasCard ? scoring : Object.assign(scoringOf({}), scoring);
const table = await withEngine({ threads: 1 }, (engine) =>
  engine.locally(async () => {
    const graphOf = async (items: Item[]): Promise<Graph> => {
      const known = hasCard ? { ...calibration, scoring: inUse } : {};
      return withGraph(engine, await contextOf(engine, engine.arena, trials.voicesOf(engine.arena, items), known));
    };
    const pairs = fitPairs(engine, inUse);
    const graphs: Graph[] = [];
    for (const items of sets) graphs.push(await graphOf(items));
    return [...pairs, ...(await fitSearch(graphOf, graphs, inUse)), ...(await fitAudit(engine, graphs, inUse))];
  }),
);
console.log(markdownTable([['', ...SETS.map((set) => `\`${set}\``), 'Mean'], ...table]));
console.log(`\nA match has a probability of ${inUse.match} or more.`);

if (write) {
  const file = hasCard ? cardFile(model) : GENERIC_CARD;
  const card = JSON.parse(readFileSync(file, 'utf8'));
  card.calibration.scoring = inUse;
  // Lists go on one line, as the formatter wants them.
  const inline = (list: string): string => JSON.stringify(JSON.parse(list)).replaceAll(',', ', ');
  writeFileSync(file, `${JSON.stringify(card, null, 2).replace(/\[[^\]]*\]/g, inline)}\n`);
} else if (hasCard) {
  const { match: _, ...fitted } = inUse;
  const drift = Object.entries(fitted).flatMap(([key, weights]) =>
    weights.map(
      (weight: number, i: number) => Math.abs(weight - stored[key as keyof typeof fitted][i]) / (1 + Math.abs(weight)),
    ),
  );
  expect("the drift of the card's weights, which --write renews", Math.max(...drift), 0, 0.5);
}
for (const miss of misses) console.error(miss);
process.exitCode = Number(misses.length > 0);
