// A large collection is merged in instalments. Most clips of an instalment join a group that is there already, so few
// are ever groups of their own, each of which costs a key and a search.
import { rowRange } from '../numeric/matrix.js';
import { groupsOf, MANY_ROWS, type Partition } from './groups.js';
import { renumber } from './members.js';
import { merge } from './merge.js';
import { findRivals } from './reassign.js';
import type { Threshold } from './threshold.js';

/** A collection is first measured on at least one clip in so many. */
const SAMPLED = 16;
/** An instalment is as large as all before it, up to this share of the collection. */
const LARGEST_SHARE = 1 / 4;
const FIRST = 8192;
const WAITING = -1;

/** The clips by which a collection is first measured. They share their points and labels with the whole,
 * whose labels must be set anew afterwards. */
export function sampleOf(whole: Partition): Partition {
  const rows = Math.max(MANY_ROWS, Math.ceil(whole.labels.length / SAMPLED));
  if (whole.labels.length <= rows) return whole;
  const [labels, names, pinned] = [whole.labels, whole.names, whole.pinned].map((all) => all.subarray(0, rows));
  renumber(labels);
  const reliability = whole.reliability.subarray(0, rows);
  return { ...whole, points: rowRange(whole.points, 0, rows), labels, names, pinned, reliability };
}

/** Puts each of the waiting clips among these into the group with which it scores 1, or else into one of its own. */
function admit(partition: Partition, threshold: Threshold, from: number, to: number): Promise<void> {
  const { engine, labels, points } = partition;
  return engine.arena.scopeAsync(async (scratch) => {
    const groups = groupsOf(scratch, partition, threshold);
    const homes = labels.subarray(from, to);
    const newcomers = { points: rowRange(points, from, to), labels: homes };
    const { rivals, rival } = await findRivals(partition, groups, threshold, newcomers);
    for (let i = 0, fresh = groups.sizes.length; i < homes.length; i++)
      if (homes[i] === WAITING) homes[i] = rival[i] >= 1 ? rivals[i] : fresh++;
  });
}

/** Brings a large collection, whose free clips are each alone, close to where `merge` ends. A small one is left as it is. */
export async function grow(partition: Partition, threshold: Threshold): Promise<void> {
  const { labels, pinned } = partition;
  if (labels.length <= MANY_ROWS) return;
  for (let i = FIRST; i < labels.length; i++) if (!pinned[i]) labels[i] = WAITING;
  for (let from = FIRST, to = from; from < labels.length; from = to) {
    await merge(partition, threshold, 1);
    to = Math.min(labels.length, from + Math.min(from, Math.ceil(LARGEST_SHARE * labels.length)));
    await admit(partition, threshold, from, to);
  }
  renumber(labels);
}
