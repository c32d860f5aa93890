// Fits the back end's constants and each model's calibration by simultaneous perturbation (Spall, 1992): all values are
// moved at random, a random collection is clustered with the move and with its opposite, and the slopes are averaged.
import { TUNING, UNCALIBRATED } from '#dist/clustering/tuning.js';
import type { ClusteringCalibration } from '#dist/embedding/embedder.js';
import { Random } from '#dist/random.js';
import type { Engine } from '#dist/runtime/engine.js';
import { quality, SHAPES, weighted } from '../accuracy/draws.js';
import { group, SETS, type SetName, type VectorSet } from '../accuracy/sets.js';
import { mean } from '../corpus.js';

/** Values by their path in `TUNING`, or by `MODEL:FIELD` for a calibration. */
export type Setting = Record<string, number>;

export interface Model {
  name: string;
  /** Its share of the trials. */
  weight: number;
  /** Each set, and then any changed copies of it. */
  sets: Record<SetName, VectorSet[]>;
}

const RANGES: Record<string, [least: number, most: number]> = {
  'first.share': [0.2, 0.45],
  'first.chance': [0.1, 0.35],
  'fitted.share': [0.15, 0.45],
  'fitted.chance': [0.08, 0.35],
  'fitted.shareSlope': [0.005, 0.06],
  'fitted.chanceSlope': [0.005, 0.05],
  'fitted.clarity': [0.03, 0.8],
  novelty: [0.02, 0.2],
  rarity: [0.1, 0.4],
  cautious: [1.05, 1.5],
  stray: [0.4, 0.9],
  strayRarity: [0.15, 0.6],
  sizeBonus: [0.02, 0.12],
  briefBonus: [0.03, 0.2],
  typical: [0.4, 0.65],
  typicalPairs: [2, 10],
  firstCentring: [0.5, 0.95],
  halfCentred: [3, 14],
  steadyHalfCentred: [6, 30],
  distinct: [0.4, 1],
  oneVoice: [0.15, 0.4],
  sittings: [0.5, 1.2],
  perColumn: [0.2, 0.6],
  coherent: [0.35, 0.7],
  whitening: [30, 400],
  crowdWhitening: [80, 800],
  halfCrowd: [20, 120],
  crowdPower: [5, 20],
  'pooling.halfSeconds': [0.4, 1.2],
  'pooling.between': [0.2, 0.5],
  'pooling.dimensions': [20, 80],
  'pooling.cohesion': [0.6, 0.95],
  'pooling.fullLikeness': [0.6, 0.95],
};
const CALIBRATION_RANGES: Record<keyof ClusteringCalibration, [number, number]> = {
  share: [0.6, 1.8],
  chance: [0.5, 2.5],
  steady: [0.7, 1.4],
  brevity: [0.02, 2],
  unshared: [0.4, 0.85],
  leastOfOne: [0.2, 0.6],
};
/** A move, as a share of the logarithm's range. */
const MOVE = 0.14;
/** Slopes under the first of these numbers of standard errors are ignored, and the second gives a whole move. */
const EVIDENCE = [1.3, 3];

const rangeOf = (key: string): number[] =>
  RANGES[key] ?? CALIBRATION_RANGES[key.split(':')[1] as keyof ClusteringCalibration];

function placeOf(key: string): [holder: Record<string, number>, field: string] {
  const [field, section] = key.split('.').reverse();
  const tuning = TUNING as unknown as Record<string, Record<string, number>>;
  return [section ? tuning[section] : (TUNING as unknown as Record<string, number>), field];
}

export function currentSetting(models: readonly Model[]): Setting {
  const constants = Object.keys(RANGES).map((key) => [key, placeOf(key)[0][placeOf(key)[1]]]);
  const calibrations = models.flatMap(({ name, sets }) =>
    Object.entries({ ...UNCALIBRATED, ...sets.crowd[0].calibration?.clustering }).map(([field, value]) => [
      `${name}:${field}`,
      value,
    ]),
  );
  return Object.fromEntries([...constants, ...calibrations]);
}

export const constantsOf = (setting: Setting): Setting =>
  Object.fromEntries(Object.keys(RANGES).map((key) => [key, setting[key]]));

export function calibrationOf(setting: Setting, model: string): ClusteringCalibration & Setting {
  const fields = Object.keys(CALIBRATION_RANGES).map((field) => [field, setting[`${model}:${field}`]]);
  return Object.fromEntries(fields);
}

/** Changes the constants of this process, and returns the set with the setting's calibration. */
export function applied(setting: Setting, model: string, set: VectorSet): VectorSet {
  for (const key of Object.keys(RANGES)) placeOf(key)[0][placeOf(key)[1]] = setting[key];
  return { ...set, calibration: { ...set.calibration, clustering: calibrationOf(setting, model) } };
}

function moved(setting: Setting, by: (key: string) => number): Setting {
  return Object.fromEntries(
    Object.entries(setting).map(([key, value]) => {
      const [least, most] = rangeOf(key);
      return [key, Math.min(most, Math.max(least, value * (most / least) ** (MOVE * by(key))))];
    }),
  );
}

interface Trial {
  set: SetName;
  model: string;
  signs: Setting;
  gain: number;
}

async function runTrial(
  engine: Engine,
  models: readonly Model[],
  setting: Setting,
  set: SetName,
  random: Random,
): Promise<Trial> {
  const draw = <T>(values: readonly T[], weightOf: (value: T) => number): T =>
    values[weighted(random, values.map(weightOf))];
  const model = draw(models, ({ weight }) => weight);
  const source = draw(model.sets[set], (variant) => (variant === model.sets[set][0] ? 2 : 1));
  const items = draw(Object.values(SHAPES), ([weight]) => weight)[1](random, source.items);
  const signs = Object.fromEntries(Object.keys(setting).map((key) => [key, 2 * random.below(2) - 1]));
  const score = async (side: number): Promise<number> => {
    const tried = applied(
      moved(setting, (key) => side * signs[key]),
      model.name,
      { ...source, items },
    );
    return quality((await group(engine, tried)).labels, items);
  };
  return { set, model: model.name, signs, gain: (await score(1)) - (await score(-1)) };
}

/** How far to move a value. The set that gains most and the one that loses most have no say, so no set alone moves it. */
function stepOf(trials: readonly Trial[], key: string): number {
  const own = trials.filter(({ model }) => !key.includes(':') || key.startsWith(`${model}:`));
  const slopes = SETS.map((name) => own.filter(({ set }) => set === name).map(({ gain, signs }) => gain * signs[key]))
    .filter(({ length }) => length > 0)
    .map(mean)
    .sort((a, b) => a - b);
  const errors = mean(slopes.slice(1, -1)) / Math.sqrt(mean(own.map(({ gain }) => gain ** 2)) / own.length);
  return Math.abs(errors) > EVIDENCE[0] ? Math.max(-1, Math.min(1, errors / EVIDENCE[1])) : 0;
}

/**
 * The fitted setting, and for each set the one that the same steps reach without its trials. All trials are run around
 * the first of these.
 */
export async function fitSetting(
  engine: Engine,
  models: readonly Model[],
  { rounds, trials: count }: { rounds: number; trials: number },
): Promise<{ all: Setting; without: Record<SetName, Setting> }> {
  let all = currentSetting(models);
  const without = Object.fromEntries(SETS.map((set) => [set, all])) as Record<SetName, Setting>;
  const random = new Random(0);
  for (let round = 0; round < rounds; round++) {
    const trials: Trial[] = [];
    for (let i = 0; i < count; i++) trials.push(await runTrial(engine, models, all, SETS[i % SETS.length], random));
    const pace = 0.6 * (1 - round / (2 * rounds));
    all = moved(all, (key) => pace * stepOf(trials, key));
    for (const name of SETS) {
      const others = trials.filter(({ set }) => set !== name);
      without[name] = moved(without[name], (key) => pace * stepOf(others, key));
    }
  }
  return { all, without };
}
