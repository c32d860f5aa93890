import { basename, join } from 'node:path';
import type { ResultRow } from '../clip.js';
import { compareClips, compareText, groupBy, isPart } from '../files/identity.js';
import { archiveEntry } from '../files/paths.js';
import { audiofolderName } from '../formats/audiofolder.js';
import type { DatasetFormat } from './formats.js';
import { Namer, safeName } from './names.js';

/** The table of what was exported. */
export const MANIFEST = 'clips.csv';

/** What each format puts beside the speakers' folders. */
export const OWN_NAMES: Record<DatasetFormat, string> = {
  csv: MANIFEST,
  nemo: 'manifest.json',
  audiofolder: 'metadata.jsonl',
  kaldi: 'kaldi',
};

/** A row of a result, and the absolute path of the file that it becomes. */
export interface Planned {
  row: ResultRow;
  target: string;
  /** Whether it is decoded and written as WAV. Otherwise it is its file, as it is. */
  decoded: boolean;
}

/** Gives each speaker a folder in `folder`, and each clip a name in that. The order of the rows does not matter. */
export function planExport(
  rows: readonly ResultRow[],
  folder: string,
  format: DatasetFormat,
  rate?: number,
): Planned[] {
  const folders = new Namer();
  for (const name of new Set([MANIFEST, OWN_NAMES[format]])) folders.take(name);
  const named = (text: string): string => (format === 'audiofolder' ? audiofolderName(safeName(text)) : text);
  // A speaker who is really called "a_b" has the first claim to that folder, before "a/b".
  const changed = (name: string): number => Number(safeName(name) !== name);
  const speakers = [...groupBy(rows, ({ speaker }) => speaker)];
  speakers.sort(([a], [b]) => changed(a) - changed(b) || compareText(a, b));
  return speakers.flatMap(([speaker, own]) => {
    const [home, files] = [join(folder, folders.take(named(speaker))), new Namer()];
    return own.sort(compareClips).map((row) => {
      const decoded = isPart(row) || rate !== undefined || archiveEntry(row.path) !== undefined;
      const [stem, extension] = fileName(row);
      return { row, decoded, target: join(home, files.take(named(stem), decoded ? '.wav' : extension)) };
    });
  });
}

function fileName({ path, start, end, channel }: ResultRow): [stem: string, extension: string] {
  const [, stem, extension = ''] = /^(.*?)(\.\w{1,8})?$/s.exec(basename(path)) as string[];
  // Padded milliseconds sort by time.
  const time = (seconds: number): string => String(Math.round(1000 * seconds)).padStart(8, '0');
  const span = start === undefined && end === undefined ? '' : `_${time(start ?? 0)}-${end ? time(end) : 'end'}`;
  return [`${stem}${channel ? `_ch${channel}` : ''}${span}`, extension];
}
