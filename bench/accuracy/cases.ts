// The hard cases: few speakers, lone clips, long tails, names, and how well confidence ranks mistakes.

import { scoreLabels } from '#dist/metrics/scores.js';
import { Random } from '#dist/random.js';
import type { Engine } from '#dist/runtime/engine.js';
import { SILENT } from '#dist/speech/frames.js';
import { mean } from '../corpus.js';
import { bySpeaker, quality, rightClips, sample } from './draws.js';
import { group, type Item, type VectorSet } from './sets.js';

const DRAWS = 20;

const speakersOf = (items: Pick<Item, 'speaker'>[]): string[] => items.map(({ speaker }) => speaker);

export async function score(
  engine: Engine,
  set: VectorSet,
  speakers?: number,
): Promise<{ index: number; found: number }> {
  const { labels } = await group(engine, set, { speakers });
  // A clip that the model refused counts as a speaker by itself.
  const refused = set.refused?.filter(({ status }) => status !== SILENT) ?? [];
  const all = [...labels, ...refused.map((_, i) => -1 - i)];
  const { adjustedRandIndex } = scoreLabels(all, speakersOf([...set.items, ...refused]));
  return { index: adjustedRandIndex, found: new Set(labels).size };
}

async function overDraws(count: number, measure: (random: Random) => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let draw = 0; draw < count; draw++) values.push(await measure(new Random(draw)));
  return mean(values);
}

/** Of 20 draws of so many speakers, how many give the exact count; the mean of ten such trials. */
export async function exactCounts(engine: Engine, set: VectorSet, speakers: number): Promise<number> {
  const isExact = async (random: Random): Promise<number> =>
    Number(
      (await score(engine, { ...set, refused: [], items: sample(random, bySpeaker(set.items), speakers).flat() }))
        .found === speakers,
    );
  return DRAWS * (await overDraws(10 * DRAWS, isExact));
}

export function fewSpeakers(engine: Engine, set: VectorSet, speakers: number): Promise<number> {
  return overDraws(DRAWS, async (random) => {
    const items = sample(random, bySpeaker(set.items), speakers).flat();
    return (await score(engine, { ...set, refused: [], items })).index;
  });
}

export function loneClips(engine: Engine, set: VectorSet): Promise<number> {
  return overDraws(DRAWS, async (random) => {
    const items = bySpeaker(set.items).flatMap((clips) => sample(random, clips, 1));
    return (await score(engine, { ...set, refused: [], items })).found;
  });
}

/** The mean `quality` of some draws. */
export function drawn(
  engine: Engine,
  set: VectorSet,
  draw: (random: Random, items: Item[]) => Item[],
): Promise<number> {
  return overDraws(DRAWS, async (random) => {
    const items = draw(random, set.items);
    return quality((await group(engine, { ...set, items })).labels, items);
  });
}

export function longTail(engine: Engine, set: VectorSet): Promise<number> {
  const talkative = bySpeaker(set.items).filter(({ length }) => length >= 40);
  const rare = bySpeaker(set.items).filter(({ length }) => length >= 2 && length <= 5);
  return overDraws(DRAWS, async (random) => {
    const items = [
      ...sample(random, talkative, 2).map((clips) => sample(random, clips, 40)),
      ...sample(random, rare, 20),
    ];
    return (await score(engine, { ...set, refused: [], items: items.flat() })).index;
  });
}

export function halfAndHalf(engine: Engine, wide: VectorSet, narrow: VectorSet): Promise<number> {
  const copies = new Map(narrow.items.map((item) => [item.index, item]));
  return overDraws(5, async (random) => {
    const items = wide.items.map((item) => (random.next() < 0.5 ? item : (copies.get(item.index) ?? item)));
    return (await score(engine, { ...wide, refused: [], items })).index;
  });
}

export async function doubtedMistakes(engine: Engine, set: VectorSet): Promise<number> {
  const { labels, confidence } = await group(engine, set);
  const right = rightClips(labels, set.items);
  const wrong = [...labels.keys()].filter((i) => !right[i]);
  const fifth = confidence.toSorted()[Math.floor(labels.length / 5)];
  return wrong.length === 0 ? 1 : mean(wrong.map((i) => Number(confidence[i] < fifth)));
}

/** Names two clips of each of `share` of the speakers. Returns the shares of the other clips that end up right. */
export async function naming(
  engine: Engine,
  set: VectorSet,
  share: number,
  side: 'named' | 'unnamed',
): Promise<number> {
  const all = bySpeaker(set.items);
  return overDraws(5, async (random) => {
    const named = sample(random, all, share * all.length);
    const examples = new Map(
      named.flatMap((clips, name) => sample(random, clips, 2).map((item) => [item, name] as const)),
    );
    const { labels } = await group(engine, set, {
      known: Int32Array.from(set.items, (item) => examples.get(item) ?? -1),
    });
    const right = set.items.flatMap((item, i) => {
      const name = named.findIndex(([first]) => first.speaker === item.speaker);
      if (examples.has(item) || name >= 0 !== (side === 'named')) return [];
      return Number(name >= 0 ? labels[i] === name : labels[i] >= named.length);
    });
    return mean(right);
  });
}

/** The adjusted Rand index lost by clustering a random half first and then adding the rest to those names. */
export async function lossFromAdding(engine: Engine, set: VectorSet): Promise<number> {
  const whole = (await score(engine, set)).index;
  return overDraws(5, async (random) => {
    const items = sample(random, set.items, set.items.length);
    const first = (await group(engine, { ...set, items: items.slice(0, items.length / 2) })).labels;
    const names = [...new Set(first)];
    const { labels } = await group(
      engine,
      { ...set, items },
      { known: Int32Array.from(items, (_, i) => names.indexOf(first[i])) },
    );
    return whole - scoreLabels(labels, speakersOf(items)).adjustedRandIndex;
  });
}

/** Over all pairs of different speakers, against the same-speaker pairs that `counts`. The score is the cosine. */
export function equalErrorRate({ items }: VectorSet, counts: (a: Item, b: Item) => boolean): number {
  const lengths = items.map(({ vector }) => Math.hypot(...vector));
  const [same, different]: number[][] = [[], []];
  for (const [i, a] of items.entries()) {
    for (const [j, b] of items.slice(0, i).entries()) {
      if (a.speaker === b.speaker && !counts(a, b)) continue;
      let product = 0;
      for (let k = 0; k < a.vector.length; k++) product += a.vector[k] * b.vector[k];
      (a.speaker === b.speaker ? same : different).push(product / lengths[i] / lengths[j]);
    }
  }
  const [targets, impostors] = [same, different].map((scores) => Float64Array.from(scores).sort());
  const missed = targets.findIndex(
    (value, i) => value >= impostors[Math.floor((1 - i / targets.length) * (impostors.length - 1))],
  );
  return missed / targets.length;
}
