// Which speakers might be one person, judged from their clips' confidence and runners-up.
import type { ResultRow } from '../clip.js';
import { identity, rootOf } from '../clustering/members.js';
import { groupBy } from '../files/identity.js';

/** Speakers that go into a part together. At first each is alone. */
export interface Group {
  speakers: string[];
  clips: number;
  /** Its share of the whole. */
  size: number;
  /** The sum of 1 − confidence over its clips. */
  doubt: number;
}

/** Two speakers, by index. */
export interface Link {
  pair: [number, number];
  /** Ranks the links. */
  strength: number;
  /** The clips between the two hold so much doubt that the smaller may well be a part of the larger. */
  likely: boolean;
}

/** Being a clip's runner-up counts as this much doubt by itself: named clips have no other doubt to show. */
const HINT = 0.005;
/** The doubt per clip of the smaller speaker that makes a link likely. */
const LIKELY = 0.25;
/** A group with few clips may be a splinter of another however sure they are, so it starts with this much doubt. */
const SPLINTER = 5;

const doubtOf = ({ confidence = 1 }: ResultRow): number => 1 - confidence;

export function total<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

export function speakersOf(rows: readonly ResultRow[], shareOf: (row: ResultRow) => number): Group[] {
  return [...groupBy(rows, ({ speaker }) => speaker)].map(([name, own]) => ({
    speakers: [name],
    clips: own.length,
    size: total(own, shareOf),
    doubt: total(own, doubtOf),
  }));
}

/** The likely links come first, and then the strongest. */
export function linksOf(rows: readonly ResultRow[], speakers: readonly Group[]): Link[] {
  const indexOf = new Map(speakers.map(({ speakers: [name] }, index) => [name, index]));
  const pairOf = ({ speaker, runnerUp }: ResultRow): Link['pair'] => {
    const [a, b] = [indexOf.get(speaker) ?? -1, indexOf.get(runnerUp) ?? -1];
    return a < b ? [a, b] : [b, a];
  };
  const pointing = rows.filter(({ speaker, runnerUp }) => runnerUp !== speaker && indexOf.has(runnerUp));
  const links = [...groupBy(pointing, (row) => pairOf(row).join()).values()].map((between) => {
    const pair = pairOf(between[0]);
    const [doubt, fewest] = [total(between, doubtOf), Math.min(...pair.map((at) => speakers[at].clips))];
    // Large speakers gather some doubt by chance.
    const strength = (doubt + HINT * between.length) / Math.sqrt(1 + fewest);
    return { pair, strength, likely: doubt >= LIKELY * fewest };
  });
  return links.sort((a, b) => Number(b.likely) - Number(a.likely) || b.strength - a.strength);
}

export function joined(speakers: readonly Group[], links: readonly Link[]): Group[] {
  const parents = identity(speakers.length);
  for (const { pair } of links) parents[rootOf(parents, pair[0])] = rootOf(parents, pair[1]);
  return [...groupBy(speakers.keys(), (at) => rootOf(parents, at)).values()].map((members) => ({
    speakers: members.flatMap((at) => speakers[at].speakers),
    clips: total(members, (at) => speakers[at].clips),
    size: total(members, (at) => speakers[at].size),
    doubt: total(members, (at) => speakers[at].doubt),
  }));
}

/** How likely it is that a voice in the group is also outside it, on no particular scale. */
export function riskOf({ clips, doubt }: Group): number {
  return (doubt + SPLINTER) / clips;
}
