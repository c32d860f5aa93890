import { resolve } from 'node:path';
import { OK, type ResultRow } from '../clip.js';
import { UsageError, VoicesortError } from '../errors.js';
import { isNumbered } from '../files/paths.js';
import { type Assigned, loadAssigned, type ResultTable } from '../inputs/results.js';
import { type EngineOptions, withEngine } from '../runtime/engine.js';
import { between, checkOptions, SWITCH } from './options.js';

export interface ExportOptions extends EngineOptions {
  /** Makes symbolic links to whole files, not copies. Parts of files are always written as WAV. */
  link?: boolean;
  /** Leaves out the clips with less confidence. A row that gives none counts as sure. */
  minConfidence?: number;
}

export interface ExportResult {
  /** The rows that were exported, each with the absolute path of its new file. */
  files: (ResultRow & { target: string })[];
  /** The rows whose audio could not be read, with the reason in `status`. */
  failed: ResultRow[];
  /** How many rows were below `minConfidence`, and how many had no speaker. */
  doubtful: number;
  unassigned: number;
}

/** Writes one folder per speaker, and `clips.csv`, into a new or empty folder. The recordings are only read. */
export async function exportClips(
  result: ResultTable,
  folder: string,
  options: ExportOptions = {},
): Promise<ExportResult> {
  checkOptions(options, { link: SWITCH, minConfidence: between(0, 1) });
  if (!folder) throw new UsageError('the folder to export to has no name');
  const assigned = await loadAssigned(result);
  const rows = confident(assigned, options.minConfidence ?? 0);
  if (rows.every(({ path }) => isNumbered(path))) {
    throw new VoicesortError(`${assigned.source} names its clips by number, so there are no files to export`);
  }
  const [{ planExport }, { writeExport }] = await Promise.all([
    import('../datasets/plan.js'),
    import('../datasets/export.js'),
  ]);
  const home = resolve(folder);
  const clips = await withEngine(options, (engine) =>
    engine.stage('export', () => writeExport(engine, planExport(rows, home), home, options.link ?? false)),
  );
  return {
    files: clips.filter(({ status }) => status === OK).map(({ row, target }) => ({ ...row, target })),
    failed: clips.filter(({ status }) => status !== OK).map(({ row, status }) => ({ ...row, status })),
    doubtful: assigned.rows.length - rows.length,
    unassigned: assigned.unassigned.length,
  };
}

function confident({ rows, source }: Assigned, least: number): ResultRow[] {
  if (least > 0 && rows.every(({ confidence }) => confidence === undefined)) {
    throw new VoicesortError(`${source} gives no confidence for --min-confidence to go by`);
  }
  const kept = rows.filter(({ confidence = 1 }) => confidence >= least);
  if (kept.length === 0) throw new VoicesortError(`no clip in ${source} has a confidence of ${least} or more`);
  return kept;
}
