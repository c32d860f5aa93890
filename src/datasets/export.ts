// Fills an export's folder. Everything is created anew, so nothing that was there can be overwritten or followed.
import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AudioError } from '../audio/block.js';
import { AudioFile } from '../audio/file.js';
import { OK } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { fileError } from '../files/files.js';
import { groupBy, isPart } from '../files/identity.js';
import { pathWriter, realPath } from '../files/paths.js';
import { csvOf } from '../formats/columns.js';
import type { Engine } from '../runtime/engine.js';
import { TaskFailure } from '../runtime/thread.js';
import { writeAtomically } from '../store/output.js';
import { cutRecording } from './cut.js';
import { MANIFEST, type Planned } from './plan.js';

export interface Exported extends Planned {
  /** `ok`, or why there is no file. */
  status: string;
}

/** A decoder that shows no sign of life for this long has hung. */
const STALL_SECONDS = 120;

/** After an error or an abort, what was written is removed again. */
export async function writeExport(engine: Engine, plan: Planned[], folder: string, link: boolean): Promise<Exported[]> {
  const made = new Set<string>();
  try {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new VoicesortError(`${folder} is not empty; name a new folder`);
    for (const home of new Set(plan.map(homeOf))) {
      await mkdir(home);
      made.add(home);
    }
    const clips = await writeClips(engine, plan, link);
    const written = clips.filter(({ status }) => status === OK);
    if (written.length === 0) {
      throw new VoicesortError(`no clip could be exported; the first is ${clips[0].row.path}: ${clips[0].status}`);
    }
    await writeAtomically(join(folder, MANIFEST), manifest(written, folder), engine.signal);
    for (const clip of written) made.delete(homeOf(clip));
    return clips;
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

async function writeClips(engine: Engine, plan: Planned[], link: boolean): Promise<Exported[]> {
  const clips = plan.map((planned) => ({ ...planned, status: OK }));
  // A job is one whole file, or all the parts of one.
  const jobs = [...groupBy(clips, ({ row, target }) => (isPart(row) ? row.path : target)).values()];
  let done = 0;
  await engine.forEach(jobs, async (job) => {
    await engine.pause();
    const statuses = isPart(job[0].row) ? await cut(engine, job) : [await place(job[0], link)];
    for (const [i, status] of statuses.entries()) job[i].status = status;
    engine.progress(++done, jobs.length);
  });
  return clips;
}

async function cut(engine: Engine, parts: Planned[]): Promise<string[]> {
  try {
    return await engine.run(cutRecording, parts, STALL_SECONDS);
  } catch (error) {
    if (!(error instanceof TaskFailure)) throw error;
    for (const { target } of parts) await rm(target, { force: true });
    return parts.map(() => `decoder failed: ${error.message}`);
  }
}

async function place({ row, target }: Planned, link: boolean): Promise<string> {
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

/** A result in its own right, which also says where each file came from. */
function manifest(clips: Planned[], folder: string): Iterable<string> {
  const written = pathWriter(folder);
  return csvOf<Planned>(
    {
      path: ({ target }) => written(target),
      speaker: ({ row }) => row.speaker,
      confidence: ({ row }) => row.confidence,
      runner_up: ({ row }) => row.runnerUp,
      duration: ({ row }) => row.duration,
      speech: ({ row }) => row.speech,
      source: ({ row }) => written(row.path),
      source_start: ({ row }) => row.start,
      source_end: ({ row }) => row.end,
      source_channel: ({ row }) => row.channel,
    },
    clips,
  );
}
