// In a collection from several sources, the voices of one source share its channel and can end as a single group.
// Sorted alone, that channel is their mean and is taken off. So an outsized group is sorted again by itself.
import { type Matrix, selectRows } from '../numeric/matrix.js';
import { Random } from '../random.js';
import { localRunner, type Runner } from '../runtime/runner.js';
import { defineTask } from '../runtime/task.js';
import type { Partition } from './groups.js';
import { membersIn, membersOf, renumber, sizesOf } from './members.js';
import { clusterView, type Outcome } from './refine.js';
import { fillUnitRows, paddedWidth, type Selection } from './rows.js';
import { statisticsOf } from './statistics.js';
import { TUNING } from './tuning.js';

/** A group of up to this many clips is sorted on one thread, beside other groups. */
const MOST_PER_THREAD = 4096;

/** A group, as it goes to another thread. */
interface Part extends Omit<Partition, 'engine' | 'points' | 'random'> {
  selection: Selection;
  /** The steady view of the whole, and the group's rows in it. */
  steady?: Matrix;
  clips: Int32Array;
}

function partOf(whole: Partition, start: Int32Array, clips: Int32Array, all: Selection, steady?: Matrix): Part {
  const [labels, names, pinned, rows] = [start, whole.names, whole.pinned, all.rows].map((values) =>
    clips.map((clip) => values[clip]),
  );
  const numbers = new Map([...new Set(labels)].map((label, number) => [label, number]));
  return {
    labels: labels.map((label) => numbers.get(label) ?? 0),
    reliability: Float32Array.from(clips, (clip) => whole.reliability[clip]),
    names,
    pinned,
    fewest: 0,
    calibration: whole.calibration,
    budget: whole.budget,
    selection: { ...all, rows },
    steady,
    clips: clips.slice(),
  };
}

/** The labels that a group's clips get by themselves, or nothing if they look like one person's sessions. */
function sortPart(engine: Runner, random: Random, part: Part): Promise<Int32Array | undefined> {
  const { selection, steady, clips, labels } = part;
  return engine.arena.scopeAsync(async (scratch) => {
    const points = scratch.blankMatrix(clips.length, paddedWidth(selection.view));
    const partition = { ...part, engine, points, random };
    await clusterAndSubdivide(partition, selection, steady && selectRows(scratch, steady, clips));
    renumber(labels);
    await fillUnitRows(engine, points, selection);
    const { repeated, rare, spread, square } = statisticsOf(scratch, points, labels);
    // One voice with many clips can fall into small chance groups, which differ less than people do.
    return repeated >= TUNING.crowd && spread >= TUNING.parted * rare * square ? labels : undefined;
  });
}

export const clusterAlone = defineTask<Part, Int32Array | undefined>('clusterAlone', ({ scratch }, part) =>
  sortPart(localRunner(scratch), new Random(0), part),
);

/** `clusterView`, and then the same within each large group. */
export async function clusterAndSubdivide(
  partition: Partition,
  selection: Selection,
  steady?: Matrix,
): Promise<Outcome> {
  const { engine, labels, random } = partition;
  const start = labels.slice();
  const outcome = await clusterView(partition, selection, steady);
  const count = renumber(labels);
  const members = membersOf(labels, count);
  // A singer's clips also fall apart by themselves, into songs and moods. But one singer is no larger than the next.
  const sizes = sizesOf(labels)
    .filter((size) => size > 1)
    .sort();
  const large = Math.max(TUNING.large, TUNING.outsize * sizes[(sizes.length - 1) >> 1]);
  const parts = Array.from({ length: count }, (_, group) => membersIn(members, group))
    // A group that is most of the collection has had its turn.
    .filter((clips) => clips.length >= large && clips.length <= 0.9 * labels.length)
    .sort((a, b) => a.length - b.length)
    .map((clips) => partOf(partition, start, clips, selection, steady));
  const sorted = await engine.map(
    clusterAlone,
    parts.filter(({ clips }) => clips.length <= MOST_PER_THREAD),
  );
  for (const part of parts.slice(sorted.length)) sorted.push(await sortPart(engine, random, part));
  let free = count;
  for (const [at, { clips }] of parts.entries()) {
    const found = sorted[at];
    if (!found) continue;
    for (const [i, clip] of clips.entries()) labels[clip] = free + found[i];
    free += clips.length;
  }
  return outcome;
}
