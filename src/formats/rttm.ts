// RTTM: `SPEAKER file channel start length <NA> <NA> name confidence <NA>`, a line for each turn.
import { dirname, join, resolve } from 'node:path';
import { OK, type ResultRow } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { mapLines, type TextFile } from '../files/files.js';
import { RECORDING_ID } from './carried.js';
import { lines } from './chunks.js';
import { recordingWords, speakerWords } from './identifiers.js';

/** The format's other kinds of line, which say nothing about turns. */
const OTHER_LINE =
  /^(;;|#|(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)\s)/i;

export function isRttm({ name, bytes }: TextFile): boolean {
  return (
    /\.rttm(\.gz)?$/i.test(name) || /^(SPEAKER|SPKR-INFO)\s+\S+\s+\S+\s.*<NA>/m.test(bytes.toString('utf8', 0, 256))
  );
}

/** RTTM names recordings, not files. So each row has that name as `recording_id`, and a path that only stands in. */
export function readRttm(file: TextFile): ResultRow[] {
  const folder = resolve(dirname(file.name));
  const rows = mapLines(file, (line) => (OTHER_LINE.test(line) ? [] : [turnOf(line, folder)])).flat();
  // Channel 1 is also what every program writes for the mix.
  const split = new Set(rows.filter(({ channel = 1 }) => channel > 1).map(({ path }) => path));
  return rows.map(({ channel, ...row }) => (split.has(row.path) && channel ? { ...row, channel } : row));
}

function turnOf(line: string, folder: string): ResultRow {
  const [kind, recording, channel, from, length, , , ...rest] = line.split(/\s+/);
  const [start, duration] = [from, length].map(Number);
  if (kind.toUpperCase() !== 'SPEAKER' || rest.length === 0) {
    throw new Error('expected SPEAKER, a recording, a channel, the start and length, two more fields and a name');
  }
  if (!(start >= 0 && duration >= 0 && Number.isFinite(start + duration))) {
    throw new Error(`expected the start and length in seconds, not "${from}" and "${length}"`);
  }
  // Some programs write names with spaces in them.
  const words = Math.max(1, rest.length - 2);
  const confidence = Number(rest[words]);
  return {
    path: join(folder, recording),
    speaker: rest.slice(0, words).join(' '),
    status: OK,
    runnerUp: '',
    start,
    end: Number((start + duration).toFixed(6)),
    channel: /^[AB]$/.test(channel) ? 'AB'.indexOf(channel) + 1 : Number(channel) || undefined,
    duration,
    speech: 0,
    ...(confidence >= 0 && confidence <= 1 && { confidence }),
    extra: { [RECORDING_ID]: recording },
  };
}

/** One SPEAKER line per clip that has a speaker. */
export function formatRttm(rows: readonly ResultRow[]): Generator<string> {
  const used = rows.filter(({ speaker }) => speaker);
  const untimed = used.find(({ end, duration }) => end === undefined && !duration);
  if (untimed) {
    throw new VoicesortError(
      `RTTM needs each clip's length, and clip ${untimed.path} has none; ` +
        'give "start" and "end" in the table beside the vectors, or choose another format',
    );
  }
  const [speakerOf, recordingOf] = [speakerWords(used.map(({ speaker }) => speaker)), recordingWords(used)];
  return lines(used, (row) => {
    const { start = 0, end = start + row.duration, channel = 1, confidence = '<NA>' } = row;
    const times = `${start.toFixed(3)} ${(end - start).toFixed(3)}`;
    return `SPEAKER ${recordingOf(row)} ${channel} ${times} <NA> <NA> ${speakerOf(row.speaker)} ${confidence} <NA>`;
  });
}
