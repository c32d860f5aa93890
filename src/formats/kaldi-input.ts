import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Clip } from '../clip.js';
import { mapLines, readText } from '../files/files.js';
import { accentMatcher } from '../files/spellings.js';

/** The clips of a `wav.scp`, cut by the `segments` beside it if there is one, and the files that describe them. */
export function readKaldi(scp: string): { clips: Clip[]; tables: string[] } {
  const recordings = new Map<string, string>();
  const onDisk = accentMatcher();
  mapLines(readText(scp), (line) => {
    const [, id, source] = /^(\S+)\s+(.+)$/.exec(line) ?? [];
    if (!source) throw new Error('expected a recording id and then a path');
    if (source.endsWith('|')) {
      throw new Error(`"${id}" is a command, which voicesort never runs; list the path of the audio file itself`);
    }
    if (recordings.has(id)) throw new Error(`the recording "${id}" is listed twice`);
    recordings.set(id, onDisk(resolve(source)));
  });
  const segments = join(dirname(scp), 'segments');
  if (basename(scp) !== 'wav.scp' || !existsSync(segments))
    return { clips: [...recordings].map(([id, path]) => ({ path, id })), tables: [scp] };
  return { clips: mapLines(readText(segments), (line) => segmentOf(line, recordings)), tables: [scp, segments] };
}

function segmentOf(line: string, recordings: Map<string, string>): Clip {
  const [id, recording, ...rest] = line.split(/\s+/);
  const [start, end, channel] = rest.map(Number);
  if (channel !== undefined && !(Number.isInteger(channel) && channel >= 0)) {
    throw new Error(`channel "${rest[2]}" is not a channel number; Kaldi's count from 0`);
  }
  if (!(start >= 0 && Number.isFinite(start + end) && (end >= 0 || end === -1))) {
    throw new Error('expected an utterance id, a recording id, and then the start and end in seconds');
  }
  const path = recordings.get(recording);
  if (!path) throw new Error(`the recording "${recording}" is not in wav.scp`);
  return { path, id, start, ...(end !== -1 && { end }), ...(channel !== undefined && { channel: channel + 1 }) };
}
