import { resolve } from 'node:path';
import type { Clip, ResultRow } from '../clip.js';
import { UsageError, VoicesortError } from '../errors.js';
import type { LabelledClip, Place } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { accentMatcher } from '../files/spellings.js';
import type { Recorded } from './recordings.js';

/** The path of a `path,speaker` table, an RTTM or a Kaldi folder, or rows. A result is one too. */
export type LabelTable = string | readonly LabelledClip[];

/** A result's row has more to say than a typed one. */
export type Label = LabelledClip & Partial<ResultRow>;

export interface Labels {
  /** With absolute paths. */
  rows: Label[];
  /** What errors call the table. */
  source: string;
  /** Whether the rows are the turns of an RTTM. */
  rttm?: boolean;
}

export interface LabelOptions {
  /** What errors call rows that were given as such. */
  name?: string;
  /** The clips at hand, which an RTTM may name. */
  clips?: readonly Recorded[];
  /** Whether an RTTM's other recordings are looked for near it. They are by default. */
  search?: boolean;
}

export async function loadLabels(table: LabelTable, options: LabelOptions = {}): Promise<Labels> {
  const { name = 'the list of labels', clips, search } = options;
  if (typeof table === 'string')
    return (await import('./speaker-tables.js')).readSpeakerTable(table, { lenient: true, clips, search });
  return { rows: givenRows(table, name), source: name };
}

/** Checks the rows that a program passed, and makes their paths absolute. */
export function givenRows<T extends LabelledClip>(rows: readonly T[], name: string): T[] {
  if (!Array.isArray(rows)) throw new UsageError(`${name} must be the path of a table, or an array of rows`);
  const onDisk = accentMatcher();
  return rows.map((row: T, index) => {
    if (typeof row?.path !== 'string') throw new UsageError(`row ${index} of ${name} needs a path and a speaker`);
    return {
      ...row,
      path: isNumbered(row.path) ? row.path : onDisk(resolve(row.path)),
      speaker: String(row.speaker ?? ''),
    };
  });
}

/** The rows that have a speaker. There must be one. */
export function namedRows<T extends Label>({ rows, source }: { rows: readonly T[]; source: string }): T[] {
  const named = rows.filter(({ speaker }) => speaker);
  if (named.length === 0) throw new VoicesortError(`${source} has no row with a speaker`);
  return named;
}

export function checkConfidences({ rows, source }: Labels): void {
  const odd = rows.find(({ confidence = 1 }) => !(confidence >= 0 && confidence <= 1));
  if (odd)
    throw new VoicesortError(`${source} gives ${odd.path} a confidence of ${odd.confidence}; it runs from 0 to 1`);
}

export function clipOf({ path, start, end, channel }: Place): Clip {
  return { path, start, end, channel };
}
