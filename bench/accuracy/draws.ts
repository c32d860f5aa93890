// Collections of many shapes, drawn from one labelled set.
import { groupBy } from '#dist/files/identity.js';
import { scoreLabels } from '#dist/metrics/scores.js';
import type { Random } from '#dist/random.js';
import type { Item } from './sets.js';

export const bySpeaker = (items: readonly Item[]): Item[][] => [...groupBy(items, ({ speaker }) => speaker).values()];

export function sample<T>(random: Random, values: readonly T[], count: number): T[] {
  return Array.from(random.permutation(values.length).subarray(0, count), (i) => values[i]);
}

/** An index, drawn in proportion to its weight, or −1 if all are 0. */
export function weighted(random: Random, weights: readonly number[]): number {
  let rest = random.next() * weights.reduce((sum, weight) => sum + weight, 0);
  return weights.findIndex((weight) => {
    rest -= weight;
    return rest < 0;
  });
}

export const mostTalkative = (items: readonly Item[]): Item[] =>
  bySpeaker(items).reduce((most, own) => (own.length > most.length ? own : most));

export const atMost = (random: Random, items: readonly Item[], clips: number): Item[] =>
  bySpeaker(items).flatMap((own) => sample(random, own, clips));

function some(random: Random, items: readonly Item[], speakers: number): Item[] {
  const repeated = bySpeaker(items).filter(({ length }) => length >= 5);
  return sample(random, repeated, speakers).flat();
}

/** Each shape, and its weight in a fit. */
export const SHAPES: Record<string, [weight: number, draw: (random: Random, items: readonly Item[]) => Item[]]> = {
  most: [12, (random, items) => sample(random, items, Math.min(700, 0.9 * items.length))],
  talkative: [1, (random, items) => atMost(random, mostTalkative(items), 150)],
  one: [0.5, (random, items) => atMost(random, some(random, items, 1), 60)],
  two: [0.7, (random, items) => atMost(random, some(random, items, 2), 60)],
  five: [1, (random, items) => atMost(random, some(random, items, 5), 40)],
  brief: [1.3, (random, items) => atMost(random, items, 5)],
  lone: [0.5, (random, items) => atMost(random, items, 1).slice(0, 60)],
  twenty: [0.5, (random, items) => sample(random, items, 20)],
};

function hostAndGuests(random: Random, items: readonly Item[]): Item[] {
  const [host, ...guests] = sample(random, bySpeaker(items), 13).sort((a, b) => b.length - a.length);
  return [...sample(random, host, 12), ...atMost(random, guests.flat(), 1)];
}

/** Folders of a few clips, which no fit draws. */
export const SMALL_SHAPES = {
  one: (random: Random, items: readonly Item[]) => atMost(random, some(random, items, 1), 12),
  two: (random: Random, items: readonly Item[]) => atMost(random, some(random, items, 2), 12),
  four: (random: Random, items: readonly Item[]) => atMost(random, some(random, items, 4), 5),
  host: hostAndGuests,
  lone: (random: Random, items: readonly Item[]) => sample(random, atMost(random, items, 1), 12),
};

/**
 * The adjusted Rand index. It says nothing of one speaker, who gets the share of the clips in the largest group,
 * nor of lone clips, which get the share of them that is found.
 */
export function quality(labels: Int32Array, items: readonly Item[]): number {
  const speakers = items.map(({ speaker }) => speaker);
  if (new Set(speakers).size === items.length) return new Set(labels).size / items.length;
  if (new Set(speakers).size > 1) return scoreLabels(labels, speakers).adjustedRandIndex;
  return Math.max(...[...groupBy(labels, (label) => label).values()].map(({ length }) => length)) / labels.length;
}

/** A clip is right when its cluster and its speaker are paired. Pairs are made one to one, largest overlap first. */
export function rightClips(labels: Int32Array, items: readonly Item[]): boolean[] {
  const overlaps = [...groupBy(labels.keys(), (i) => `${labels[i]} ${items[i].speaker}`).values()];
  const paired = new Set<unknown>();
  const right = items.map(() => false);
  for (const clips of overlaps.sort((a, b) => b.length - a.length)) {
    const pair = [labels[clips[0]], items[clips[0]].speaker];
    if (pair.some((side) => paired.has(side))) continue;
    for (const side of pair) paired.add(side);
    for (const clip of clips) right[clip] = true;
  }
  return right;
}
