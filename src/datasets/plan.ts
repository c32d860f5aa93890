import { basename, join } from 'node:path';
import type { ResultRow } from '../clip.js';
import { compareClips, compareText, groupBy, isPart } from '../files/identity.js';
import { Namer, safeName } from './names.js';

/** The table of what was exported. */
export const MANIFEST = 'clips.csv';

/** A row of a result, and the absolute path of the file that it becomes. */
export interface Planned {
  row: ResultRow;
  target: string;
}

/** Gives each speaker a folder in `folder`, and each clip a name in that. The order of the rows does not matter. */
export function planExport(rows: readonly ResultRow[], folder: string): Planned[] {
  const folders = new Namer();
  folders.take(MANIFEST);
  // A speaker who is really called "a_b" has the first claim to that folder, before "a/b".
  const changed = (name: string): number => Number(safeName(name) !== name);
  const speakers = [...groupBy(rows, ({ speaker }) => speaker)];
  speakers.sort(([a], [b]) => changed(a) - changed(b) || compareText(a, b));
  return speakers.flatMap(([speaker, own]) => {
    const [home, files] = [join(folder, folders.take(speaker)), new Namer()];
    return own.sort(compareClips).map((row) => ({ row, target: join(home, files.take(...fileName(row))) }));
  });
}

function fileName(row: ResultRow): [stem: string, extension: string] {
  const { path, start, end, channel } = row;
  const [, stem, extension = ''] = /^(.*?)(\.\w{1,8})?$/s.exec(basename(path)) as string[];
  if (!isPart(row)) return [stem, extension];
  // Padded milliseconds sort by time.
  const time = (seconds: number): string => String(Math.round(1000 * seconds)).padStart(8, '0');
  const span = start === undefined && end === undefined ? '' : `_${time(start ?? 0)}-${end ? time(end) : 'end'}`;
  return [`${stem}${channel ? `_ch${channel}` : ''}${span}`, '.wav'];
}
