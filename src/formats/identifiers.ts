// Names for speakers and recordings in the formats whose fields are separated by spaces.
import { basename, extname, relative } from 'node:path';
import type { Clip } from '../clip.js';
import { commonFolder } from '../files/paths.js';
import { RECORDING_ID } from './carried.js';

type Recorded = Pick<Clip, 'path' | 'extra'>;

/** Free of spaces and of characters that mean something to a shell. */
export const wordOf = (name: string): string => name.replace(/[^\p{L}\p{M}\p{N}.-]|^-/gu, '_');
export const stemOf = (path: string): string => basename(path, extname(path));

/** The name that a clip's list gave its recording, or the empty string. */
export function listedRecording({ extra }: Recorded): string {
  return String(extra?.[RECORDING_ID] ?? '').replace(/\s/g, '_');
}

/** Gives each different speaker its own word. */
export function speakerWords(names: readonly string[]): (name: string) => string {
  const distinct = distinctWords();
  const words = new Map([...new Set(names)].map((name) => [name, distinct(wordOf(name))]));
  return (name) => words.get(name) ?? name;
}

/** Names recordings as their list did, or by their base names, or by their longer paths when base names repeat. */
export function recordingWords(clips: readonly Recorded[]): (clip: Recorded) => string {
  const keyOf = (clip: Recorded): string => `${listedRecording(clip)} ${clip.path}`;
  const recordings = [...new Map(clips.map((clip) => [keyOf(clip), clip]))];
  const files = recordings.filter(([, clip]) => !listedRecording(clip)).map(([, { path }]) => path);
  const folder = new Set(files.map(stemOf)).size === files.length ? undefined : commonFolder(files);
  const shorten = (path: string): string =>
    folder ? relative(folder, path.slice(0, path.length - extname(path).length)) : stemOf(path);
  const distinct = distinctWords();
  const words = new Map(
    recordings.map(([key, clip]) => [key, distinct(listedRecording(clip) || wordOf(shorten(clip.path)))]),
  );
  return (clip) => words.get(keyOf(clip)) ?? '';
}

/** Numbers the words that it has seen before. */
export function distinctWords(): (word: string) => string {
  const counts = new Map<string, number>();
  return (word) => {
    let free = word;
    while (counts.has(free)) {
      const count = (counts.get(word) ?? 1) + 1;
      counts.set(word, count);
      free = `${word}-${count}`;
    }
    counts.set(free, 1);
    return free;
  };
}
