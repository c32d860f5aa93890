// In a collection from several sources, the voices of one source share its channel and can end as a single group.
// Sorted alone, that channel is their mean and is taken off. So an outsized group is sorted again by itself.
import { type Matrix, selectRows } from '../numeric/matrix.js';
import type { Partition } from './groups.js';
import { membersIn, membersOf, renumber, sizesOf } from './members.js';
import { clusterView, type Outcome } from './refine.js';
import { statisticsOf } from './statistics.js';
import { TUNING } from './tuning.js';

/** The labels that a group's clips get by themselves, or nothing if they look like one person's sessions. */
function clusterAlone(
  whole: Partition,
  start: Int32Array,
  clips: Int32Array,
  all: Matrix,
  steady?: Matrix,
): Promise<Int32Array | undefined> {
  return whole.engine.arena.scopeAsync(async (scratch) => {
    const [labels, names, pinned] = [start, whole.names, whole.pinned].map((values) =>
      clips.map((clip) => values[clip]),
    );
    const numbers = new Map([...new Set(labels)].map((label, number) => [label, number]));
    labels.set(labels.map((label) => numbers.get(label) ?? 0));
    const vectors = selectRows(scratch, all, clips);
    const reliability = Float32Array.from(clips, (clip) => whole.reliability[clip]);
    const part = {
      ...whole,
      points: scratch.matrix(vectors.rows, vectors.cols),
      labels,
      reliability,
      names,
      pinned,
      fewest: 0,
    };
    await clusterAndSubdivide(part, vectors, steady && selectRows(scratch, steady, clips));
    renumber(labels);
    const { repeated, rare, spread, square } = statisticsOf(scratch, vectors, labels);
    // One voice with many clips can fall into small chance groups, which differ less than people do.
    return repeated >= TUNING.crowd && spread >= TUNING.parted * rare * square ? labels : undefined;
  });
}

/** `clusterView`, and then the same within each large group. */
export async function clusterAndSubdivide(partition: Partition, vectors: Matrix, steady?: Matrix): Promise<Outcome> {
  const { labels } = partition;
  const start = labels.slice();
  const outcome = await clusterView(partition, vectors, steady);
  const count = renumber(labels);
  const members = membersOf(labels, count);
  // A singer's clips also fall apart by themselves, into songs and moods. But one singer is no larger than the next.
  const sizes = sizesOf(labels)
    .filter((size) => size > 1)
    .sort();
  const large = Math.max(TUNING.large, TUNING.outsize * sizes[(sizes.length - 1) >> 1]);
  for (let group = 0, free = count; group < count; group++) {
    const clips = membersIn(members, group);
    // A group that is most of the collection has had its turn.
    if (!(clips.length >= large) || clips.length > 0.9 * labels.length) continue;
    await partition.engine.pause();
    const parts = await clusterAlone(partition, start, clips, vectors, steady);
    if (!parts) continue;
    for (const [i, clip] of clips.entries()) labels[clip] = free + parts[i];
    free += clips.length;
  }
  return outcome;
}
