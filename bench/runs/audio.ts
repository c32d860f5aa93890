// Copies of a corpus in other formats and lengths, made once.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { WORK } from './measure.js';

/** A folder under WORK, filled by `make` unless it is there. */
export function cached(name: string, make: (folder: string) => void): string {
  const folder = join(WORK, name);
  if (existsSync(folder)) return folder;
  rmSync(`${folder}.partial`, { recursive: true, force: true });
  mkdirSync(`${folder}.partial`);
  make(`${folder}.partial`);
  renameSync(`${folder}.partial`, folder);
  return folder;
}

const FILES_PER_START = 50;

const filesIn = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));

export function asWav(source: string): string {
  return cached('wav', (folder) => {
    for (const file of filesIn(source))
      execFileSync('sndfile-convert', ['-pcm16', file, join(folder, `${parse(file).name}.wav`)]);
  });
}

export function converted(wav: string, name: string, extension: string, ...format: string[]): string {
  return cached(name, (folder) => {
    for (const file of filesIn(wav))
      execFileSync('sox', ['-V1', '-R', file, ...format, join(folder, parse(file).name + extension)]);
  });
}

/** Copies from ffmpeg, which sox's builds often cannot write. */
export function encoded(wav: string, name: string, extension: string, ...format: string[]): string {
  return cached(name, (folder) => {
    const files = filesIn(wav);
    for (let from = 0; from < files.length; from += FILES_PER_START) {
      const some = files.slice(from, from + FILES_PER_START);
      const outputs = some.flatMap((file, i) => [
        '-map',
        `${i}`,
        ...format,
        join(folder, parse(file).name + extension),
      ]);
      execFileSync('ffmpeg', ['-v', 'error', ...some.flatMap((file) => ['-i', file]), ...outputs]);
    }
  });
}

export function tenTimes(wav: string): string {
  return cached('ten-times', (folder) => {
    for (let copy = 0; copy < 10; copy++) {
      for (const file of filesIn(wav)) copyFileSync(file, join(folder, `${copy}-${parse(file).base}`));
    }
  });
}

export function threeHours(wav: string): string {
  return cached('three-hours', (folder) =>
    execFileSync('sox', ['-V1', ...filesIn(wav), join(folder, 'long.wav'), 'repeat', '1', 'trim', '0', '10800']),
  );
}
