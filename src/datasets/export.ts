// Fills an export's folder. Everything is created anew, so nothing that was there can be overwritten or followed.
import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AudioError } from '../audio/block.js';
import { AudioFile } from '../audio/file.js';
import { OK, type ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { fileError } from '../files/files.js';
import { compareClips, groupBy } from '../files/identity.js';
import { realPath } from '../files/paths.js';
import type { Engine } from '../runtime/engine.js';
import { writeTogether } from '../store/output.js';
import { cutRecording } from './cut.js';
import type { DatasetFormat } from './formats.js';
import { onRecording } from './jobs.js';
import { exportManifests } from './manifests.js';
import { piecesOf, type Shape } from './pieces.js';
import { type Planned, planExport } from './plan.js';

export interface ExportSettings extends Omit<Shape, 'timed'> {
  format?: DatasetFormat;
  link?: boolean;
  rate?: number;
  /** The subfolder of a row's part, in a split. */
  partOf?(row: ResultRow): string;
}

export interface Written {
  /** The clips that were exported, each with the absolute path of its new file. */
  files: (ResultRow & { target: string })[];
  /** The rows whose audio could not be read, with the reason in `status`. */
  failed: ResultRow[];
  /** How many rows gave no clip, because other voices overlap them or their length is not allowed. */
  unfit: number;
}

/** `folder` is absolute. After an error or an abort, what was written is removed again. */
export async function writeExport(
  engine: Engine,
  rows: readonly ResultRow[],
  folder: string,
  settings: ExportSettings,
): Promise<Written> {
  const { format = 'csv', rate, partOf = () => '' } = settings;
  /** The folders that hold nothing that is to stay. */
  const made = new Set<string>();
  const makeFolders = async (folders: string[]): Promise<void> => {
    for (const one of new Set(folders)) {
      if (one === folder || made.has(one)) continue;
      await mkdir(one);
      made.add(one);
    }
  };
  try {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new VoicesortError(`${folder} is not empty; name a new folder`);
    const pieces = await engine.stage('find cuts', () =>
      piecesOf(engine, rows, { ...settings, timed: format !== 'csv' }),
    );
    const parts = groupBy(pieces.rows, (row) => join(folder, partOf(row)));
    const plan = [...parts].flatMap(([part, own]) => planExport(own, part, format, rate));
    await makeFolders([...parts.keys(), ...plan.map(homeOf)]);
    const statuses = await engine.stage('export', () => writeClips(engine, plan, settings));
    const written = plan.filter((clip) => statuses.get(clip) === OK);
    const lost = plan.flatMap((clip) =>
      statuses.get(clip) === OK ? [] : { ...clip.row, status: statuses.get(clip) as string },
    );
    const failed = [...pieces.failed.sort(compareClips), ...lost];
    if (written.length === 0) {
      const cause = failed[0]
        ? `the first is ${failed[0].path}: ${failed[0].status}`
        : 'none has one voice and an allowed length';
      throw new VoicesortError(`no clip could be exported; ${cause}`);
    }
    const manifests = exportManifests(
      groupBy(written, (clip) => dirname(homeOf(clip))),
      format,
    );
    await makeFolders(manifests.map(([path]) => dirname(path)));
    await writeTogether(manifests, engine.signal);
    for (const path of [...written.map(({ target }) => target), ...manifests.map(([path]) => path)])
      made.delete(dirname(path));
    return { files: written.map(({ row, target }) => ({ ...row, target })), failed, unfit: pieces.unfit };
  } catch (error) {
    engine.signal?.throwIfAborted();
    throw fileError('write', folder, error);
  } finally {
    // No thread may still be writing.
    await engine.close();
    for (const home of made) await rm(home, { recursive: true, force: true });
  }
}

const homeOf = ({ target }: Planned): string => dirname(target);

/** For each clip `ok`, or why there is no file. */
async function writeClips(
  engine: Engine,
  plan: Planned[],
  { link, rate }: ExportSettings,
): Promise<Map<Planned, string>> {
  const all = new Map<Planned, string>();
  // A job is one whole file, or all the parts of one.
  const jobs = [...groupBy(plan, ({ row, target, decoded }) => (decoded ? row.path : target)).values()];
  let done = 0;
  await engine.forEach(jobs, async (parts) => {
    await engine.pause();
    const giveUp = async (status: string): Promise<string[]> => {
      for (const { target } of parts) await rm(target, { force: true });
      return parts.map(() => status);
    };
    const statuses = parts[0].decoded
      ? await onRecording(engine, cutRecording, { parts, rate }, giveUp)
      : [await place(parts[0], link)];
    for (const [i, status] of statuses.entries()) all.set(parts[i], status);
    engine.progress(++done, jobs.length);
  });
  return all;
}

async function place({ row, target }: Planned, link?: boolean): Promise<string> {
  try {
    // Opening it tells a source that is missing or no regular file from a target that cannot be written.
    new AudioFile(row.path).close();
    if (link) await symlink(realPath(row.path), target);
    else await copyFile(row.path, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    return OK;
  } catch (error) {
    if (error instanceof AudioError) return error.message;
    throw fileError('write', target, error);
  }
}
