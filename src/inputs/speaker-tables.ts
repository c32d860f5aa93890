import { LEFT_OUT, type ResultRow } from '../clip.js';
import type { LabelledClip } from '../files/identity.js';
import { readSpeakerRows } from '../formats/read-results.js';
import type { LabelOptions } from './labels.js';
import { locateRecordings } from './recordings.js';

export function readSpeakerTable(
  path: string,
  { lenient, clips = [], search = true }: LabelOptions & { lenient?: boolean } = {},
): { rows: ResultRow[]; source: string; rttm: boolean } {
  const { rows, rttm } = readSpeakerRows(path, lenient);
  return { rows: rttm ? locateRecordings(rows, path, clips, search) : rows, source: path, rttm };
}

/** Reads a `path,speaker` table, rows with an empty speaker included. Paths come back absolute. */
export function readLabels(path: string): LabelledClip[] {
  const { rows } = readSpeakerTable(path, { lenient: true });
  // A label that was doubtful or left out must still be so when it is passed as `known`.
  return rows.map(({ status, runnerUp, duration: _, speech: __, ...label }) => ({
    ...label,
    ...(runnerUp && { runnerUp }),
    ...(status === LEFT_OUT && { status }),
  }));
}

/** Reads a result. Only `path` and `speaker` are needed; a row is `ok` when it has a speaker. */
export function readResult(path: string): ResultRow[] {
  return readSpeakerTable(path).rows;
}
