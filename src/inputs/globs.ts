import { type Dirent, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { UNDECODED } from '../clip.js';
import { statOf } from '../files/files.js';

/** The absolute paths that match a pattern, and the folders on the way whose names keep them from being searched. */
export function matchesOf(pattern: string): string[] {
  const closed: string[] = [];
  const list = (folder: string, options: { withFileTypes: true }): Dirent[] => {
    if (folder.includes(UNDECODED) && !statOf(folder)) closed.push(resolve(folder));
    return readdirSync(folder, options);
  };
  // Parentheses are common in names, as in "Take (1)", and are no group in a shell's patterns either.
  const matches = globSync(pattern.replace(/\\?([()])/g, '\\$1'), {
    onlyFiles: false,
    expandDirectories: false,
    absolute: true,
    fs: { readdirSync: list as typeof readdirSync },
  });
  return [...matches, ...closed];
}
