import { basename, extname, relative } from 'node:path';
import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { groupBy } from '../files/identity.js';
import { commonFolder } from '../files/paths.js';
import { lines } from './chunks.js';

export const KALDI_FILES = ['utt2spk', 'spk2utt', 'wav.scp', 'segments'];

interface Utterance {
  id: string;
  speaker: string;
  recording: string;
  row: ResultRow;
}

/** One of `KALDI_FILES`, sorted by its first field as `LC_ALL=C sort` does. Skipped clips are left out. */
export function* kaldiFile(rows: readonly ResultRow[], name: string): Generator<string> {
  const utterances = sortedBy(utterancesOf(rows), ({ id }) => id);
  const groups = (key: 'speaker' | 'recording'): [string, Utterance[]][] =>
    sortedBy([...groupBy(utterances, (utterance) => utterance[key])], ([value]) => value);
  if (name === 'utt2spk') yield* lines(utterances, ({ id, speaker }) => `${id} ${speaker}`);
  if (name === 'spk2utt')
    yield* lines(groups('speaker'), ([speaker, own]) => [speaker, ...own.map(({ id }) => id)].join(' '));
  if (name === 'wav.scp')
    yield* lines(groups('recording'), ([recording, [{ row }]]) => `${recording} ${scpPath(row.path)}`);
  if (name === 'segments') yield* lines(utterances, segmentLine);
}

/** One SPEAKER line per clip that has a speaker. */
export function rttm(rows: readonly ResultRow[]): Generator<string> {
  const untimed = rows.find(({ speaker, end, duration }) => speaker && end === undefined && !duration);
  if (untimed) {
    throw new VoicesortError(
      `RTTM needs each clip's length, and clip ${untimed.path} has none; ` +
        'give "start" and "end" in the table beside the vectors, or choose another format',
    );
  }
  return lines(utterancesOf(rows), ({ recording, speaker, row }) => {
    const start = row.start ?? 0;
    const times = `${start.toFixed(3)} ${((row.end ?? start + row.duration) - start).toFixed(3)}`;
    return `SPEAKER ${recording} ${row.channel ?? 1} ${times} <NA> <NA> ${speaker} ${row.confidence ?? '<NA>'} <NA>`;
  });
}

function segmentLine({ id, recording, row: { start = 0, end, duration, channel } }: Utterance): string {
  // Kaldi counts channels from 0, and takes an end of -1 for the end of the file.
  const last = end ?? (duration ? Number((start + duration).toFixed(3)) : -1);
  return [id, recording, start, last, ...(channel ? [channel - 1] : [])].join(' ');
}

function scpPath(path: string): string {
  if (!/[\n\r]|([|\s\]]|:\d+)$/.test(path)) return path;
  throw new VoicesortError(`Kaldi would not read ${JSON.stringify(path)} as a file name; rename it`);
}

function utterancesOf(rows: readonly ResultRow[]): Utterance[] {
  const used = rows.filter(({ speaker }) => speaker);
  const speakerOf = wordsFor(
    used.map(({ speaker }) => speaker),
    (name) => name,
  );
  const recordingOf = recordingWords(used.map(({ path }) => path));
  const distinct = distinctWords();
  return used.map((row) => {
    const [speaker, recording] = [speakerOf(row.speaker), recordingOf(row.path)];
    const time = row.start === undefined ? '' : `-${String(Math.round(row.start * 1000)).padStart(8, '0')}`;
    // Kaldi wants the same order by id as by speaker. "+" sorts below everything in a word, so this prefix gives it.
    const id = row.id?.replace(/\s/g, '_') ?? `${speaker}+${recording}${row.channel ? `-ch${row.channel}` : ''}${time}`;
    return { id: distinct(id), speaker, recording, row };
  });
}

/** Names recordings by their base names, or by their longer paths when base names repeat. */
function recordingWords(paths: string[]): (path: string) => string {
  const files = [...new Set(paths)];
  const stem = (path: string): string => basename(path, extname(path));
  if (new Set(files.map(stem)).size === files.length) return wordsFor(files, stem);
  const folder = commonFolder(files);
  return wordsFor(files, (path) => relative(folder, path.slice(0, path.length - extname(path).length)));
}

/** Gives each different name its own word, free of spaces and of characters that mean something to a shell. */
function wordsFor(names: string[], shorten: (name: string) => string): (name: string) => string {
  const distinct = distinctWords();
  const wordOf = (name: string): string => shorten(name).replace(/[^\p{L}\p{M}\p{N}.-]|^-/gu, '_');
  const words = new Map([...new Set(names)].map((name) => [name, distinct(wordOf(name))]));
  return (name) => words.get(name) ?? name;
}

/** Numbers the words that it has seen before. */
function distinctWords(): (word: string) => string {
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

function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  // One character per UTF-8 byte, so that comparing strings compares bytes.
  const keyed = items.map((item) => ({ item, key: Buffer.from(keyOf(item)).toString('latin1') }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}
