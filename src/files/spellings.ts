// File names whose bytes on disk are not those of their text.
import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { UNDECODED } from '../clip.js';
import { statOf } from './files.js';
import { isAudio } from './media.js';

/** Finds the file whose name differs from an absolute path only in how its accents are composed. */
export function accentMatcher(): (path: string) => string {
  const folders = new Map<string, Map<string, string>>();
  const match = (path: string): string => {
    if (!/[^ -~]/.test(path) || path === dirname(path) || existsSync(path)) return path;
    const folder = match(dirname(path));
    const names = folders.get(folder) ?? new Map(namesIn(folder).map((name) => [`${name}`.normalize(), `${name}`]));
    folders.set(folder, names);
    return join(folder, names.get(basename(path).normalize()) ?? basename(path));
  };
  return match;
}

/**
 * Finds the recordings and folders that an absolute path with `UNDECODED` in it may stand for. Their names come back
 * with the odd bytes in hexadecimal, so that each gets a row of its own.
 */
export function misnamedFinder(): (path: string) => string[] {
  const folders = new Map<string, Map<string, string[]>>();
  const find = (path: string): string[] => {
    if (!path.includes(UNDECODED)) return [];
    const folder = dirname(path);
    if (!existsSync(folder)) return find(folder);
    if (!folders.has(folder)) folders.set(folder, misnamedIn(folder));
    return folders.get(folder)?.get(basename(path)) ?? [];
  };
  return find;
}

function misnamedIn(folder: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of namesIn(folder).filter((bytes) => !isUtf8(bytes))) {
    const path = Buffer.concat([Buffer.from(folder + sep), name]);
    if (!statOf(path)?.isDirectory() && !(statOf(path)?.isFile() && isAudio(path))) continue;
    const shown = name
      .toString('latin1')
      .replace(/[\x80-\xff]/g, (byte) => UNDECODED + byte.charCodeAt(0).toString(16));
    const alike = found.get(`${name}`) ?? [];
    alike.push(join(folder, shown));
    found.set(`${name}`, alike);
  }
  return found;
}

function namesIn(folder: string): Buffer[] {
  try {
    return readdirSync(folder, 'buffer');
  } catch {
    return [];
  }
}
