import type { ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { describeClip, groupBy } from '../files/identity.js';
import { transcriptOf } from './carried.js';
import { lines } from './chunks.js';
import { distinctWords, recordingWords, speakerWords } from './identifiers.js';
import { entryOf } from './kaldi-source.js';
import { lengthOf } from './spans.js';

/** The first two are all that a folder needs which describes the utterances already. */
export const KALDI_FILES = ['utt2spk', 'spk2utt', 'wav.scp', 'segments', 'text'];

interface Utterance {
  id: string;
  speaker: string;
  recording: string;
  row: ResultRow;
}

/**
 * Gives each of `KALDI_FILES`, sorted by its first field as `LC_ALL=C sort` does. Skipped clips are left out. With
 * `keepIds`, clips that came with ids keep them, although Kaldi wants ids that start with the speaker.
 */
export function kaldiFiles(rows: readonly ResultRow[], keepIds: boolean): (name: string) => Generator<string> {
  const utterances = sortedBy(utterancesOf(rows, keepIds), ({ id }) => id);
  const groups = (key: 'speaker' | 'recording'): [string, Utterance[]][] =>
    sortedBy([...groupBy(utterances, (utterance) => utterance[key])], ([value]) => value);
  return function* (name) {
    if (name === 'utt2spk') yield* lines(utterances, ({ id, speaker }) => `${id} ${speaker}`);
    if (name === 'spk2utt')
      yield* lines(groups('speaker'), ([speaker, own]) => [speaker, ...own.map(({ id }) => id)].join(' '));
    if (name === 'wav.scp')
      yield* lines(groups('recording'), ([recording, [{ row }]]) => `${recording} ${entryOf(row)}`);
    if (name === 'segments') yield* lines(utterances, segmentLine);
    if (name === 'text')
      yield* lines(utterances, ({ id, row }) =>
        `${id} ${transcriptOf(row) ?? ''}`.replace(/[\s\p{Cc}]+/gu, ' ').trim(),
      );
  };
}

function segmentLine({ id, recording, row }: Utterance): string {
  const { start = 0, duration } = row;
  // A typed table's end may lie past the recording, and Kaldi would drop that line.
  const end = (duration && row.end) || Number((start + (lengthOf(row) ?? 0)).toFixed(3));
  if (end > start) return `${id} ${recording} ${start} ${end}`;
  throw new VoicesortError(
    `Kaldi's segments need each clip's length, and ${describeClip(row)} has none; give "start" and "end" in its table`,
  );
}

function utterancesOf(rows: readonly ResultRow[], keepIds: boolean): Utterance[] {
  const used = rows.filter(({ speaker }) => speaker);
  const speakerOf = speakerWords(used.map(({ speaker }) => speaker));
  const fileOf = recordingWords(used);
  const recordings = new Map<string, string>();
  const [distinctId, distinctRecording] = [distinctWords(), distinctWords()];
  return used.map((row) => {
    // Each channel is a recording of its own.
    const [file, channel] = [fileOf(row), row.channel ? `-ch${row.channel}` : ''];
    const recording =
      recordings.get(`${file} ${channel}`) ?? distinctRecording(file.endsWith(channel) ? file : file + channel);
    recordings.set(`${file} ${channel}`, recording);
    const time = row.start === undefined ? '' : `-${String(Math.round(row.start * 1000)).padStart(8, '0')}`;
    const [speaker, listed] = [speakerOf(row.speaker), row.id?.replace(/\s/g, '_')];
    // Kaldi wants the same order by id as by speaker. "+" sorts below everything in a word, so this prefix gives it.
    const id = (keepIds && listed) || `${speaker}+${listed?.replace(/^speaker-\d+\+/, '') ?? recording + time}`;
    return { id: distinctId(id), speaker, recording, row };
  });
}

function sortedBy<T>(items: T[], keyOf: (item: T) => string): T[] {
  // One character per UTF-8 byte, so that comparing strings compares bytes.
  const keyed = items.map((item) => ({ item, key: Buffer.from(keyOf(item)).toString('latin1') }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}
