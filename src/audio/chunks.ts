// WAV and AIFF are both lists of chunks: a four-letter name, a size, and that many bytes.
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError } from './block.js';
import type { AudioFile } from './file.js';

export const SIZE_TOO_SMALL = 'damaged header: more audio follows than it declares';
export const MOST_CHUNKS = 10_000;
/** What may follow the audio without a sound size: tags, a chunk that was cut off, or a second file. */
const TRAILERS = /^\0?(ID3|id3 |TAG|APETAGEX|LIST|JUNK|RIFF|FORM)/;
export const MOST_STRAY_BYTES = 256;
const MOST_PADDING = 1 << 16;

export interface Chunk {
  start: number;
  size: number;
}

function startsChunk(file: AudioFile, position: number): boolean {
  return /^\w[ -~]{3}$/.test(file.text(position, 4));
}

/** An odd chunk is followed by a byte of padding, which some writers forget. */
function after(file: AudioFile, { start, size }: Chunk): number {
  return size % 2 === 1 && !startsChunk(file, start + size) ? start + size + 1 : start + size;
}

/** Passes the whole chunks from `at` on, and returns where something else starts, be it a second file. */
function skipChunks(file: AudioFile, at: number, littleEndian: boolean): number {
  for (let i = 0; i < MOST_CHUNKS && at + 8 <= file.size && startsChunk(file, at); i++) {
    const size = file.header(at, 8).getUint32(4, littleEndian);
    if (at + 8 + size > file.size || /RIFF|FORM/.test(file.text(at, 4))) break;
    at = after(file, { start: at + 8, size });
  }
  return at;
}

/**
 * Where the chunk of audio ends. Its size holds only if no more audio follows: writers that stream, are stopped or pass
 * 4 GiB leave it at zero, at an early value or at a huge one.
 */
export function audioEnd(file: AudioFile, chunk: Chunk, littleEndian: boolean): number {
  const rest = skipChunks(file, after(file, chunk), littleEndian);
  const left = file.size - rest;
  const holds =
    left <= Math.min(chunk.size, MOST_STRAY_BYTES) ||
    TRAILERS.test(file.text(rest, 9)) ||
    (chunk.size > 0 && left <= MOST_PADDING && file.bytes(rest, left).every((byte) => byte === 0));
  return holds ? Math.min(chunk.start + chunk.size, file.size) : file.size;
}

/** Walks the chunks from `first` until it has met all the `names`. */
export function findChunks<Name extends string>(
  file: AudioFile,
  first: number,
  littleEndian: boolean,
  names: Name[],
): Record<Name, Chunk> {
  const chunks = new Map<string, Chunk>();
  for (let i = 0, at = first; !names.every((name) => chunks.has(name)); i++) {
    if (i === MOST_CHUNKS) throw new AudioError('damaged header: no audio data found');
    const size = file.header(at, 8).getUint32(4, littleEndian);
    chunks.set(file.text(at, 4), { start: at + 8, size });
    at = after(file, { start: at + 8, size });
  }
  return Object.fromEntries(chunks) as Record<Name, Chunk>;
}

/** The sound of the file that starts at a place, and where its audio ends. */
export type Opener = (arena: Arena, file: AudioFile, start: number) => { blocks: Iterable<AudioBlock>; end: number };

/** Reads a file, and those that were joined on to it with their headers. */
export function* joinedBlocks(arena: Arena, file: AudioFile, start: number, open: Opener): Generator<AudioBlock> {
  const signatureAt = (at: number): string => file.text(at, 4) + file.text(at + 8, 4);
  const signature = signatureAt(start);
  for (let at = start; signatureAt(at) === signature; ) {
    const scratch = arena.child();
    try {
      const { blocks, end } = open(scratch, file, at);
      yield* blocks;
      at = skipChunks(file, after(file, { start: at, size: end - at }), !/^(RIFX|FORM)/.test(signature));
    } finally {
      scratch.release();
    }
  }
}
