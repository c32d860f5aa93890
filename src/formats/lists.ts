import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Clip } from '../clip.js';
import { messageOf, type VoicesortError } from '../errors.js';
import { lineError, mapLines, type TextFile } from '../files/files.js';
import { hasMediaExtension } from '../files/media.js';
import { pathReader } from '../files/paths.js';
import { isJsonLines } from './json-lines.js';
import { unquoted } from './records.js';
import { findHeader, readTable } from './table.js';

/** The clips of a table, or of plain text with a path on each line, in the file's own order. */
export function readList(file: TextFile): Clip[] {
  if (isJsonLines(file) || findHeader(file)) return tableClips(file);
  const locate = pathReader(file.folder, mapLines(file, unquoted));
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

/** A row that cannot be read keeps its place, unless no row can be. */
function tableClips(file: TextFile): Clip[] {
  let first: VoicesortError | undefined;
  const oddClip = (line: number, cause: unknown): Clip => {
    first ??= lineError(file, line, cause);
    const reason = cause instanceof SyntaxError ? 'it is not valid JSON' : messageOf(cause);
    return { path: `${resolve(file.name)}, line ${line}`, fault: `bad row: ${reason}` };
  };
  const clips = readTable(file, [], (row) => row.clip('input'), oddClip);
  if (first && clips.every(({ fault }) => fault)) throw first;
  return clips;
}

function looksLikeRow(line: string): boolean {
  const cells = line.replaceAll('"', '').split(/[,;\t|]/);
  return cells.slice(0, -1).some(hasMediaExtension) || (cells.length > 1 && !hasMediaExtension(line));
}
