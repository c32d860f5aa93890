import { basename, resolve } from 'node:path';
import type { ResultRow } from '#dist/clip.js';
import { groupBy } from '#dist/files/identity.js';
import { readSpeakerRows } from '#dist/formats/read-results.js';
import type { Turn } from '#dist/metrics/diarization.js';

/** Seconds, in all, around each boundary. */
export const COLLAR = 0.25;

/** The excerpts of real meetings, with the turns that the AMI corpus's annotators marked. */
export function meetingsOf(shared: string): { path: string; truth: Turn[] }[] {
  const folder = resolve(shared, 'corpora/meetings');
  const { rows } = readSpeakerRows(resolve(folder, 'reference.rttm'));
  return [...groupBy(rows, ({ path }) => basename(path))].map(([name, own]) => ({
    path: resolve(folder, 'audio', `${name}.opus`),
    truth: own.map(({ speaker, start = 0, end = 0 }) => ({ speaker, start, end })),
  }));
}

export const turnsIn = (rows: ResultRow[], file: string): Turn[] =>
  rows.flatMap(({ path, speaker, start = 0, end = 0 }) => (speaker && path === file ? { speaker, start, end } : []));
