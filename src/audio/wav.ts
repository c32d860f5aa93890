// WAV: RIFF, its big-endian twin RIFX, and RF64 and BW64 for files over 4 GiB.

import type { SampleCoding } from '../numeric/pcm.js';
import type { Arena } from '../runtime/arena.js';
import { adpcmBlocks, IMA, MICROSOFT } from './adpcm.js';
import { AudioError, type Blocks, Unsupported } from './block.js';
import { type Chunk, findChunks, startsChunk } from './chunks.js';
import type { AudioFile } from './file.js';
import { A_LAW, MU_LAW, pcmBlocks, UNSIGNED } from './pcm.js';

const EXTENSIBLE = 0xfffe;
const UNKNOWN_SIZE = 0xffffffff;
/** The least of the huge sizes that streaming writers put in place of the real one. */
const PLACEHOLDER_SIZE = 0x7fff0000;
const ADPCM = new Map([
  [0x02, MICROSOFT],
  [0x11, IMA],
]);

interface Format {
  tag: number;
  channels: number;
  sampleRate: number;
  blockBytes: number;
  bits: number;
}

function readFormat(file: AudioFile, { start, size }: Chunk, little: boolean): Format {
  if (size < 16) throw new AudioError('damaged WAV header: its format chunk is too small');
  const view = file.header(start, 16);
  const tag = view.getUint16(0, little);
  return {
    tag: tag === EXTENSIBLE && size >= 28 ? file.header(start + 24, 4).getUint32(0, little) : tag,
    channels: view.getUint16(2, little),
    sampleRate: view.getUint32(4, little),
    blockBytes: view.getUint16(12, little),
    bits: view.getUint16(14, little),
  };
}

function codingOf({ tag, channels, blockBytes, bits }: Format, bigEndian: boolean): SampleCoding {
  // Samples may sit in wider slots than their bits need, but some writers get the block size wrong.
  const slot = blockBytes / channels;
  const width = bits > 16 && slot === 4 && bits < 32 ? slot : Math.ceil(bits / 8);
  if (tag === 1 && width === 1) return UNSIGNED;
  if (tag === 1 && width >= 2 && width <= 8) return { width, float: false, bigEndian };
  if (tag === 3 && (width === 4 || width === 8)) return { width, float: true, bigEndian };
  if (tag === 6) return A_LAW;
  if (tag === 7) return MU_LAW;
  throw new Unsupported(`WAV coding 0x${tag.toString(16)} with ${bits} bits`);
}

/** A writer that could not seek back, or was stopped, leaves the size at zero or at a huge value. */
function dataEnd(file: AudioFile, { start, size }: Chunk): number {
  if (size === 0) {
    const isEmpty = startsChunk(file, start) && start + file.header(start, 8).getUint32(4, true) <= file.size;
    return isEmpty ? start : file.size;
  }
  return size >= PLACEHOLDER_SIZE && !startsChunk(file, start + size) ? file.size : start + size;
}

export function decodeWav(arena: Arena, file: AudioFile, start: number): Blocks {
  const little = file.text(start, 4) !== 'RIFX';
  const { 'fmt ': formatChunk, data: chunk } = findChunks(file, start + 12, little, ['fmt ', 'data']);
  if (chunk.size === UNKNOWN_SIZE && file.text(start + 12, 4) === 'ds64') {
    chunk.size = Number(file.header(start + 28, 8).getBigUint64(0, true));
  }
  const format = readFormat(file, formatChunk, little);
  const data = { ...format, start: chunk.start, end: dataEnd(file, chunk) };
  const adpcm = format.bits === 4 && ADPCM.get(format.tag);
  return adpcm ? adpcmBlocks(arena, file, data, adpcm) : pcmBlocks(arena, file, data, codingOf(format, !little));
}
