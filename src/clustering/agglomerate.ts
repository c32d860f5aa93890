// Merging within a block: by the threshold, and then by the evidence.
import { defineTask } from '../runtime/task.js';
import { Block } from './block.js';
import { evidenceOf, holdsTogether, likenessOf, type SpeakerPrior } from './evidence.js';
import type { Groups } from './groups.js';
import type { Threshold } from './threshold.js';

interface Job {
  groups: Groups;
  /** The groups in the block. */
  ids: Int32Array;
  threshold: Threshold;
  /** Merging ends when no score reaches this. */
  least: number;
  /** With this, splinters are pooled afterwards. */
  prior?: SpeakerPrior;
  /** Gets, for each group that is absorbed, the one that absorbed it. */
  parents: Int32Array;
}

/** Groups that score less are not tried together. */
const LEAST_TRIED = 0.1;

/** Merges on trial into a tree, and keeps each branch that is likelier whole than in the best cut below it. */
function pool(block: Block, { ids, parents }: Job, prior: SpeakerPrior): void {
  const branches = Array.from(ids, (id, i) => {
    const tally = block.tally(i);
    return {
      ids: [id],
      evidence: evidenceOf(prior, tally),
      likeness: tally.size * likenessOf(prior, tally),
    };
  });
  for (const [i, j] of block.merges(LEAST_TRIED)) {
    const [branch, tally] = [branches[i], block.tally(i)];
    branch.ids.push(...branches[j].ids);
    branch.evidence += branches[j].evidence;
    branch.likeness += branches[j].likeness;
    const whole = evidenceOf(prior, tally);
    if (whole < branch.evidence) continue;
    if (!holdsTogether(prior, likenessOf(prior, tally), branch.likeness / tally.size, tally.reliability)) continue;
    branch.evidence = whole;
    for (const id of branch.ids) parents[id] = ids[i];
  }
}

export const agglomerate = defineTask<Job, void>('agglomerate', ({ scratch }, job) => {
  const { groups, ids, threshold, least, prior, parents } = job;
  const block = new Block(scratch, groups, ids, threshold);
  for (const [i, j] of block.merges(least)) parents[ids[j]] = ids[i];
  if (prior) pool(block, job, prior);
});
