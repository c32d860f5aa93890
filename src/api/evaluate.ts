import { VoicesortError } from '../errors.js';
import { describeClip, distinctRows, type LabelledClip, labelFinder } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { type Labels, type LabelTable, loadLabels } from '../inputs/labels.js';
import { type Scores, scoreLabels } from '../metrics/scores.js';

/** The scores cover `clips`. The other counts are the rows that could not be scored. */
export interface Evaluation extends Scores {
  /** Result rows with no speaker. */
  skipped: number;
  /** Result rows with a speaker and no label. */
  unlabelled: number;
  /** Labels with no row in the result. */
  missing: number;
}

/** Scores a result against true labels, matching rows by clip. A label for a whole file holds for its parts. */
export async function evaluate(result: LabelTable, truth: LabelTable): Promise<Evaluation> {
  const tables = [await loadLabels(result, 'the result'), await loadLabels(truth)];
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
