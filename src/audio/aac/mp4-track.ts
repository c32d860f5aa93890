// Finds the first audio track of an MP4 file (ISO 14496-12), if it is AAC-LC and laid out in the plain way.
import { type AacFormat, FRAME_SAMPLES } from '../../numeric/aac/decoder.js';
import type { AudioFile } from '../file.js';
import { aacFormat } from './stream.js';

const MOST_BOXES = 1000;
const LARGEST_INDEX = 1 << 26;
const LEAST_TIMESCALE = 600;
const MPEG4_AUDIO = 0x40;
/** An edit that ends this close to the end of the sound only cuts off padding. */
const PADDING_SECONDS = 0.3;
/** iTunes states the encoder's delay in a tag, as the second of several numbers. */
const ITUNES_DELAY = /iTunSMPB.{16} ?[\da-f]{8} ([\da-f]{8})/is;

export interface Mp4Track {
  format: AacFormat;
  /** Samples at the start that are not part of the recording. */
  skip: number;
  /** Ticks per second. */
  timescale: number;
  /** The length that the track's header states. */
  seconds: number;
  /** The bodies of the boxes `stts`, `stsc`, `stsz`, and `stco` or `co64`. */
  durations: Buffer;
  chunks: Buffer;
  sizes: Buffer;
  offsets: Buffer;
  offsetBytes: number;
}

/** The type and the range of the body of each box. */
function* boxes(read: (at: number) => Buffer, start: number, end: number): Generator<[string, number, number]> {
  for (let i = 0, at = start; i < MOST_BOXES && at + 8 <= end; i++) {
    const head = read(at);
    const isLarge = head.readUInt32BE(0) === 1;
    const size = isLarge ? Number(head.readBigUInt64BE(8)) : head.readUInt32BE(0) || end - at;
    if (size < 8 || at + size > end) return;
    yield [head.toString('latin1', 4, 8), at + (isLarge ? 16 : 8), at + size];
    at += size;
  }
}

function children(parent: Buffer, name: string): Buffer[] {
  const all = [...boxes((at) => parent.subarray(at, at + 16), 0, parent.length)];
  return all.filter(([type]) => type === name).map(([, from, to]) => parent.subarray(from, to));
}

/** A box that is not there is empty. */
function child(parent: Buffer, ...path: string[]): Buffer {
  return path.reduce((box, name) => children(box, name)[0] ?? Buffer.alloc(0), parent);
}

/** From a sample description, whose `esds` box nests three descriptors: a tag, a length of seven bits a byte, a body. */
function readFormat(descriptions: Buffer): AacFormat | undefined {
  let at = descriptions.indexOf('esds') + 8;
  if (descriptions.readUInt32BE(4) !== 1 || descriptions.toString('latin1', 12, 16) !== 'mp4a' || at < 8)
    return undefined;
  const enter = (tag: number, skipped: number): boolean => {
    at += skipped;
    if (descriptions[at++] !== tag) return false;
    while (descriptions[at++] >= 128);
    return true;
  };
  if (!(enter(3, 0) && enter(4, 3) && descriptions[at] === MPEG4_AUDIO && enter(5, 13))) return undefined;
  const config = descriptions.readUInt16BE(at);
  // The last three bits ask for shorter frames or for other layers.
  return config & 7 ? undefined : aacFormat(config >> 11, (config >> 7) & 15, (config >> 3) & 15);
}

/** Of an `mvhd` or `mdhd` box. */
const timescaleOf = (header: Buffer): number => header.readUInt32BE(header[0] === 1 ? 20 : 12);

/** The seconds that a track's edits leave out at the start. Undefined if they do more than that. */
function editedStart(edits: Buffer, movieScale: number, timescale: number, seconds: number): number | undefined {
  if (edits[0] !== 0 || edits.readUInt32BE(4) !== 1) return undefined;
  const [length, start] = [edits.readUInt32BE(8) / movieScale, edits.readInt32BE(12) / timescale];
  return start >= 0 && start + length > seconds - PADDING_SECONDS ? start : undefined;
}

function readTrack(movie: Buffer): Mp4Track | undefined {
  const track = children(movie, 'trak').find((box) => child(box, 'mdia', 'hdlr').toString('latin1', 8, 12) === 'soun');
  // A fragmented file has its index spread through it.
  if (!track || children(movie, 'mvex').length > 0) return undefined;
  const table = child(track, 'mdia', 'minf', 'stbl');
  const [durations, chunks, sizes, narrow, wide] = ['stts', 'stsc', 'stsz', 'stco', 'co64'].map((name) =>
    child(table, name),
  );
  const format = readFormat(child(table, 'stsd'));
  if (!format || sizes.readUInt32BE(4) !== 0) return undefined;
  const header = child(track, 'mdia', 'mdhd');
  const timescale = timescaleOf(header);
  const seconds = header.readUInt32BE(header[0] === 1 ? 28 : 16) / timescale;
  const coded = (sizes.readUInt32BE(8) * FRAME_SAMPLES) / format.sampleRate;
  const edits = child(track, 'edts', 'elst');
  const start = edits.length === 0 ? 0 : editedStart(edits, timescaleOf(child(movie, 'mvhd')), timescale, coded);
  if (start === undefined || timescale < LEAST_TIMESCALE) return undefined;
  const delay = Number.parseInt(ITUNES_DELAY.exec(child(movie, 'udta').toString('latin1'))?.[1] ?? '0', 16);
  const skip = Math.round(start * format.sampleRate) || (delay < 16384 ? delay : 0);
  const [offsets, offsetBytes] = wide.length > 0 ? [wide, 8] : [narrow, 4];
  return { format, skip, timescale, seconds, durations, chunks, sizes, offsets, offsetBytes };
}

export function findTrack(file: AudioFile, start: number): Mp4Track | undefined {
  try {
    for (const [type, from, to] of boxes((at) => file.bytes(at, 16), start, file.size)) {
      if (type === 'moov') return to - from > LARGEST_INDEX ? undefined : readTrack(file.bytes(from, to - from));
    }
  } catch (error) {
    // A box is too short for its fields.
    if (!(error instanceof RangeError)) throw error;
  }
  return undefined;
}
