// The files that describe a data set, for voicesort and for other programs.
import { join } from 'node:path';
import type { ResultRow } from '../clip.js';
import { pathWriter } from '../files/paths.js';
import { audiofolderWriter } from '../formats/audiofolder.js';
import { RECORDING_ID } from '../formats/carried.js';
import { csvOf, withCarried } from '../formats/columns.js';
import { KALDI_FILES, kaldiFiles } from '../formats/kaldi-output.js';
import { nemoManifest } from '../formats/nemo.js';
import type { Content } from '../store/output.js';
import { formatResult } from '../store/write-results.js';
import type { DatasetFormat } from './formats.js';
import { MANIFEST, OWN_NAMES, type Planned } from './plan.js';

export type Files = [path: string, content: Content][];

/** For clips that were written into `folders`: in each, `clips.csv` and what the format adds. */
export function exportManifests(folders: Map<string, Planned[]>, format: DatasetFormat): Files {
  const rows = new Map([...folders].map(([folder, clips]) => [folder, clips.map(exportedRow)]));
  const metadata = format === 'audiofolder' ? audiofolderWriter([...rows.values()].flat()) : undefined;
  return [...folders].flatMap(([folder, clips]): Files => {
    const [own, path] = [rows.get(folder) ?? [], join(folder, OWN_NAMES[format])];
    const table: Files[number] = [join(folder, MANIFEST), clipsTable(own, clips, folder)];
    if (metadata) return [table, [path, metadata(own, folder)]];
    if (format === 'nemo') return [table, [path, nemoManifest(own)]];
    return format === 'kaldi' ? [table, ...kaldiFolder(own, path)] : [table];
  });
}

/** For one part of a split, whose audio stays where it is. */
export function listManifests(rows: readonly ResultRow[], folder: string, part: string, format: DatasetFormat): Files {
  if (format === 'kaldi') return kaldiFolder(rows, join(folder, part));
  if (format === 'nemo') return [[join(folder, `${part}.json`), nemoManifest(rows)]];
  return [[join(folder, `${part}.csv`), formatResult(rows, 'csv', folder)]];
}

function kaldiFolder(rows: readonly ResultRow[], folder: string): Files {
  const contentOf = kaldiFiles(rows, false);
  return KALDI_FILES.map((name) => [join(folder, name), contentOf(name)]);
}

/** The new file is a whole recording of its own. */
function exportedRow({ row: { start: _, end: __, channel: ___, ...row }, target }: Planned): ResultRow {
  const renamed = Object.entries(row.extra ?? {}).map(([key, cell]) => [
    key === RECORDING_ID ? `source_${key}` : key,
    cell,
  ]);
  return { ...row, path: target, extra: Object.fromEntries(renamed) };
}

/** A result in its own right, which also says where each file came from. */
function clipsTable(rows: ResultRow[], clips: Planned[], folder: string): Iterable<string> {
  const written = pathWriter(folder);
  const items = rows.map((row, i) => ({ ...row, source: clips[i].row }));
  const columns = withCarried<(typeof items)[number]>(
    {
      path: (row) => written(row.path),
      speaker: (row) => row.speaker,
      confidence: (row) => row.confidence,
      runner_up: (row) => row.runnerUp,
      duration: (row) => row.duration,
      speech: (row) => row.speech,
      source: ({ source }) => written(source.path),
      source_start: ({ source }) => source.start,
      source_end: ({ source }) => source.end,
      source_channel: ({ source }) => source.channel,
      ...(rows.some(({ id }) => id) && { id: (row: ResultRow) => row.id }),
    },
    items,
  );
  return csvOf(columns, items);
}
