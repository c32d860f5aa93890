import { VoicesortError } from '../errors.js';
import { describeClip, groupBy } from '../files/identity.js';
import { realPathCache } from '../files/paths.js';
import { listedRecording } from '../formats/identifiers.js';
import { lengthOf } from '../formats/spans.js';
import type { Label, Labels } from '../inputs/labels.js';
import { type DiarizationScores, scoreTurns, type Turn } from '../metrics/diarization.js';

/** The scores cover every recording of the reference. */
export interface DiarizationEvaluation extends DiarizationScores {
  recordings: number;
  /** Recordings of the reference that have no row in the result. All their speech counts as missed. */
  missing: number;
  /** Recordings of the result that the reference lacks. They are not scored. */
  unlabelled: number;
}

export function evaluateTurns(result: Labels, reference: Labels, collar = 0): DiarizationEvaluation {
  const real = realPathCache();
  const keyOf = (row: Label): string =>
    result.rttm && reference.rttm ? listedRecording(row).normalize() : real(row.path);
  const [found, truth] = [result.rows, reference.rows.filter(({ speaker }) => speaker)].map((rows) =>
    groupBy(rows, keyOf),
  );
  const missing = [...truth.keys()].filter((key) => !found.has(key)).length;
  if (truth.size === 0) throw new VoicesortError(`${reference.source} has no row with a speaker`);
  if (missing === truth.size && found.size > 0) {
    const [ours, theirs] = [result, reference].map(
      ({ rows: [row], source, rttm }) => `${source} starts with ${rttm ? `"${listedRecording(row)}"` : row.path}`,
    );
    throw new VoicesortError(`no recording is in both tables: ${ours}, and ${theirs}`);
  }
  const recordings = [...truth].map(([key, rows]) => ({
    found: turnsOf(found.get(key) ?? [], result.source),
    truth: turnsOf(rows, reference.source),
  }));
  const unlabelled = found.size - (truth.size - missing);
  return { ...scoreTurns(recordings, collar), recordings: truth.size, missing, unlabelled };
}

function turnsOf(rows: readonly Label[], source: string): Turn[] {
  return rows
    .filter(({ speaker }) => speaker)
    .map((row) => {
      const { speaker, start = 0, end = start + (lengthOf(row) ?? Number.NaN) } = row;
      if (!Number.isNaN(end)) return { speaker, start, end };
      throw new VoicesortError(`${source} gives ${describeClip(row)} no end, which the diarization error rate needs`);
    });
}
