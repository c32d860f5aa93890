import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { accentMatcher } from './spellings.js';

/** Vectors without a table and audio held in memory are named by number. Every other clip's path is absolute. */
export function isNumbered(path: string): boolean {
  // A regular expression takes several times as long, which counts when a million are sorted.
  for (let i = 0; i < path.length; i++) if (path.charCodeAt(i) < 48 || path.charCodeAt(i) > 57) return false;
  return path.length > 0;
}

/** The path with its links followed, or as it is when nothing is there. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A `realPath` for many files: it resolves each folder once, and does not look into folders that are missing. */
export function realPathCache(known?: ReadonlyMap<string, string>): (path: string) => string {
  const folders = new Map<string, string | null>();
  const look = (path: string): string => {
    if (!isAbsolute(path)) return path;
    const parent = dirname(path);
    if (!folders.has(parent)) folders.set(parent, existsSync(parent) ? realPath(parent) : null);
    const folder = folders.get(parent);
    if (!folder) return path;
    if (isLink(path)) return realPath(path);
    return folder === parent ? path : join(folder, basename(path));
  };
  return (path) => known?.get(path) ?? look(path);
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

/** Kaldi names a recording inside an archive as FILE:OFFSET, in bytes. */
export function archiveEntry(path: string): { file: string; offset: number } | undefined {
  const [, file, offset] = /^(.+):(\d+)$/s.exec(path) ?? [];
  return file && !existsSync(path) && existsSync(file) ? { file, offset: Number(offset) } : undefined;
}

/** Whether a clip's path should lead to a file, and does not. */
export function isLost(path: string): boolean {
  return !isNumbered(path) && !existsSync(path) && !archiveEntry(path);
}

/** How many of a table's paths are tried to learn where they start. */
const SAMPLE = 64;

/** A table's paths as they are written. */
export type Listed = Pick<readonly string[], 'length' | 'at'>;

/**
 * Turns the paths in a table that lies in `folder` into absolute ones. Where none of the `listed` paths leads to a file
 * from there but some do from `elsewhere`, the table was made there, as by `find audio > lists/all.txt`.
 */
export function pathReader(folder: string, listed: Listed = [], elsewhere = resolve()): (written: string) => string {
  const length = Math.min(SAMPLE, listed.length);
  const spread = Array.from({ length }, (_, i) => listed.at(Math.floor((i * listed.length) / length)) ?? '');
  const sample = spread.filter((path) => path && !isAbsolute(path));
  const readers = [folder, elsewhere].map(readerFrom);
  return readers.find((read) => sample.some((path) => existsSync(read(path)))) ?? readers[0];
}

const PLAIN_NAME = /^\w[\w .+-]*$/;

function readerFrom(folder: string): (written: string) => string {
  // The system takes `..` from where a linked folder really is.
  const real = realPath(folder);
  const onDisk = accentMatcher();
  const resolved = (path: string): string => onDisk(resolve(path.startsWith('..') ? real : folder, path));
  // Rows come folder by folder, and resolving each anew would take a fifth of a large table's time.
  let [parent, prefix] = ['', join(resolved('.'), sep)];
  const locate = (path: string): string => {
    const cut = path.lastIndexOf('/') + 1;
    const [above, name] = [path.slice(0, cut), path.slice(cut)];
    if (!PLAIN_NAME.test(name)) return resolved(path);
    if (above !== parent) [parent, prefix] = [above, join(resolved(above), sep)];
    return prefix + name;
  };
  return (written) => {
    const path = locate(written);
    if (isNumbered(written)) return existsSync(path) ? path : written;
    if (written.startsWith('~/') && !existsSync(path)) return locate(homedir() + written.slice(1));
    return written.includes('\\') && !existsSync(path) ? locate(written.replaceAll('\\', '/')) : path;
  };
}

/** Undoes `pathReader`, for a table that will lie in `folder`. With `null`, paths stay absolute. */
export function pathWriter(folder: string | null): (path: string) => string {
  if (folder === null) return (path) => path;
  const base = resolve(folder);
  const linked = realPath(base) !== base;
  const prefixes = new Map<string, string>();
  const prefixOf = (parent: string): string => {
    const route = relative(base, parent);
    // A route up to the root helps nobody, and programs disagree on where `..` leads from a linked folder.
    const shared = commonFolder([join(base, '_'), join(parent, '_')]);
    const absolute = route.startsWith('..') && (linked || shared === dirname(shared));
    return route === '' ? '' : join(absolute ? parent : route, sep);
  };
  return (path) => {
    if (!isAbsolute(path)) return path;
    const parent = path.slice(0, path.lastIndexOf(sep) + 1);
    if (!prefixes.has(parent)) prefixes.set(parent, prefixOf(parent));
    const written = prefixes.get(parent) + path.slice(parent.length);
    // `./` keeps a name from reading as a formula, a comment or a row number, and every program still finds the file.
    return /^[\s'=+\-@#~]|^\d+$/.test(written) ? `.${sep}${written}` : written;
  };
}

/** The table that names the rows of a .npy file. */
export function tableBeside(npy: string): string {
  return npy.replace(/\.npy$/i, '.csv');
}

/** The deepest folder that holds all of these absolute paths. */
export function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0] ?? '.');
  for (const path of paths) {
    while (!isInside(folder, path) && folder !== dirname(folder)) folder = dirname(folder);
  }
  return folder;
}

/** Compares text only: both paths must be absolute and normalised. */
export function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder) && (folder.endsWith(sep) || path[folder.length] === sep);
}
