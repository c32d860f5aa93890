import type { Clip, CutOptions } from '../clip.js';
import { statOf } from '../files/files.js';
import { groupBy } from '../files/identity.js';
import { fingerprint } from '../store/journal.js';

/** What the vectors depend on, apart from the clips. */
export interface Settings extends CutOptions {
  model: string;
  version: string;
}

export interface JobData extends Settings {
  clips: Clip[];
}

export interface Job {
  /** Follows from the work, so the same work is never queued twice. */
  id: string;
  data: JobData;
}

export const PREFIX = 'voicesort';
/** Shorter than BullMQ's 30 s, which is safe since no audio is handled on the event loop that renews the lock. */
export const LOCK_MS = 10_000;

const MOST_FILES = 64;
const MOST_BYTES = 16 << 20;

/** Each model has its own queue, so that workers with different models can share a server. */
export function queueName(model: string): string {
  return `embed-${model}`;
}

/**
 * Cuts clips into jobs of whole recordings. The files in `done` count in the cutting, so a run that resumes makes the
 * same jobs as before, and picks up those that it left behind.
 */
export function planJobs(clips: readonly Clip[], settings: Settings, done: (path: string) => boolean): Job[] {
  const batches: Clip[][][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const [path, own] of groupBy(clips, (clip) => clip.path)) {
    if (bytes >= MOST_BYTES || batches[batches.length - 1].length >= MOST_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push(own);
    bytes += Number(statOf(path)?.size ?? 0);
  }
  return batches
    .map((batch) => batch.flat().filter(({ path }) => !done(path)))
    .filter((batch) => batch.length > 0)
    .map((batch) => ({ id: `batch-${fingerprint(settings, batch)}`, data: { ...settings, clips: batch } }));
}
