// What an unfinished `embed` has done so far: JSON Lines, one per recording, only ever appended to.
import { createHash } from 'node:crypto';
import { appendFile, open, rm } from 'node:fs/promises';
import type { Embedded } from '../clip.js';
import { type Clip, OK, type ScannedClip, withRows } from '../clip.js';
import { fileError, statOf } from '../files/files.js';
import { groupBy } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { rowRange } from '../numeric/matrix.js';

/** `Embedded` as JSON. */
export interface Serialised {
  clips: ScannedClip[];
  cols: number;
  /** Float32 in base 64. */
  values: string;
}

export function serialise({ clips, vectors: { cols, data } }: Embedded): Serialised {
  return { clips, cols, values: Buffer.from(data.slice().buffer).toString('base64') };
}

export function deserialise({ clips, cols, values }: Serialised): Embedded {
  const data = new Float32Array(new Uint8Array(Buffer.from(values, 'base64')).buffer);
  return withRows(clips, { rows: cols && data.length / cols, cols, data });
}

/** A hash of some work: its settings, its clips, and the size and time of their files, which change when they do. */
export function fingerprint(settings: unknown, clips: readonly Clip[]): string {
  const files = [...new Set(clips.map(({ path }) => path))].map(statOf);
  const stamps = files.map((stats) => stats && `${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`);
  return createHash('sha256')
    .update(JSON.stringify([settings, clips, stamps]))
    .digest('hex')
    .slice(0, 32);
}

export class Journal {
  /** By path, taken before any file is read, so a file that changes while it is read is done again next time. */
  private readonly keys = new Map<string, string>();
  private writing = Promise.resolve();

  constructor(
    readonly path: string,
    clips: readonly Clip[],
    settings: unknown,
  ) {
    for (const [file, own] of groupBy(clips, (clip) => clip.path)) {
      if (!isNumbered(file)) this.keys.set(file, fingerprint(settings, own));
    }
  }

  /** The recordings that an earlier run finished and that have not changed since, by path. */
  async read(): Promise<Map<string, Embedded>> {
    const done = new Map<string, Embedded>();
    if (!statOf(this.path)) return done;
    try {
      for await (const line of (await open(this.path)).readLines()) {
        const entry = parseEntry(line);
        if (entry && entry.key === this.keys.get(entry.clips[0].path))
          done.set(entry.clips[0].path, deserialise(entry));
      }
    } catch (error) {
      throw fileError('read', this.path, error);
    }
    return done;
  }

  /** Records whole recordings. Those without a vector are left out, since the cause may be gone by the next run. */
  add({ clips, vectors }: Embedded): Promise<void> {
    let text = '';
    let from = 0;
    for (const [file, own] of groupBy(clips, (clip) => clip.path)) {
      const to = from + own.filter(({ status }) => status === OK).length;
      const entry = { key: this.keys.get(file), ...serialise({ clips: own, vectors: rowRange(vectors, from, to) }) };
      // The line break comes first, to end a line that a killed run left unfinished.
      if (entry.key && to > from) text += `\n${JSON.stringify(entry)}`;
      from = to;
    }
    const append = (): Promise<void> =>
      appendFile(this.path, text).catch((error: unknown) => {
        throw fileError('write', this.path, error);
      });
    this.writing = this.writing.then(append);
    return this.writing;
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}

function parseEntry(line: string): (Serialised & { key: string }) | undefined {
  try {
    const entry = JSON.parse(line);
    return entry.key && entry.clips[0].path ? entry : undefined;
  } catch {
    return undefined;
  }
}
