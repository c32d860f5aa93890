import { resolve } from 'node:path';
import type { Clip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import type { LabelledClip, Place } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { accentMatcher } from '../files/spellings.js';

/** The path of a `path,speaker` table, or its rows. A result is one too. */
export type LabelTable = string | readonly LabelledClip[];

export interface Labels {
  /** With absolute paths. */
  rows: LabelledClip[];
  /** What errors call the table. */
  source: string;
}

export async function loadLabels(table: LabelTable, name = 'the list of labels'): Promise<Labels> {
  if (typeof table === 'string') {
    return { rows: (await import('../formats/read-results.js')).readLabels(table), source: table };
  }
  const onDisk = accentMatcher();
  return {
    rows: table.map((row) => ({ ...row, path: isNumbered(row.path) ? row.path : onDisk(resolve(row.path)) })),
    source: name,
  };
}

/** The rows that have a speaker. There must be one. */
export function namedRows({ rows, source }: Labels): LabelledClip[] {
  const named = rows.filter(({ speaker }) => speaker);
  if (named.length === 0) throw new VoicesortError(`${source} has no row with a speaker`);
  return named;
}

export function clipOf({ path, start, end, channel }: Place): Clip {
  return { path, start, end, channel };
}
