// Which audio file an RTTM means by a recording's name.
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { Clip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { statOf } from '../files/files.js';
import { groupBy } from '../files/identity.js';
import { listedRecording, recordingWords, stemOf, wordOf } from '../formats/identifiers.js';
import { readKaldi } from '../formats/kaldi-input.js';
import { audioFilesIn } from './folders.js';

export type Recorded = Pick<Clip, 'path' | 'extra'>;

/** Where corpora keep the audio that belongs to a folder of RTTM files. */
const SIBLINGS = ['audio', 'audios', 'wav', 'wavs', 'flac'];

/**
 * Gives the rows of the RTTM `source` the paths of the `clips` that they name. Names that fit none are looked for near
 * the RTTM if `search` is set, and keep the path that stands in for them if that fails too.
 */
export function locateRecordings<T extends Recorded>(
  rows: T[],
  source: string,
  clips: readonly Recorded[],
  search: boolean,
): T[] {
  const missing = new Set(rows.map(listedRecording));
  const paths = new Map<string, string>();
  for (const place of [() => clips, ...(search ? placesNear(resolve(dirname(source))) : [])]) {
    if (missing.size === 0) break;
    const find = finder(place());
    for (const name of missing) {
      const [path, other] = find(name);
      if (other)
        throw new VoicesortError(
          `the recording "${name}" in ${source} could be ${path} or ${other}; list its file in a wav.scp beside the RTTM`,
        );
      if (path && missing.delete(name)) paths.set(name, path);
    }
  }
  return rows.map((row) => ({ ...row, path: paths.get(listedRecording(row)) ?? row.path }));
}

function placesNear(folder: string): (() => Recorded[])[] {
  const audioIn = (home: string, deep: boolean) => (): Recorded[] =>
    statOf(home)?.isDirectory() ? [...audioFilesIn(home, deep).keys()].map((path) => ({ path })) : [];
  const scp = join(folder, 'wav.scp');
  return [
    () => (statOf(scp) ? readKaldi(scp).clips : []),
    audioIn(folder, false),
    ...SIBLINGS.flatMap((name) => [audioIn(join(folder, name), true), audioIn(join(folder, '..', name), true)]),
    audioIn(folder, true),
    audioIn(resolve(), true),
  ];
}

/** The paths that a name fits: as voicesort writes it, or else as a base name, or else as the end of a path. */
function finder(clips: readonly Recorded[]): (name: string) => string[] {
  const ownName = recordingWords(clips);
  const tails = ({ path }: Recorded): string[] => {
    const steps = path.slice(0, path.length - extname(path).length).split(/[\\/]/);
    return steps.slice(1).map((_, from) => wordOf(steps.slice(from + 1).join('/')));
  };
  const spellings = [
    (clip: Recorded) => [ownName(clip)],
    ({ path }: Recorded) => [stemOf(path), basename(path)].map(wordOf),
    tails,
  ];
  const indices: Map<string, [string, string][]>[] = [];
  return (name) => {
    for (const [level, spell] of spellings.entries()) {
      indices[level] ??= groupBy(
        clips.flatMap((clip) => spell(clip).map((word): [string, string] => [word.normalize(), clip.path])),
        ([word]) => word,
      );
      const found = indices[level].get((level === 0 ? name : wordOf(name)).normalize());
      if (found) return [...new Set(found.map(([, path]) => path))];
    }
    return [];
  };
}
