import { resolve } from 'node:path';
import type { ResultRow } from '../clip.js';
import type { Written } from '../datasets/export.js';
import { DATASET_FORMATS, type DatasetFormat } from '../datasets/formats.js';
import { UsageError, VoicesortError } from '../errors.js';
import { type Assigned, checkFiles, loadAssigned, type ResultTable } from '../inputs/results.js';
import { type EngineOptions, withEngine } from '../runtime/engine.js';
import { between, checkOptions, oneOf, SWITCH, seconds, whole } from './options.js';

export interface ExportOptions extends EngineOptions {
  /** Makes symbolic links to whole files, not copies. Parts of files are always written as WAV. */
  link?: boolean;
  /** Leaves out the clips with less confidence. A row that gives none counts as sure. */
  minConfidence?: number;
  /** Seconds. Shorter clips are left out; for a diarization, those under 1 by default. */
  minDuration?: number;
  /** Seconds. Longer clips are cut in pauses; for a diarization, those over 20 by default. */
  maxDuration?: number;
  /** Writes every clip as WAV at this sample rate. */
  rate?: number;
  /** Describes the clips for another program too. */
  format?: DatasetFormat;
}

export interface ExportResult extends Written {
  /** How many rows were below `minConfidence`, and how many had no speaker. */
  doubtful: number;
  unassigned: number;
}

/**
 * Writes one folder per speaker, and `clips.csv`, into a new or empty folder. The recordings are only read. Of a
 * diarization it writes the stretches in which one person speaks alone.
 */
export async function exportClips(
  result: ResultTable,
  folder: string,
  options: ExportOptions = {},
): Promise<ExportResult> {
  checkExportOptions(options);
  if (!folder) throw new UsageError('the folder to export to has no name');
  const assigned = await loadAssigned(result);
  const rows = confident(assigned, options.minConfidence ?? 0);
  checkFiles(assigned);
  const [{ writeExport }, { turnsOf }] = await Promise.all([
    import('../datasets/export.js'),
    import('../datasets/turns.js'),
  ]);
  const turns = turnsOf(assigned, (options.minDuration ?? options.maxDuration) !== undefined);
  const written = await withEngine(options, (engine) =>
    writeExport(engine, rows, resolve(folder), { ...options, turns }),
  );
  return { ...written, doubtful: assigned.rows.length - rows.length, unassigned: assigned.unassigned.length };
}

function checkExportOptions(options: ExportOptions): void {
  checkOptions(options, {
    link: SWITCH,
    minConfidence: between(0, 1),
    minDuration: seconds(0),
    maxDuration: seconds(0.1),
    rate: whole(4000, 192000),
    format: oneOf(...DATASET_FORMATS),
  });
  const { link, rate, minDuration = 0, maxDuration = Infinity } = options;
  if (minDuration > maxDuration) throw new UsageError('--min-duration is more than --max-duration');
  if (link && rate) throw new UsageError('--rate writes new files, so it cannot go with --link');
}

function confident({ rows, source }: Assigned, least: number): ResultRow[] {
  if (least > 0 && rows.every(({ confidence }) => confidence === undefined)) {
    throw new VoicesortError(`${source} gives no confidence for --min-confidence to go by`);
  }
  const kept = rows.filter(({ confidence = 1 }) => confidence >= least);
  if (kept.length === 0) throw new VoicesortError(`no clip in ${source} has a confidence of ${least} or more`);
  return kept;
}
