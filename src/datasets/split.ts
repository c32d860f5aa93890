import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { groupBy } from '../files/identity.js';
import { type Deal, deal } from './deal.js';
import { type Group, joined, type Link, linksOf, speakersOf, total } from './kinship.js';

/** How much of its target a part may lose so that links are kept: likely ones, or the others. */
const SHORTFALL = { likely: 1 / 3, weak: 0.03 };

/** The confidence that a clip needs if its runner-up is in another part, and otherwise. */
interface Bars {
  crossing: number;
  other: number;
}

type Rule = Record<'heldOut' | 'train', Bars>;

const HELD_OUT: Bars = { crossing: 0.9, other: 0.8 };
const LENIENT: Bars = { crossing: 0.8, other: 0.8 };
/**
 * The first of these that leaves every part enough clips applies. The last is only for `FEW_SPEAKERS`, among whom a
 * runner-up is in another part however unlike the clip it is. A clip whose speaker is a held-out clip's runner-up always
 * needs `HELD_OUT.other`.
 */
const RULES: Rule[] = [
  { heldOut: HELD_OUT, train: { crossing: 0.99, other: 0.8 } },
  { heldOut: HELD_OUT, train: { crossing: 0.99, other: 0 } },
  { heldOut: LENIENT, train: LENIENT },
];
const FEW_SPEAKERS = 8;
/** Setting clips aside changes the shares, so the speakers are dealt again, up to this often. */
const ATTEMPTS = 14;
const NEAR = 0.02;
/** There is no safe split if a part keeps less than this share of the clips that it was dealt. */
const LEAST_KEPT = 0.6;

interface Placement {
  partOf: Map<string, number>;
  parts: Split['parts'];
  unplaced: ResultRow[];
  /** The least share of its clips that a part kept. */
  kept: number;
  shortfall: number;
}

export interface Split {
  parts: { rows: ResultRow[]; share: number }[];
  /** The clips that may be the voice of someone in another part. */
  unplaced: ResultRow[];
  /** Where the split is not what was asked for. */
  notices: string[];
}

export function durationOf({ duration, start = 0, end = start }: ResultRow): number {
  return duration || Math.max(0, end - start);
}

/** `rows` all have a speaker, and `targets` add up to 1. `source` names the rows in messages. */
export function splitRows(rows: readonly ResultRow[], targets: readonly number[], seed: number, source: string): Split {
  const timed = rows.filter(durationOf);
  const mean = total(timed, durationOf) / timed.length || 1;
  const sizeOf = (row: ResultRow): number => (durationOf(row) || mean) / mean / rows.length;
  const speakers = speakersOf(rows, sizeOf);
  const wanted = targets.filter(Boolean).length;
  if (speakers.length < wanted) {
    throw new VoicesortError(`${wanted} parts need ${wanted} speakers or more, and ${source} has ${speakers.length}`);
  }
  const links = linksOf(rows, speakers);
  let best: (Placement & { error: number }) | undefined;
  for (let attempt = 0, asked = targets; attempt < ATTEMPTS; attempt++) {
    const dealt = safestDeal(speakers, links, asked, seed + attempt * 2 ** 20);
    let placement = place(rows, dealt, targets, sizeOf, RULES[0]);
    for (const rule of RULES.slice(1, speakers.length > FEW_SPEAKERS ? -1 : undefined))
      if (placement.kept < LEAST_KEPT) placement = place(rows, dealt, targets, sizeOf, rule);
    const error =
      (placement.kept < LEAST_KEPT ? 1e9 : 0) +
      Math.hypot(...targets.map((target, i) => target && placement.parts[i].share / target - 1));
    if (!best || error < best.error) best = { ...placement, error };
    if (best.error <= NEAR || placement.unplaced.length === 0) break;
    const wanted = targets.map(
      (target, i) => target && (target * dealt.shares[i]) / Math.max(placement.parts[i].share, dealt.shares[i] / 2),
    );
    asked = wanted.map((share) => share / total(wanted, Number));
  }
  const { partOf, parts, unplaced, kept, shortfall } = best as Placement;
  if (kept < LEAST_KEPT) {
    throw new VoicesortError(
      `${source} has no safe split: its speakers are too doubtful to hold any of them out, as their voices may be in ` +
        'train too; merge and confirm them in the report (cluster --report), and split the corrected table',
    );
  }

  const untimed = rows.length - timed.length;
  const parted = links
    .filter(({ likely }) => likely)
    .map(({ pair }) => pair.flatMap((at) => speakers[at].speakers))
    .find(([a, b]) => partOf.get(a) !== partOf.get(b));
  const notices = [
    untimed > 0 && `${source} gives no duration for ${untimed} of ${rows.length} clips; they count as equally long`,
    parted && `to fill every part, speakers who might be one person had to be parted, such as ${parted.join(' and ')}`,
    shortfall > 0.1 && 'there are too few distinct speakers to come near the ratios',
  ];
  return { parts, unplaced, notices: notices.filter((notice) => typeof notice === 'string') };
}

/** Gives each clip its speaker's part, unless it may belong to a speaker in another. The largest part is train. */
function place(
  rows: readonly ResultRow[],
  dealt: Deal,
  targets: readonly number[],
  sizeOf: (row: ResultRow) => number,
  rule: Rule,
): Placement {
  const partOf = new Map(
    dealt.parts.flatMap((groups, part) => groups.flatMap((group) => group.speakers.map((name) => [name, part]))),
  );
  const train = targets.indexOf(Math.max(...targets));
  const speakers = [...groupBy(rows, ({ speaker }) => speaker)];
  const paired = new Set(
    speakers.flatMap(([name, own]) =>
      own.length > 1 && own.every(({ runnerUp }) => runnerUp && runnerUp === own[0].runnerUp) ? name : [],
    ),
  );
  const suspects = new Set(rows.filter(({ speaker }) => partOf.get(speaker) !== train).map(({ runnerUp }) => runnerUp));
  const isSafe = ({ speaker, runnerUp, confidence = 1 }: ResultRow): boolean => {
    const own = partOf.get(speaker);
    const bars = own === train ? rule.train : rule.heldOut;
    if ((partOf.get(runnerUp) ?? own) !== own) return confidence >= bars.crossing;
    // All the doubt of such a speaker is about one other, who is on the same side.
    if (paired.has(speaker)) return true;
    return confidence >= (suspects.has(speaker) ? HELD_OUT : bars).other;
  };
  const placed = rows.filter(isSafe);
  const lists = targets.map((_, part) => placed.filter(({ speaker }) => partOf.get(speaker) === part));
  const [sizes, whole] = [lists.map((list) => total(list, sizeOf)), total(placed, sizeOf)];
  return {
    partOf,
    parts: lists.map((list, part) => ({ rows: list, share: sizes[part] / whole || 0 })),
    unplaced: rows.filter((row) => !isSafe(row)),
    kept: Math.min(...sizes.map((size, part) => (targets[part] ? size / dealt.shares[part] : 1))),
    shortfall: Math.max(...targets.map((target, part) => target && 1 - sizes[part] / whole / target)),
  };
}

/** Links chain up, and can join nearly everyone. So the weakest are let go until the parts can be filled. */
function safestDeal(speakers: Group[], links: Link[], targets: readonly number[], seed: number): Deal {
  const largest = (groups: Group[]): number => groups.reduce((most, { size }) => Math.max(most, size), 0);
  // Weak links stop well before that, or only splinters would be left to hold out.
  const giant = largest(speakers) + Math.max(...targets) / 2;
  const loose = deal(speakers, targets, seed);
  const likely = links.filter((link) => link.likely).length;
  for (let count = links.length; count > 0; count = Math.max(Math.floor(0.93 * count), count > likely ? likely : 0)) {
    const groups = joined(speakers, links.slice(0, count));
    if (count > likely && largest(groups) > giant) continue;
    const tried = deal(groups, targets, seed);
    const filled = tried.parts.every((part, i) => part.length > 0 || targets[i] === 0);
    if (filled && tried.shortfall <= loose.shortfall + SHORTFALL[count > likely ? 'weak' : 'likely']) return tried;
  }
  return loose;
}
