// lhotse's manifests of recordings, supervisions and cuts, as flat rows.
import { basename, dirname, join } from 'node:path';
import { VoicesortError } from '../errors.js';
import { mapLines, readText, statOf, type TextFile } from '../files/files.js';
import { RECORDING_ID } from './carried.js';
import type { JsonObject } from './json-lines.js';

interface Recording {
  id: string;
  sources: { type: string; channels: number[]; source: string }[];
  duration: number;
  transforms?: { name: string }[];
}

interface Stretch {
  id: string;
  start: number;
  duration: number;
  channel?: number | number[];
}

interface Supervision extends Stretch {
  recording_id: string;
  speaker?: string;
  text?: string;
  language?: string;
  gender?: string;
  custom?: JsonObject;
}

interface Cut extends Stretch {
  type: string;
  recording?: Recording;
  supervisions?: Supervision[];
}

/** Transforms that leave times as they are in the file. */
const TIMELESS = new Set(['Resample', 'Volume']);
const ROUNDING = 0.011;

/** Gives the rows of one of `file`'s objects, or undefined if that is not lhotse's. */
export function lhotseReader(
  file: TextFile,
  parse: (line: string) => JsonObject,
): (record: JsonObject) => JsonObject[] | undefined {
  let recordings: Map<unknown, JsonObject> | undefined;
  return (record) => {
    if (Array.isArray(record.sources) && 'sampling_rate' in record) {
      const recording = record as unknown as Recording;
      const files = recording.sources.length > 1 ? recording.sources : [undefined];
      return files.map((source, i) => {
        const id = source ? `${recording.id}-${i}` : recording.id;
        return rowOf(recording, { id, start: 0, duration: recording.duration, channel: source?.channels });
      });
    }
    if (typeof record.type === 'string' && /^(Mono|Multi|Mixed|Padding)?Cut$/.test(record.type)) {
      return cutRows(record as unknown as Cut);
    }
    if (!isSupervision(record)) return undefined;
    recordings ??= new Map(mapLines(recordingsBeside(file), parse).map((one) => [one.id, one]));
    const recording = recordings.get(record.recording_id);
    if (!recording) throw new Error(`the recording "${record.recording_id}" is not in the manifest of recordings`);
    const supervision = record as unknown as Supervision;
    return [rowOf(recording as unknown as Recording, supervision, supervision)];
  };
}

const SUPERVISION_KEYS = 'id recording_id start duration channel text language speaker gender custom alignment'.split(
  ' ',
);

function isSupervision(record: JsonObject): boolean {
  return RECORDING_ID in record && Object.keys(record).every((key) => SUPERVISION_KEYS.includes(key));
}

function recordingsBeside({ name }: TextFile): TextFile {
  const path = join(dirname(name), basename(name).replace('supervisions', 'recordings'));
  if (basename(path) !== basename(name) && statOf(path)) return readText(path);
  throw new VoicesortError(
    `${name} holds lhotse's supervisions, and needs a manifest beside it with "recordings" for "supervisions" in its name`,
  );
}

/** A cut with several supervisions may hold several voices, so each of those is a clip. */
function cutRows(cut: Cut): JsonObject[] {
  const { type, recording, supervisions = [] } = cut;
  if (!recording) throw new Error(`this ${type} is no part of one recording; save its audio with lhotse first`);
  if (supervisions.length < 2) return [rowOf(recording, cut, supervisions[0])];
  return supervisions.map((one) => rowOf(recording, { ...one, start: Math.max(0, cut.start + one.start) }, one));
}

function rowOf(recording: Recording, { id, start, duration, channel }: Stretch, said?: Supervision): JsonObject {
  const wanted = [channel ?? []].flat();
  const source = recording.sources.find(({ channels }) => wanted.length === 0 || channels.includes(wanted[0]));
  if (!source) throw new Error(`the recording "${recording.id}" has no channel ${wanted[0]}`);
  if (source.type !== 'file') throw new Error(`its audio is a ${source.type}, and voicesort reads only files`);
  const changed = recording.transforms?.find(({ name }) => !TIMELESS.has(name));
  if (changed) throw new Error(`its audio is made by the transform ${changed.name}, which voicesort does not apply`);
  const whole = start === 0 && duration >= recording.duration - ROUNDING;
  const { speaker, text, language, gender, custom } = said ?? {};
  return {
    path: source.source,
    start: whole ? null : start,
    end: whole ? null : Number((start + duration).toFixed(6)),
    channel: wanted.length === 1 && source.channels.length > 1 ? source.channels.indexOf(wanted[0]) + 1 : null,
    id,
    speaker: speaker ?? null,
    [RECORDING_ID]: recording.id,
    text: text ?? null,
    language: language ?? null,
    gender: gender ?? null,
    custom: custom ?? null,
  };
}
