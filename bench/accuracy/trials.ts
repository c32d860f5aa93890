// Questions with known answers, for `compare`, `search` and `audit`.

import { type Fault, type Naming, nameFaults, type Trial } from '#dist/audit/faults.js';
import type { ScannedClip } from '#dist/clip.js';
import type { Calibration, Scoring } from '#dist/embedding/embedder.js';
import { groupBy } from '#dist/files/identity.js';
import { sigmoid } from '#dist/numeric/logistic.js';
import { row } from '#dist/numeric/matrix.js';
import { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';
import type { Engine } from '#dist/runtime/engine.js';
import type { Context } from '#dist/search/context.js';
import { type Graph, searchFeatures } from '#dist/search/evidence.js';
import { cosineOf, logOddsOf, pairFeatures, type Voices } from '#dist/search/scoring.js';
import { mean } from '../corpus.js';
import type { Example } from './logistic.js';
import type { Item } from './sets.js';

export const shuffled = <T>(items: readonly T[], random: Random): T[] =>
  Array.from(random.permutation(items.length), (i) => items[i]);

const bySpeaker = (items: readonly Item[]): Map<string, number[]> => groupBy(items.keys(), (i) => items[i].speaker);

export function voicesOf(arena: Arena, items: readonly Item[]): Voices<ScannedClip> {
  const vectors = arena.matrix(items.length, items[0].vector.length);
  for (const [i, { vector }] of items.entries()) row(vectors, i).set(vector);
  const clips = items.map(({ speech = 0, bandwidth }, i) => ({
    path: String(i),
    status: 'ok',
    duration: speech,
    speech,
    bandwidth,
  }));
  return { vectors, clips };
}

/** As many pairs of one person as of two. */
export function pairTrials(arena: Arena, items: readonly Item[], calibration: Calibration, count = 3000): Example[] {
  const [voices, speakers, random] = [voicesOf(arena, items), bySpeaker(items), new Random(1)];
  const examples: Example[] = [];
  while (examples.length < count) {
    const [i, truth] = [random.below(items.length), examples.length % 2 === 0];
    const own = speakers.get(items[i].speaker) ?? [];
    const j = truth ? own[random.below(own.length)] : random.below(items.length);
    if (i === j || truth !== (items[i].speaker === items[j].speaker)) continue;
    const cosine = cosineOf(arena, calibration, voices, i, voices, j);
    examples.push({ features: pairFeatures(cosine, voices.clips[i], voices.clips[j]), truth });
  }
  return examples;
}

/** A few speakers with a few clips each. One in three has a single clip, and so stands for a person who is absent. */
export function smallDraw(items: readonly Item[], speakers: number, random: Random): Item[] {
  const chosen = shuffled([...bySpeaker(items).values()], random).slice(0, speakers);
  const sizeOf = (place: number): number => (place % 3 === 1 ? 1 : 2 + random.below(20));
  return chosen.flatMap((rows, place) => shuffled(rows, random).slice(0, sizeOf(place))).map((i) => items[i]);
}

/** One list per search: a random clip and more of its speaker are the samples, and all other clips the collection.
 * `withAbsent` starts with the clips whose speakers have no other, twice each. */
export function searchTrials(
  graph: Graph,
  items: readonly Item[],
  count: number,
  { samples = 1, withAbsent = false } = {},
): Example[][] {
  const [speakers, random] = [bySpeaker(items), new Random(2)];
  const drawn = shuffled([...items.keys()], random);
  const lone = withAbsent ? drawn.filter((i) => speakers.get(items[i].speaker)?.length === 1) : [];
  return [...lone, ...lone, ...drawn].slice(0, count).map((first) => {
    const { speaker } = items[first];
    const like = [...new Set([first, ...shuffled(speakers.get(speaker) ?? [], random)])].slice(0, samples);
    return [...items.keys()]
      .filter((i) => !like.includes(i))
      .map((i) => ({ features: searchFeatures(graph, like, i), truth: items[i].speaker === speaker }));
  });
}

/** Mean R-precision, and how many of the wanted clips are returned by default. */
export function searchScores(weights: number[], searches: readonly Example[][], match: number) {
  const totals = { right: 0, wanted: 0 };
  const precisions = searches.flatMap((examples) => {
    const ranked = examples.map(({ features, truth }) => ({ truth, p: sigmoid(logOddsOf(weights, features)) }));
    ranked.sort((a, b) => b.p - a.p);
    const rightIn = (count: number): number => ranked.slice(0, count).filter(({ truth }) => truth).length;
    const [wanted, returned] = [rightIn(ranked.length), ranked.filter(({ p }) => p >= match).length];
    totals.right += rightIn(returned);
    totals.wanted += wanted;
    return wanted > 0 ? [rightIn(wanted) / wanted] : [];
  });
  return { rPrecision: mean(precisions), ...totals };
}

/** How many rows these searches return, how many of those are right, and how many are wanted. */
export function returnedAt(weights: number[], searches: readonly Example[][], match: number) {
  let [returned, right, wanted] = [0, 0, 0];
  for (const examples of searches) {
    for (const { features, truth } of examples) {
      wanted += Number(truth);
      if (sigmoid(logOddsOf(weights, features)) < match) continue;
      returned++;
      right += Number(truth);
    }
  }
  return { returned, right, wanted };
}

export interface Planted {
  naming: Naming;
  /** The clips with a wrong name, and the right one. */
  wrong: Map<number, number>;
  shared: number[];
  doubled: [number, number][];
}

/**
 * Gives 3% of the clips a wrong name, and two pairs of people one name each. Two people get a second name, for some of
 * their sessions where those are known. With `outsiders`, one more person's clips are dealt among the others' names.
 */
export function plant(items: readonly Item[], random: Random, outsiders = false): Planted {
  const people = [...bySpeaker(items).values()];
  const nameOf = new Int32Array(items.length);
  for (const [name, rows] of people.entries()) for (const i of rows) nameOf[i] = name;
  const order = shuffled([...people.keys()], random);
  const chosen = order.filter((name) => people[name].length >= 8).slice(0, 6);
  const rest = order.filter((name) => !chosen.includes(name));
  const shared = [0, 2].map((at) => {
    for (const i of people[chosen[at + 1]]) nameOf[i] = chosen[at];
    return chosen[at];
  });
  const doubled = chosen.slice(4).map((name, at): [number, number] => {
    const rows = people[name].toSorted((a, b) => (items[a].session ?? '').localeCompare(items[b].session ?? ''));
    const { session } = items[rows[rows.length >> 1]];
    const edge = rows.findIndex((i) => items[i].session === session);
    for (const i of rows.slice(edge >= 3 ? edge : rows.length >> 1)) nameOf[i] = people.length + at;
    return [name, people.length + at];
  });
  const absent = outsiders ? rest.filter((name) => people[name].length <= 0.025 * items.length).slice(0, 1) : [];
  const kept = rest.filter((name) => !absent.includes(name));
  const strays = shuffled(
    kept.flatMap((name) => people[name]),
    random,
  ).slice(0, Math.round(0.03 * items.length));
  const wrong = new Map<number, number>();
  for (const i of [...strays, ...absent.flatMap((name) => people[name])]) {
    const others = kept.filter((name) => name !== nameOf[i]);
    wrong.set(i, nameOf[i]);
    nameOf[i] = others[random.below(others.length)];
  }
  const names = Array.from({ length: people.length + 2 }, (_, name) => ({ table: 0, text: String(name) }));
  return { naming: { names, nameOf }, wrong, shared, doubled };
}

/** The faults that an audit finds, and every question that it weighed, with the true answer. */
export async function auditTrials(
  engine: Engine,
  context: Context,
  items: readonly Item[],
  { naming, shared }: Planted,
  scoring: Scoring,
) {
  const examples: Record<Trial['weights'], Example[]> = { wrongName: [], samePerson: [], sharedName: [] };
  const owners = new Map<number[], string>();
  const ownerOf = (rows: number[]): string => {
    const largest = (): number[] =>
      [...groupBy(rows, (i) => items[i].speaker).values()].sort((a, b) => b.length - a.length)[0];
    const owner = owners.get(rows) ?? items[largest()[0]].speaker;
    owners.set(rows, owner);
    return owner;
  };
  const faults = await nameFaults(engine, context, naming, scoring, ({ weights, features, sides }) => {
    // A shared name that was missed has no one owner to measure its clips against.
    if (weights === 'wrongName' && shared.includes(naming.nameOf[sides[0][0]])) return;
    const same = ownerOf(sides[0]) === ownerOf(sides[1]);
    examples[weights].push({ features, truth: same === (weights === 'samePerson') });
  });
  return { faults, examples };
}

export function auditScores({ wrong, shared, doubled }: Planted, faults: readonly Fault[]) {
  const strays = faults.filter(({ kind, clip = -1 }) => kind === 'wrong-name' && wrong.has(clip));
  const names = faults.filter(
    ({ kind, name, otherName }) =>
      (kind === 'shared-name' && shared.includes(name)) ||
      (kind === 'same-person' && doubled.some(([a, b]) => a === name && b === otherName)),
  );
  return {
    planted: wrong.size,
    found: strays.length,
    renamed: strays.filter(({ clip = -1, otherName }) => wrong.get(clip) === otherName).length,
    names: names.length,
    falseAlarms: faults.length - strays.length - names.length,
  };
}
