// JSON Lines: voicesort's own, NeMo's manifests, Hugging Face's, and through `lhotse.ts` lhotse's.
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { mapLines, type OnOddLine, type TextFile } from '../files/files.js';
import { pathReader } from '../files/paths.js';
import { type Column, layoutOf } from './headings.js';
import { lhotseReader } from './lhotse.js';
import { Row, Sheet } from './row.js';

export type JsonObject = Record<string, unknown>;

export function isJsonLines({ bytes }: TextFile): boolean {
  return /^\s*(\[\s*)?\{\s*"/m.test(bytes.toString('utf8', 0, 256));
}

export function readJsonLines<T>(
  file: TextFile,
  required: readonly Column[],
  convert: (row: Row) => T,
  onOdd?: OnOddLine<T>,
): T[] {
  const fromLhotse = lhotseReader(file, parseObject);
  const inFolder = pathReader(file.folder, firstPaths(file));
  const fromHere = pathReader(resolve());
  // NeMo and lhotse look in the working directory first.
  const hereFirst = (path: string): string =>
    !isAbsolute(path) && existsSync(fromHere(path)) ? fromHere(path) : inFolder(path);
  const sheets = new Map<string, Sheet>();
  const rowOf = (record: JsonObject, lhotse: boolean): Row => {
    const keys = Object.keys(record);
    const nemo = 'audio_filepath' in record || 'audio_filename' in record;
    const sheet =
      sheets.get(keys.join()) ?? new Sheet(keys, { required, locate: nemo || lhotse ? hereFirst : inFolder });
    sheets.set(keys.join(), sheet);
    return new Row(sheet, Object.values(record));
  };
  const convertLine = (line: string): T[] => {
    if (line.startsWith('#')) return [];
    const record = parseObject(line);
    const records = fromLhotse(record);
    return (records ?? [withAudioPath(record)]).map((flat) => convert(rowOf(flat, !!records)));
  };
  return mapLines(file, convertLine, onOdd && ((line, cause) => [onOdd(line, cause)])).flat() as T[];
}

function parseObject(line: string): JsonObject {
  if (!/^\{.*\}$/s.test(line)) throw new Error('expected JSON Lines, with one whole {…} object on each line');
  // Python writes these numbers, which JSON does not have.
  const python = /"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g;
  return JSON.parse(/NaN|Infinity/.test(line) ? line.replace(python, (text, odd) => (odd ? 'null' : text)) : line);
}

/** Hugging Face's `datasets` writes an audio column as an object. */
function withAudioPath(record: JsonObject): JsonObject {
  const { audio } = record;
  return audio && typeof audio === 'object' && 'path' in audio ? { ...record, audio: audio.path } : record;
}

function firstPaths(file: TextFile): string[] {
  const top = { ...file, bytes: file.bytes.subarray(0, 1 << 14) };
  const pathOf = (line: string): string => {
    const record = withAudioPath(parseObject(line));
    return String(Object.values(record)[layoutOf(Object.keys(record)).path ?? -1] ?? '');
  };
  return mapLines(top, pathOf, () => '');
}
