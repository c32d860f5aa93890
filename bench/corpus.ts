import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { OK, type ScannedClip } from '#dist/clip.js';

export interface Recording {
  path: string;
  speaker: string;
  /** `reading` or `singing`, in the sets that have both. */
  style: string;
  /** The chapter, in the sets that are read from books. */
  session?: string;
  /** Its source, in a set that has several. */
  corpus?: string;
}

/** The rows of the `labels.csv` in a folder. */
export function readCorpus(folder: string): Recording[] {
  const rows = parse<Recording>(readFileSync(resolve(folder, 'labels.csv')), { columns: true });
  return rows.map((row) => ({ ...row, path: resolve(folder, row.path) }));
}

/** Leaving clips out would flatter a result. */
export function requireAllUsable(clips: ScannedClip[]): void {
  const skipped = clips.find(({ status }) => status !== OK);
  if (skipped) throw new Error(`${skipped.path}: ${skipped.status}`);
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
