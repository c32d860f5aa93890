import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '../../files/files.js';

/** Puts bytes in a private file for as long as `read` runs: ffmpeg must seek in an MP4, so a pipe will not do. */
export async function* throughFile<T>(bytes: Uint8Array, read: (path: string) => AsyncGenerator<T>): AsyncGenerator<T> {
  let folder: string | undefined;
  try {
    try {
      folder = mkdtempSync(join(tmpdir(), 'voicesort-'));
      writeFileSync(join(folder, 'audio'), bytes);
    } catch (error) {
      throw fileError('write', tmpdir(), error);
    }
    yield* read(join(folder, 'audio'));
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
