import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { distinctRows, groupBy } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { checkConfidences, givenRows, namedRows } from './labels.js';

/** The path of a result, or the rows that `cluster` or `diarize` returned. */
export type ResultTable = string | readonly ResultRow[];

export interface Assigned {
  /** The rows that have a speaker, with absolute paths. */
  rows: ResultRow[];
  /** Those that have none. */
  unassigned: ResultRow[];
  /** What errors call the table. */
  source: string;
  /** Whether the table says that its rows are the turns of a diarization. */
  turns: boolean;
}

export async function loadAssigned(table: ResultTable): Promise<Assigned> {
  const {
    rows: listed,
    source,
    rttm,
  } = typeof table === 'string'
    ? (await import('./speaker-tables.js')).readSpeakerTable(table)
    : { rows: givenRows(table, 'the result'), source: 'the result', rttm: false };
  const turns = rttm || listed.some(({ overlap }) => overlap !== undefined);
  // Two people may speak at once, but a clip has one speaker.
  const sets = turns ? [...groupBy(listed, ({ speaker }) => speaker).values()] : [listed];
  const all = sets.flatMap((set) => distinctRows(set, source));
  const rows = namedRows({ rows: all, source });
  checkConfidences({ rows, source });
  return { rows, unassigned: all.filter(({ speaker }) => !speaker), source, turns };
}

export function checkFiles({ rows, source }: Assigned): void {
  if (rows.every(({ path }) => isNumbered(path))) {
    throw new VoicesortError(`${source} names its clips by number, so there are no files to export`);
  }
}
