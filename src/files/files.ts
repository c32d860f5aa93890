import { isUtf8 } from 'node:buffer';
import { type BigIntStats, fstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { messageOf, VoicesortError } from '../errors.js';

/** UTF-8 text with no byte order mark. Relative paths in it start from `folder`. */
export interface TextFile {
  name: string;
  folder: string;
  bytes: Buffer;
}

/** Undefined when the path cannot be reached. */
export function statOf(path: string | Buffer): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether the path stands for a stream that is open already, as /dev/stdout and <(command) do. */
export function isOpenStream(path: string): boolean {
  return /^\/(dev\/(std(in|out|err)$|fd\/)|proc\/self\/fd\/)/.test(path);
}

/** Where a table's relative paths start. */
export function tableFolder(path: string): string {
  return resolve(isOpenStream(path) ? '.' : dirname(path));
}

/**
 * Where the paths in a table on standard output start. That is the working directory, unless `>` sends the table to a
 * file elsewhere: then it is `null`, for absolute paths, which are right from both places.
 */
export function printedFolder(): string | null {
  const output = fstatSync(1, { bigint: true });
  const isOutput = (name: string): boolean => {
    const stats = statOf(name);
    return stats?.ino === output.ino && stats.dev === output.dev;
  };
  return !output.isFile() || readdirSync('.').some(isOutput) ? '.' : null;
}

export function readText(path: string): TextFile {
  try {
    const bytes = readFileSync(path);
    return textFile(path, tableFolder(path), /\.gz$/i.test(path) ? gunzipSync(bytes) : bytes);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

export function textFile(name: string, folder: string, bytes: Buffer): TextFile {
  // UTF-16 has NUL bytes too, but from its first character on.
  if (isUtf8(bytes) && bytes.indexOf(0) > 1 && bytes.at(-1) === 0) {
    throw new VoicesortError(`${name} has NUL bytes between its paths; give one per line (find -print, not -print0)`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new VoicesortError(`${name} is not UTF-8 text; save it with the encoding UTF-8 ("CSV UTF-8" in Excel)`);
  }
  return { name, folder, bytes: bytes.subarray(bytes.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0) };
}

/** Gives what stands in for a line that could not be read. Lines count from 1. */
export type OnOddLine<T> = (line: number, cause: unknown) => T;

/** Converts every line that is not blank, trimmed. An error goes to `onOdd`, or gets the file's name and the line. */
export function mapLines<T>(file: TextFile, convert: (line: string) => T, onOdd?: OnOddLine<T>): T[] {
  const items: T[] = [];
  for (const [index, line] of file.bytes
    .toString()
    .split(/\r\n|\r|\n/)
    .entries()) {
    try {
      if (line.trim()) items.push(convert(line.trim()));
    } catch (error) {
      // The project's own errors concern more than the line.
      if (error instanceof VoicesortError) throw error;
      if (!onOdd) throw lineError(file, index + 1, error);
      items.push(onOdd(index + 1, error));
    }
  }
  return items;
}

export function lineError({ name }: TextFile, line: number, cause: unknown): VoicesortError {
  return new VoicesortError(`${name}, line ${line}: ${messageOf(cause)}`, { cause });
}

/** Words a system error for a user. The project's own errors pass unchanged. */
export function fileError(action: 'read' | 'write', path: string, cause: unknown): VoicesortError {
  if (cause instanceof VoicesortError) return cause;
  const reason = messageOf(cause).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
  return new VoicesortError(`cannot ${action} ${path}: ${reason}`, { cause });
}
