import { existsSync } from 'node:fs';
import type { Clip } from '../clip.js';
import { mapLines, type TextFile } from '../files/files.js';
import { hasMediaExtension } from '../files/media.js';
import { pathReader } from '../files/paths.js';
import { unquoted } from './records.js';
import { findHeader, isJsonLines, readTable } from './table.js';

/** The clips of a table, or of plain text with a path on each line, in the file's own order. */
export function readList(file: TextFile): Clip[] {
  if (isJsonLines(file) || findHeader(file)) return readTable(file, [], (row) => row.clip());
  const locate = pathReader(file.folder);
  return mapLines(file, (line) => {
    // Windows' "Copy as path" and spreadsheets put quotes around a path.
    const written = unquoted(line);
    const path = locate(written);
    if (line.startsWith('#') && !existsSync(path)) return [];
    if (looksLikeRow(written) && !existsSync(path)) {
      throw new Error('this looks like a table with no "path" column; add a header such as: path,start,end');
    }
    return [{ path }];
  }).flat();
}

function looksLikeRow(line: string): boolean {
  const cells = line.replaceAll('"', '').split(/[,;\t|]/);
  return cells.slice(0, -1).some(hasMediaExtension) || (cells.length > 1 && !hasMediaExtension(line));
}
