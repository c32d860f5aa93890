import { accessSync, type BigIntStats, constants, mkdirSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { VoicesortError } from '../errors.js';
import { fileError, isOpenStream, statOf } from '../files/files.js';
import { isAudio } from '../files/media.js';
import { realPath } from '../files/paths.js';

export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

/**
 * Fails, before any work is done, unless each output can be written and is not an input, another output, a recording
 * or the table of a vector file.
 */
export function checkOutputs(outputs: readonly string[], inputs: Iterable<string>): void {
  const targets = new Set<string>();
  const existing = new Map<string, string>();
  for (const output of outputs) {
    const stats = checkWritable(output);
    if (stats && !stats.isFile()) continue;
    const target = realPath(join(realPath(dirname(resolve(output))), basename(output)));
    if (targets.has(target)) throw new VoicesortError(`cannot write ${output}: it is named for two outputs`);
    targets.add(target);
    if (stats) existing.set(fileId(stats), output);
  }
  if (existing.size === 0) return;
  for (const input of inputs) {
    const stats = statOf(input);
    const output = stats && existing.get(fileId(stats));
    if (output) throw new VoicesortError(`cannot write ${output}: it is one of the inputs; choose another name`);
  }
  for (const output of existing.values()) checkReplaceable(output, outputs);
}

function checkReplaceable(output: string, outputs: readonly string[]): void {
  const names = [output, realPath(output)];
  if (names.some(isAudio)) throw new VoicesortError(`cannot write ${output}: it is a recording; choose another name`);
  const vectors = names.filter((name) => name.endsWith('.csv')).map((name) => name.replace(/csv$/, 'npy'));
  // `embed` replaces the two together.
  const written = outputs.map(realPath);
  const owner = vectors.find((npy) => statOf(npy) && !written.includes(realPath(npy)));
  if (owner) throw new VoicesortError(`cannot write ${output}: it is the table of ${owner}; choose another name`);
}

function checkWritable(output: string): BigIntStats | undefined {
  const stats = statOf(output);
  if (stats?.isDirectory() || /(^|[\\/])$/.test(output)) {
    throw new VoicesortError(`cannot write ${output}: it is a folder; give a file name`);
  }
  const folder = dirname(realPath(output));
  try {
    if (stats) accessSync(output, constants.W_OK);
    if (stats && !stats.isFile()) return stats;
    if (!statOf(folder)?.isDirectory()) throw new Error(`there is no folder ${folder}`);
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw fileError('write', output, error);
  }
  return stats;
}

const fileId = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

export function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError('write', `the folder ${folder}`, error);
  }
}

/** Writes a whole file or, after an error or an abort, leaves what was there. */
export function writeAtomically(path: string, content: Content, signal?: AbortSignal): Promise<void> {
  return writeTogether([[path, content]], signal);
}

/** Writes files that belong together. None takes its place until all are complete, and the first comes last. */
export async function writeTogether(files: [path: string, content: Content][], signal?: AbortSignal): Promise<void> {
  const drafts: { path: string; draft: string; target: string }[] = [];
  let current = '';
  try {
    for (const [path, content] of files) {
      current = path;
      const stats = statOf(path);
      if (isOpenStream(path) || (stats && !stats.isFile())) {
        // A pipe or a device, such as /dev/stdout, must not be replaced.
        await write(path, 'a', content, signal);
        continue;
      }
      const target = realPath(path);
      const draft = join(dirname(target), `.voicesort-${Math.random().toString(36).slice(2)}.tmp`);
      drafts.push({ path, draft, target });
      await write(draft, 'wx', content, signal, stats && Number(stats.mode & 0o777n));
    }
    signal?.throwIfAborted();
    for (const { path, draft, target } of drafts.toReversed()) {
      current = path;
      await rename(draft, target);
    }
  } catch (error) {
    await Promise.all(drafts.map(({ draft }) => rm(draft, { force: true })));
    signal?.throwIfAborted();
    throw fileError('write', current, error);
  }
}

async function write(
  path: string,
  flags: 'a' | 'wx',
  content: Content,
  signal?: AbortSignal,
  mode?: number,
): Promise<void> {
  const file = await open(path, flags, mode);
  try {
    for (const chunk of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
      signal?.throwIfAborted();
      await file.writeFile(chunk);
    }
    if (flags === 'wx') await file.sync();
  } finally {
    await file.close();
  }
}
