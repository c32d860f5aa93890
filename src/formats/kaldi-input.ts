import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Clip } from '../clip.js';
import { mapLines, readText } from '../files/files.js';
import { accentMatcher } from '../files/spellings.js';
import { RECORDING_ID } from './carried.js';
import { type Source, sourceOf } from './kaldi-source.js';

/** The clips of a `wav.scp`, cut by the `segments` beside it if there is one, and the files that describe them. */
export function readKaldi(scp: string): { clips: Clip[]; tables: string[] } {
  const recordings = new Map<string, Source>();
  const onDisk = accentMatcher();
  mapLines(readText(scp), (line) => {
    const [, id, entry] = /^(\S+)\s+(.+)$/.exec(line) ?? [];
    if (!entry) throw new Error('expected a recording id and then a path');
    const source = sourceOf(entry);
    if (!source) {
      throw new Error(`"${id}" is a command, which voicesort never runs; list the path of the audio file itself`);
    }
    if (/\.ark(:\d+)?$/.test(entry) && basename(scp).match(/^(feats|[ix]vector)/)) {
      throw new Error('this lists features or vectors; give wav.scp, or save the vectors as .npy');
    }
    if (recordings.has(id)) throw new Error(`the recording "${id}" is listed twice`);
    recordings.set(id, { ...source, path: onDisk(resolve(source.path)) });
  });
  const [segments, text] = ['segments', 'text'].map((name) => {
    const path = join(dirname(scp), name);
    return basename(scp) === 'wav.scp' && existsSync(path) ? path : undefined;
  });
  const clips = segments
    ? mapLines(readText(segments), (line) => segmentOf(line, recordings))
    : [...recordings].map(([id, source]): Clip => ({ ...source, id, extra: { [RECORDING_ID]: id } }));
  // Older corpora keep their transcripts in other encodings, which must not cost them their audio.
  const said = text && isUtf8(readFileSync(text)) ? readKaldiMap(text) : undefined;
  for (const clip of clips) if (said?.get(clip.id)) clip.extra = { ...clip.extra, text: said.get(clip.id) };
  return { clips, tables: [scp, segments, text].filter((path) => path !== undefined) };
}

/** A file such as `utt2spk`: on each line an id, and its value. */
export function readKaldiMap(path: string): Map<string | undefined, string> {
  return new Map(mapLines(readText(path), (line) => [line.split(/\s/, 1)[0], line.replace(/^\S+\s*/, '')]));
}

function segmentOf(line: string, recordings: Map<string, Source>): Clip {
  const [id, recording, ...rest] = line.split(/\s+/);
  const [start, end, channel] = rest.map(Number);
  if (channel !== undefined && !(Number.isInteger(channel) && channel >= 0)) {
    throw new Error(`channel "${rest[2]}" is not a channel number; Kaldi's count from 0`);
  }
  if (!(start >= 0 && Number.isFinite(start + end) && (end >= 0 || end === -1))) {
    throw new Error('expected an utterance id, a recording id, and then the start and end in seconds');
  }
  const source = recordings.get(recording);
  if (!source) throw new Error(`the recording "${recording}" is not in wav.scp`);
  const part = { start, ...(end !== -1 && { end }), ...(channel !== undefined && { channel: channel + 1 }) };
  return { ...part, ...source, id, extra: { [RECORDING_ID]: recording } };
}
