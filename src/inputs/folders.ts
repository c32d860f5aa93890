import { type Dirent, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { UNDECODED } from '../clip.js';
import { statOf } from '../files/files.js';
import { compareText } from '../files/identity.js';
import { isAudio, isVectorFile } from '../files/media.js';
import { isInside, realPath } from '../files/paths.js';
import { misnamedFinder } from '../files/spellings.js';

/**
 * The audio files under a folder, each with its real path, through links but past loops and hidden names. What cannot
 * be opened is listed too, so that it gets a row with the reason.
 */
export function audioFilesIn(root: string, deep = true): Map<string, string> {
  return filesIn(root, isAudio, deep);
}

export function vectorFilesIn(root: string): string[] {
  return [...filesIn(root, isVectorFile, true).keys()].filter(isVectorFile);
}

function filesIn(root: string, wanted: (path: string) => boolean, deep: boolean): Map<string, string> {
  const found = new Map<string, string>();
  const seen = new Set<string>();
  const misnamed = misnamedFinder();
  // Linked folders wait, so that a folder that can be reached both ways goes by its own name.
  const linked = [root];
  const visit = (folder: string): void => {
    const real = realPath(folder);
    if (seen.has(real)) return;
    seen.add(real);
    const entries = entriesOf(folder);
    if (!entries) found.set(folder, real);
    for (const entry of entries ?? []) {
      const path = child(folder, entry);
      if (entry.name.includes(UNDECODED) && !statOf(path)) {
        for (const shown of misnamed(path)) found.set(shown, shown);
        continue;
      }
      const kind = entry.isSymbolicLink() ? statOf(path) : entry;
      if (!deep && kind?.isDirectory()) continue;
      if (entry.isDirectory()) visit(path);
      else if (kind?.isDirectory()) linked.push(path);
      else if ((!kind || kind.isFile()) && wanted(path))
        found.set(path, kind === entry ? child(real, entry) : realPath(path));
    }
  };
  // A link to a folder above the root is a loop too, and would bring in the root's neighbours.
  for (const folder of linked) if (folder === root || !isInside(realPath(folder), realPath(root))) visit(folder);
  return found;
}

/** Quicker than `join`, which normalises. */
function child(folder: string, { name }: Dirent): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

function entriesOf(folder: string): Dirent[] | undefined {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter(({ name }) => !name.startsWith('.')).sort((a, b) => compareText(a.name, b.name));
  } catch {
    return undefined;
  }
}
