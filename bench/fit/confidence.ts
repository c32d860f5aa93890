// Fits the weights of the confidence to the mistakes on whole sets and on draws from them.
import { CONFIDENCE } from '#dist/clustering/confidence.js';
import { Random } from '#dist/random.js';
import type { Engine } from '#dist/runtime/engine.js';
import { atMost, bySpeaker, rightClips, SHAPES, sample } from '../accuracy/draws.js';
import type { Example } from '../accuracy/logistic.js';
import { group, type Item, type VectorSet } from '../accuracy/sets.js';

const NAMES = Object.keys(CONFIDENCE);
const WHOLE_WEIGHT = 6;
/** Small draws have few clips, so there are many of them. */
const SMALL_DRAWS = 12;

export async function examplesOf(engine: Engine, set: VectorSet, items: Item[] = set.items): Promise<Example[]> {
  const { labels, evidence = [] } = await group(engine, { ...set, items }, { explain: true });
  const right = rightClips(labels, items);
  return evidence.map((own, i) => ({ features: NAMES.map((name) => own[name]), truth: right[i] }));
}

/** From a set and its changed copies, whole, and from a draw of every shape. */
export async function allExamplesOf(engine: Engine, variants: readonly VectorSet[]): Promise<Example[]> {
  const examples: Example[][] = [];
  for (const set of variants) {
    const whole = await examplesOf(engine, set);
    // A whole set weighs more than all its draws and copies together.
    examples.push(...(set === variants[0] ? Array<Example[]>(WHOLE_WEIGHT).fill(whole) : [whole]));
    for (const [, draw] of Object.values(SHAPES)) {
      if (set === variants[0]) examples.push(await examplesOf(engine, set, draw(new Random(0), set.items)));
    }
  }
  for (let seed = 1; seed <= SMALL_DRAWS; seed++) {
    const random = new Random(seed);
    const speakers = sample(random, bySpeaker(variants[0].items), 2 + (seed % 6));
    examples.push(await examplesOf(engine, variants[0], atMost(random, speakers.flat(), 10)));
  }
  return examples.flat();
}

export const weightsOf = (weights: number[]): Record<string, number> =>
  Object.fromEntries(NAMES.map((name, i) => [name, weights[i]]));
