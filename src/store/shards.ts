import { createHash } from 'node:crypto';
import type { Clip, CutOptions } from '../clip.js';
import { UsageError, VoicesortError } from '../errors.js';
import { clipKey, groupBy } from '../files/identity.js';
import { commonFolder } from '../files/paths.js';
import type { VectorFile } from './vector-file.js';

export function parseShard(shard: string): [index: number, count: number] {
  const [index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(shard) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return [index, count];
  throw new UsageError(`--shard must be I/N with I from 1 to N, such as 1/8, not "${shard}"`);
}

/**
 * One shard of clips that are in the canonical order, and a fingerprint of them all. Names are taken from the folder
 * that holds every clip, so it does not matter where a machine mounts it. The parts of a file stay together.
 */
export function takeShard(
  clips: readonly Clip[],
  shard: string,
  { segment, turns, channel = 'mix' }: CutOptions,
): { clips: Clip[]; inputs: string } {
  const [index, count] = parseShard(shard);
  const skip = commonFolder(clips.map(({ path }) => path)).length;
  const nameOf = (text: string): string => text.slice(skip).replaceAll('\\', '/');
  const all = createHash('sha256').update(JSON.stringify([turns ?? segment, channel]));
  for (const clip of clips) all.update(`${nameOf(clipKey(clip))}\n`);
  const isOurs = ({ path }: Clip): boolean =>
    count === 1 || createHash('sha256').update(nameOf(path)).digest().readUInt32BE() % count === index - 1;
  return { clips: clips.filter(isOurs), inputs: all.digest('hex').slice(0, 12) };
}

/** Fails unless the files hold vectors of one model, and every shard of each collection exactly once. */
export function checkVectorFiles(files: readonly VectorFile[]): void {
  const kindOf = ({ stamp, cols }: VectorFile): string =>
    stamp ? `vectors of the model ${stamp.model}` : `${cols}-value vectors with no table that records their model`;
  const [usual, odd] = [...groupBy(files, kindOf).values()].sort((a, b) => b.length - a.length).map(([file]) => file);
  if (odd) {
    throw new VoicesortError(
      `${odd.path} holds ${kindOf(odd)}, but ${usual.path} holds ${kindOf(usual)}; different models cannot be compared`,
    );
  }
  const shards = files.flatMap(({ path, stamp }): Shard[] => {
    const [index, count] = parseShard(stamp?.shard ?? '1/1');
    return stamp && count > 1 ? [{ path, index, count, ...stamp }] : [];
  });
  const collections = [...groupBy(shards, ({ inputs, count }) => `${inputs} ${count}`).values()];
  // The smallest first: a stray shard is the likelier fault.
  for (const collection of collections.sort((a, b) => a.length - b.length))
    checkShards(collection, collections.length > 1);
}

interface Shard {
  path: string;
  index: number;
  count: number;
  inputs: string;
}

function checkShards(shards: Shard[], amongOthers: boolean): void {
  const { path, count } = shards[0];
  const byIndex = groupBy(shards, ({ index }) => index);
  for (const [index, [first, second]] of byIndex) {
    if (second) throw new VoicesortError(`shard ${index}/${count} is repeated: in ${first.path} and in ${second.path}`);
  }
  if (byIndex.size === count) return;
  const missing: string[] = [];
  for (let index = 1; index <= count && missing.length < 10; index++)
    if (!byIndex.has(index)) missing.push(`${index}/${count}`);
  const more = count - byIndex.size - missing.length;
  throw new VoicesortError(
    `missing shard ${missing.join(', ')}${more ? ` and ${more} more` : ''} of the collection that ${path} belongs to` +
      (amongOthers ? '; the other shards were made from a different list of clips or with different options' : ''),
  );
}
