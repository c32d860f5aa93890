import type { Clip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { isNumbered, realPathCache } from './paths.js';

/** What tells one clip from another. */
export type Place = Pick<Clip, 'path' | 'start' | 'end' | 'channel'>;

export interface LabelledClip extends Omit<Clip, 'audio'> {
  speaker: string;
  /** From 0 to 1. A label without one is sure. */
  confidence?: number;
}

/** Times that differ by less are the same: other programs round them. */
const TOLERANCE = 0.0051;

const startOf = ({ start }: Place): number => start ?? 0;
const endOf = ({ end }: Place): number => end ?? Number.MAX_VALUE;

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** The canonical order: numbered clips by number, then files by path, channel and time. No locale affects it. */
export function compareClips(a: Place, b: Place): number {
  if (a.path === b.path) return (a.channel ?? 0) - (b.channel ?? 0) || startOf(a) - startOf(b) || endOf(a) - endOf(b);
  const [first, second] = [isNumbered(a.path), isNumbered(b.path)];
  return first && second
    ? Number(a.path) - Number(b.path)
    : Number(second) - Number(first) || (a.path < b.path ? -1 : 1);
}

export function isPart({ start, end, channel }: Place): boolean {
  return start !== undefined || end !== undefined || channel !== undefined;
}

/** Equal for the same part of the same path. */
export function clipKey(clip: Place): string {
  return isPart(clip) ? [clip.path, startOf(clip), clip.end, clip.channel].join('\0') : clip.path;
}

/** A clip as messages name it. */
export function describeClip({ path, start, end, channel }: Place): string {
  const time = start === undefined && end === undefined ? '' : ` from ${start ?? 0} s to ${end ?? 'its end'}`;
  return `${path}${time}${channel === undefined ? '' : `, channel ${channel}`}`;
}

/** Sorts the clips and drops repeats. Of several names for one file, the first in the canonical order stands for all. */
export function canonicalClips<T extends Place>(clips: readonly T[], real = realPathCache()): T[] {
  const names = new Map<string, string>();
  const unique = new Map<string, T>();
  for (const clip of clips.toSorted(compareClips)) {
    const file = real(clip.path);
    const path = names.get(file) ?? clip.path;
    names.set(file, path);
    const named = path === clip.path ? clip : { ...clip, path };
    if (!unique.has(clipKey(named))) unique.set(clipKey(named), named);
  }
  return [...unique.values()].sort(compareClips);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * Finds the label of a clip: the narrowest one that holds it, so a label for a whole file holds for its segments and
 * channels too. Links are followed. `source` names the labels in errors.
 */
export function labelFinder<T extends LabelledClip>(
  labels: readonly T[],
  source: string,
): (clip: Place) => T | undefined {
  const real = realPathCache();
  const byFile = groupBy(labels, ({ path }) => real(path));
  return (clip) => {
    const holding = byFile.get(real(clip.path))?.filter((label) => holds(label, clip)) ?? [];
    const [best, ...others] = holding.sort((a, b) => narrowerFirst(a, b) || (b.confidence ?? 1) - (a.confidence ?? 1));
    const rival = others.find((label) => label.speaker !== best.speaker && narrowerFirst(best, label) === 0);
    if (!rival) return best;
    throw twoSpeakers(source, clip, best, rival);
  };
}

/** One row for each clip, with a speaker if any of its rows has one. Two speakers are an error. Links are followed. */
export function distinctRows<T extends LabelledClip>(rows: readonly T[], source: string): T[] {
  const real = realPathCache();
  const distinct = new Map<string, T>();
  for (const row of rows) {
    const key = clipKey({ ...row, path: real(row.path) });
    const first = distinct.get(key);
    if (!first?.speaker) distinct.set(key, row);
    else if (row.speaker && row.speaker !== first.speaker) throw twoSpeakers(source, row, first, row);
  }
  return [...distinct.values()];
}

function twoSpeakers(source: string, clip: Place, a: LabelledClip, b: LabelledClip): VoicesortError {
  return new VoicesortError(
    `${source} lists ${describeClip(clip)} as both "${a.speaker || 'nobody'}" and "${b.speaker || 'nobody'}"; keep one of the rows`,
  );
}

/** Whether `clip` lies inside `label`, given that they are of one file. */
export function holds(label: Place, clip: Place): boolean {
  const channel = label.channel === undefined || label.channel === clip.channel;
  return channel && startOf(label) <= startOf(clip) + TOLERANCE && endOf(clip) <= endOf(label) + TOLERANCE;
}

function narrowerFirst(a: Place, b: Place): number {
  return endOf(a) - endOf(b) || startOf(b) - startOf(a) || (b.channel ?? 0) - (a.channel ?? 0);
}
