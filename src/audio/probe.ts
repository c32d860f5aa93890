// What a recording's header says, for tables that need a rate or a length before any audio is decoded.
import { SIGNATURES } from '../files/signatures.js';
import { AudioError } from './block.js';
import { audioEnd, findChunks } from './chunks.js';
import { AudioFile } from './file.js';
import { tagLength } from './id3.js';
import { formatAt, isAdts, kindAt } from './mpeg/header.js';
import { readInfo } from './mpeg/info.js';

export interface Header {
  sampleRate?: number;
  channels?: number;
  /** For MP3 this includes the encoder's padding. */
  seconds?: number;
  /** A RIFF file of 16-bit PCM, the one kind that every program reads. */
  plainWav?: boolean;
}

const LARGEST_OGG_PAGE = 65307;

/** Undefined when the file cannot be opened. Fields are unset where the format is another, or does not say. */
export function probe(path: string): Header | undefined {
  let file: AudioFile | undefined;
  try {
    file = new AudioFile(path);
    const header = headerOf(file, tagLength(file, 0));
    return header.sampleRate ? header : {};
  } catch (error) {
    if (error instanceof AudioError) return file && {};
    throw error;
  } finally {
    file?.close();
  }
}

/** A `probe` for the rows of a table, where those of one file mostly follow each other. */
export function prober(): typeof probe {
  let last: { path: string; header?: Header } | undefined;
  return (path) => {
    if (last?.path !== path) last = { path, header: probe(path) };
    return last.header;
  };
}

function headerOf(file: AudioFile, start: number): Header {
  const head = file.text(start, 64);
  if (SIGNATURES.wav.test(head)) return wavHeader(file, start);
  if (SIGNATURES.flac.test(head)) return flacHeader(file.header(start + 18, 8));
  if (SIGNATURES.opus.test(head) || SIGNATURES.vorbis.test(head)) return oggHeader(file, start);
  if (SIGNATURES.sphere.test(head)) return sphereHeader(file.text(start, 1024));
  return mp3Header(file.bytes(start, 200));
}

function wavHeader(file: AudioFile, start: number): Header {
  const kind = file.text(start, 4);
  const little = kind !== 'RIFX';
  const { 'fmt ': format, data } = findChunks(file, start + 12, little, ['fmt ', 'data']);
  const view = file.header(format.start, 16);
  const bytes = audioEnd(file, data, little) - data.start;
  const pcm16 = view.getUint16(0, little) === 1 && view.getUint16(14, little) === 16;
  return {
    sampleRate: view.getUint32(4, little),
    channels: view.getUint16(2, little),
    seconds: bytes / view.getUint32(8, little),
    plainWav: pcm16 && kind === 'RIFF' && start === 0 && bytes <= data.size,
  };
}

function flacHeader(view: DataView): Header {
  const layout = view.getUint32(0);
  const sampleRate = layout >>> 12;
  const samples = (layout & 15) * 2 ** 32 + view.getUint32(4);
  return { sampleRate, channels: ((layout >> 9) & 7) + 1, seconds: samples / sampleRate || undefined };
}

function oggHeader(file: AudioFile, start: number): Header {
  const first = file.header(start, 44);
  const opus = file.text(start + 28, 4) === 'Opus';
  const sampleRate = opus ? 48000 : first.getUint32(40, true);
  const header = { sampleRate, channels: first.getUint8(opus ? 37 : 39) };
  const tail = file.bytes(Math.max(0, file.size - LARGEST_OGG_PAGE), LARGEST_OGG_PAGE);
  const last = tail.lastIndexOf('OggS\0', -27);
  // The last page of a chain counts its own stream alone.
  if (last < 0 || tail.readUInt32LE(last + 14) !== first.getUint32(14, true)) return header;
  const samples = Number(tail.readBigInt64LE(last + 6)) - (opus ? first.getUint16(38, true) : 0);
  return samples > 0 ? { ...header, seconds: samples / sampleRate } : header;
}

function sphereHeader(text: string): Header {
  const [sampleRate, channels = 1, samples] = ['sample_rate', 'channel_count', 'sample_count'].map(
    (name) => Number(new RegExp(`^${name} -\\w+ (\\S+)`, 'm').exec(text)?.[1]) || undefined,
  );
  return { sampleRate, channels, seconds: sampleRate && samples && samples / sampleRate };
}

function mp3Header(bytes: Buffer): Header {
  const kind = kindAt(bytes, 0);
  if (kind < 0 || isAdts(kind)) return {};
  const { sampleRate, channels, granules } = formatAt(bytes, 0);
  const frames = readInfo(bytes)?.frames;
  return frames ? { sampleRate, channels, seconds: (frames * granules * 576) / sampleRate } : { sampleRate, channels };
}
