import { VoicesortError } from '../errors.js';
import { describeClip, distinctRows, type LabelledClip, labelFinder } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { type Labels, type LabelTable, loadLabels } from '../inputs/labels.js';
import { locateRecordings } from '../inputs/recordings.js';
import { type Scores, scoreLabels } from '../metrics/scores.js';
import { type DiarizationEvaluation, evaluateTurns } from './evaluate-turns.js';
import { checkOptions, type Rule } from './options.js';

export type { DiarizationEvaluation };

/** The scores cover `clips`. The other counts are the rows that could not be scored. */
export interface Evaluation extends Scores {
  /** Result rows with no speaker. */
  skipped: number;
  /** Result rows with a speaker and no label. */
  unlabelled: number;
  /** Labels with no row in the result. */
  missing: number;
}

export interface EvaluateOptions {
  /** Seconds around each reference boundary that are not scored: half before it, half after. 0 by default. */
  collar?: number;
}

const COLLAR: Rule = {
  expected: 'a number of seconds from 0 up',
  accepts: (value) => Number.isFinite(value) && Number(value) >= 0,
};

/** The diarization error rate of a result's turns. Either table may be RTTM. */
export async function evaluateDiarization(
  result: LabelTable,
  reference: LabelTable,
  options: EvaluateOptions = {},
): Promise<DiarizationEvaluation> {
  checkOptions(options, { collar: COLLAR });
  return evaluateTurns(...(await loadBoth(result, reference)), options.collar);
}

/**
 * Scores a result against true labels, clip by clip: a label for a whole file holds for its parts. It gives what
 * `evaluateDiarization` does instead if there is a `collar`, the reference is RTTM, or turns are scored against times.
 */
export function evaluate(
  result: LabelTable,
  truth: `${string}.rttm`,
  options?: EvaluateOptions,
): Promise<DiarizationEvaluation>;
export function evaluate(result: LabelTable, truth: LabelTable): Promise<Evaluation>;
export function evaluate(
  result: LabelTable,
  truth: LabelTable,
  options: EvaluateOptions,
): Promise<Evaluation | DiarizationEvaluation>;
export async function evaluate(
  result: LabelTable,
  truth: LabelTable,
  options: EvaluateOptions = {},
): Promise<Evaluation | DiarizationEvaluation> {
  checkOptions(options, { collar: COLLAR });
  const [found, reference] = await loadBoth(result, truth);
  const turns = found.rttm || found.rows.some(({ overlap }) => overlap !== undefined);
  const timed = reference.rows.some(({ end }) => end !== undefined);
  if (options.collar === undefined && !reference.rttm && !(turns && timed)) return evaluateClips([found, reference]);
  return evaluateTurns(found, reference, options.collar);
}

/** The recordings that an RTTM names are those of the other table. No audio is needed. */
async function loadBoth(result: LabelTable, truth: LabelTable): Promise<[Labels, Labels]> {
  const [found, reference] = [
    await loadLabels(result, { name: 'the result', search: false }),
    await loadLabels(truth, { search: false }),
  ];
  const located = (table: Labels, other: Labels): Labels =>
    table.rttm && !other.rttm
      ? { ...table, rows: locateRecordings(table.rows, table.source, other.rows, false) }
      : table;
  return [located(found, reference), located(reference, found)];
}

function evaluateClips(tables: [Labels, Labels]): Evaluation {
  const [rows, listed] = [distinctRows(tables[0].rows, tables[0].source), tables[1].rows];
  // A result from bare vectors has only row numbers, which count the rows of the labels.
  const byRow = rows.length === listed.length && rows.every(isBare) && !listed.some(isBare);
  const numbered = ({ speaker }: LabelledClip, at: number): LabelledClip => ({ path: String(at), speaker });
  const labels = (byRow ? listed.map(numbered) : listed).filter(({ speaker }) => speaker);
  const find = labelFinder(labels, tables[1].source);
  const matches = rows.map(find);
  const scored = rows.flatMap((row, i) => (row.speaker && matches[i] ? [[row.speaker, matches[i].speaker]] : []));
  if (scored.length === 0) {
    throw new VoicesortError(`no clip has a speaker in both tables: ${tables.map(describe).join(', and ')}`);
  }
  const skipped = rows.filter(({ speaker }) => !speaker).length;
  const used = new Set(matches);
  return {
    ...scoreLabels(
      scored.map(([found]) => found),
      scored.map(([, label]) => label),
    ),
    skipped,
    unlabelled: rows.length - skipped - scored.length,
    missing: labels.filter((label) => !used.has(label) && !used.has(find(label))).length,
  };
}

const isBare = ({ path }: LabelledClip): boolean => isNumbered(path);

function describe({ rows, source }: Labels): string {
  return `${source} has ${rows.length} rows${rows.length > 0 ? `, from ${describeClip(rows[0])} on` : ''}`;
}
