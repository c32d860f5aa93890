// Merges groups without a matrix of all pairs: near neighbours are linked into blocks, which are merged in parallel.

import type { Ranking } from '../numeric/select.js';
import type { Arena } from '../runtime/arena.js';
import { agglomerate } from './agglomerate.js';
import type { SpeakerPrior } from './evidence.js';
import { type Groups, groupsOf, type Partition } from './groups.js';
import { identity, membersIn, membersOf, renumber, rootOf } from './members.js';
import { findNeighbours } from './neighbours.js';
import type { Threshold } from './threshold.js';

/** The most groups in a block. */
const BLOCK = 512;
/** Small sets of linked groups share a block, up to this size. */
const BUNDLE = 128;
const NEIGHBOURS = 6;
/** Keys understate a score a little, and merging raises it. */
const SLACK = 0.9;
/** Splinters of one voice have neighbours that score this much. */
const SPLINTERS = 0.6;
const STRENGTHS = 256;
/** Another pass is worth its search while more than this share of the groups merged. */
const SETTLED = 0.02;

/** Joins neighbours, the closest first, into sets of at most a block. Returns each group's set. */
function link({ count, ids, scores }: Ranking, least: number): Int32Array {
  const sets = identity(ids.length / count);
  const sizes = new Int32Array(sets.length).fill(1);
  const weakness = ids.map((_, edge) => Math.min(STRENGTHS - 1, (STRENGTHS * least) / scores[edge]));
  for (const edge of membersOf(weakness, STRENGTHS).order) {
    if (ids[edge] < 0) continue;
    const a = rootOf(sets, Math.floor(edge / count));
    const b = rootOf(sets, ids[edge]);
    if (a === b || sizes[a] + sizes[b] > BLOCK) continue;
    sets[b] = a;
    sizes[a] += sizes[b];
  }
  return sets.map((_, group) => rootOf(sets, group));
}

async function blocksOf(
  arena: Arena,
  { engine, budget, random }: Partition,
  { keys }: Groups,
  least: number,
): Promise<Int32Array[]> {
  if (keys.rows <= BLOCK) return [identity(keys.rows)];
  const sets = link(
    await findNeighbours(engine, arena, keys, keys, { count: NEIGHBOURS, least, budget, random }),
    least,
  );
  const count = renumber(sets);
  const members = membersOf(sets, count);
  const blocks: number[][] = [];
  for (let set = 0; set < count; set++) {
    const ids = membersIn(members, set);
    if (ids.length < 2) continue;
    const open = blocks.at(-1);
    if (open && open.length + ids.length <= BUNDLE) open.push(...ids);
    else blocks.push([...ids]);
  }
  return blocks.map((ids) => Int32Array.from(ids));
}

/** Merges, best first, until no two groups score `least`. With a prior, it also pools the splinters of a voice. */
export async function merge(
  partition: Partition,
  threshold: Threshold,
  least: number,
  prior?: SpeakerPrior,
): Promise<void> {
  const { engine, labels } = partition;
  for (let again = true; again; ) {
    again = await engine.arena.scopeAsync(async (scratch) => {
      const groups = groupsOf(scratch, partition, threshold);
      const count = groups.sizes.length;
      const parents = identity(count, scratch.i32(count));
      const blocks = await blocksOf(scratch, partition, groups, SLACK * (prior ? SPLINTERS : least));
      await engine.map(
        agglomerate,
        blocks.map((ids) => ({ groups, ids, threshold, least, prior, parents })),
      );
      for (let i = 0; i < labels.length; i++) if (labels[i] >= 0) labels[i] = rootOf(parents, labels[i]);
      return count > BLOCK && renumber(labels) < (1 - SETTLED) * count;
    });
  }
}
