import { resolve } from 'node:path';
import type { Clip, CutOptions } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { groupBy } from '../files/identity.js';
import { isNumbered, realPath } from '../files/paths.js';
import type { Held } from '../inputs/memory.js';
import type { Change } from '../store/file-stamps.js';
import { checkVectorFiles } from '../store/shards.js';
import { openVectorFile, readVectors, type VectorFile, withoutAudio } from '../store/vector-file.js';
import type { Stored } from './collect.js';

export interface StoredFile extends Stored {
  path: string;
  /** Unset for other programs' vectors. */
  model?: string;
  segment?: number;
  turns?: CutOptions['turns'];
  changes: Map<string, Change>;
}

/**
 * Reads the tables of `.npy` files and checks that they belong together. Rows with no table are numbered on from 0,
 * unless each has a file of its own to be named by.
 * Audio in memory, in the files and then among the `fresh` clips, is renumbered in place where its numbers are taken.
 */
export async function openStored(
  paths: string[],
  fresh: Clip[],
  listed?: ReadonlyMap<string, Clip>,
  held: readonly Held[] = [],
): Promise<StoredFile[]> {
  const files: VectorFile[] = [];
  for (const path of paths) files.push(await openVectorFile(path, listed?.get(path)));
  checkVectorFiles(files);
  const distinct = [...groupBy(files, ({ path }) => realPath(path)).values()].map(([file]) => file);
  const own = distinct.filter(({ stamp }) => stamp);
  // The shards of a collection were numbered together.
  const runs = groupBy(own, (file) => (file.stamp?.shard === '1/1' ? file : file.stamp?.inputs));
  const loose = fresh.concat(held.flatMap(({ isLoose, clips }) => (isLoose ? clips : [])));
  numberOn([
    ...[...runs.values()].map((run) => run.flatMap(({ clips = [] }) => clips)),
    ...held.flatMap(({ isLoose, clips }) => (isLoose ? [] : [clips])),
    loose,
  ]);
  const filePerClip = distinct.every(({ rows, clips }) => clips || rows === 1);
  let next = 0;
  const nameOf = (file: VectorFile): string => (filePerClip ? resolve(file.path) : String(next++));
  const stored = distinct.map(
    (file): StoredFile => ({
      path: file.path,
      model: file.stamp?.model,
      cols: file.cols,
      clips: file.clips ?? Array.from({ length: file.rows }, () => withoutAudio({ path: nameOf(file) })),
      segment: file.stamp?.segment,
      turns: file.stamp?.turns,
      changes: file.changes ?? new Map(),
      read: (out) => readVectors(file, out),
    }),
  );
  if (held.length === 0) return stored;
  const all = stored.concat(held.map(storedOf));
  const odd = all.find(({ model, cols }) => model !== all[0].model || cols !== all[0].cols);
  const kindOf = ({ path, model, cols }: StoredFile): string =>
    `${path} holds ${cols}-value vectors of ${model ? `the model ${model}` : 'no stated model'}`;
  if (odd) throw new VoicesortError(`${kindOf(odd)}, but ${kindOf(all[0])}; different models cannot be compared`);
  // Other programs' rows on disk were numbered from 0 as well.
  if (own.length === 0) numberOn([stored.flatMap(({ clips }) => clips), held.flatMap(({ clips }) => clips)]);
  return all;
}

function storedOf({ name, model, cols, clips, vectors }: Held): StoredFile {
  const read = async (out: Float32Array): Promise<void> => {
    out.fill(0);
    for (const [i, vector] of vectors.entries()) if (vector) out.set(vector, i * cols);
  };
  const turns = clips.some(({ local }) => local) ? {} : undefined;
  return { path: name, model, cols, clips, turns, changes: new Map(), read };
}

function numberOn(runs: Clip[][]): void {
  let free = 0;
  for (const run of runs) {
    const numbered = run.filter(({ path }) => isNumbered(path));
    const shift = numbered.reduce((most, { path }) => Math.max(most, free - Number(path)), 0);
    for (const clip of numbered) {
      clip.path = String(Number(clip.path) + shift);
      free = Math.max(free, Number(clip.path) + 1);
    }
  }
}
