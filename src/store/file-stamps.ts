// How stored vectors notice that their recordings have changed: `SIZE_MILLISECONDS` for each file, and for a few of a
// large table's also `_HASH`, which tells a collection that was copied from one that was edited.
import { createHash } from 'node:crypto';
import { isAbsolute, sep } from 'node:path';
import { probe } from '../audio/probe.js';
import type { ScannedClip } from '../clip.js';
import { statOf } from '../files/files.js';
import { headOf } from '../files/media.js';
import { archiveEntry } from '../files/paths.js';

/** Fewer files than this are quickly read again. */
const MANY = 100;
const WITNESSES = 32;
const HASHED_BYTES = 1 << 16;
/** Seconds by which a header and a decoder may differ. */
const SAME_LENGTH = 0.25;

/** `touched` is a file with the same size and another time, which may only have been copied. */
export type Change = 'changed' | 'touched';

/** Gives the size and time of files, without looking into folders that are missing. */
function stamper(): (path: string) => [size: number, time: number] | undefined {
  const folders = new Map<string, boolean>();
  return (path) => {
    const folder = path.slice(0, path.lastIndexOf(sep) + 1);
    const isThere = folders.get(folder) ?? (isAbsolute(path) && !!statOf(folder));
    folders.set(folder, isThere);
    const stats = isThere ? statOf(archiveEntry(path)?.file ?? path) : undefined;
    return stats && [Number(stats.size), Number(stats.mtimeMs)];
  };
}

function hashOf(path: string): string {
  const head = headOf(archiveEntry(path)?.file ?? path, HASHED_BYTES);
  return createHash('sha256').update(head).digest('hex').slice(0, 12);
}

/** By path. Take them before the files are read, so that one that changes meanwhile is read again. */
export function takeStamps(clips: readonly { path: string }[]): Map<string, string> {
  const paths = [...new Set(clips.map(({ path }) => path))];
  const [stampOf, step] = [stamper(), Math.ceil(paths.length / WITNESSES)];
  return new Map(
    paths.map((path, i) => {
      const stamp = stampOf(path)?.join('_') ?? 'none';
      return [path, paths.length >= MANY && i % step === 0 && stamp !== 'none' ? `${stamp}_${hashOf(path)}` : stamp];
    }),
  );
}

/** Holds files to their stamps, row by row. A file that is gone has not changed: its vectors stay good. */
export class StampCheck {
  private readonly stampOf = stamper();
  private readonly found = new Map<string, Change>();
  private readonly copies: boolean[] = [];
  private last?: string;

  add(path: string, stamp: string): void {
    // The rows of one recording stand together.
    const now = path === this.last ? undefined : this.stampOf(path);
    this.last = path;
    if (!now) return;
    const [size, time, hash] = stamp.split('_');
    // Archives and some disks keep only whole seconds.
    const sameTime = now[1] === Number(time) || now[1] === 1000 * Math.floor(Number(time) / 1000);
    if (now[0] !== Number(size)) this.found.set(path, 'changed');
    else if (!sameTime) this.found.set(path, 'touched');
    if (hash && now[0] === Number(size)) this.copies.push(!sameTime && hash === hashOf(path));
  }

  /** The files that differ, or undefined when none had a stamp. */
  changes(): Map<string, Change> | undefined {
    if (this.last === undefined) return undefined;
    const copied = this.copies.length > 0 && this.copies.every(Boolean);
    return copied ? new Map([...this.found].filter(([, change]) => change === 'changed')) : this.found;
  }
}

/** Tables of release 0.1 have no stamps. There a change shows in a file that is newer than `npy` and has another length. */
export function changedLengths(clips: readonly ScannedClip[], npy: string): Map<string, Change> {
  const stampOf = stamper();
  const written = Number(statOf(npy)?.mtimeMs);
  const differs = ({ path, start, end, duration }: ScannedClip): boolean => {
    const seconds = duration > 0 && (stampOf(path)?.[1] ?? 0) > written && probe(path)?.seconds;
    return !!seconds && (end ? end - seconds : Math.abs((start ?? 0) + duration - seconds)) > SAME_LENGTH;
  };
  return new Map(clips.filter(differs).map(({ path }) => [path, 'changed']));
}
