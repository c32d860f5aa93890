// WAV: RIFF, its big-endian twin RIFX, and RF64 and BW64 for files over 4 GiB.

import type { SampleCoding } from '../numeric/pcm.js';
import { adpcmBlocks, IMA, MICROSOFT } from './adpcm.js';
import { AudioError, type Decoder, Unsupported } from './block.js';
import { audioEnd, type Chunk, findChunks, joinedBlocks, type Opener } from './chunks.js';
import type { AudioFile } from './file.js';
import { A_LAW, MU_LAW, pcmBlocks, UNSIGNED } from './pcm.js';

const EXTENSIBLE = 0xfffe;
const UNKNOWN_SIZE = 0xffffffff;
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
  // In RIFX, some writers turn all four bytes of the extension's tag around, and SoX only the first two.
  const extension = tag === EXTENSIBLE && size >= 28 && file.header(start + 24, 4);
  return {
    tag: extension ? extension.getUint16(0, little) || extension.getUint16(2, little) : tag,
    channels: view.getUint16(2, little),
    sampleRate: view.getUint32(4, little),
    blockBytes: view.getUint16(12, little),
    bits: view.getUint16(14, little),
  };
}

function codingOf({ tag, channels, blockBytes, bits }: Format, bigEndian: boolean): SampleCoding | undefined {
  // Samples may sit in wider slots than their bits need, but some writers get the block size wrong.
  const slot = blockBytes / channels;
  const width = bits > 16 && slot === 4 && bits < 32 ? slot : Math.ceil(bits / 8);
  if (tag === 1 && width === 1) return UNSIGNED;
  if (tag === 1 && width >= 2 && width <= 8) return { width, float: false, bigEndian };
  if (tag === 3 && (width === 4 || width === 8)) return { width, float: true, bigEndian };
  if (tag === 6) return A_LAW;
  return tag === 7 ? MU_LAW : undefined;
}

const openWav: Opener = (arena, file, start) => {
  const little = file.text(start, 4) !== 'RIFX';
  const { 'fmt ': formatChunk, data: chunk } = findChunks(file, start + 12, little, ['fmt ', 'data']);
  if (chunk.size === UNKNOWN_SIZE && file.text(start + 12, 4) === 'ds64') {
    chunk.size = Number(file.header(start + 28, 8).getBigUint64(0, true));
  }
  const format = readFormat(file, formatChunk, little);
  const data = { ...format, start: chunk.start, end: audioEnd(file, chunk, little) };
  const adpcm = format.bits === 4 && ADPCM.get(format.tag);
  if (adpcm) return { blocks: adpcmBlocks(arena, file, data, adpcm), end: data.end };
  const coding = codingOf(format, !little);
  if (coding) return { blocks: pcmBlocks(arena, file, data, coding), end: data.end };
  const options = data.end > chunk.start + chunk.size ? ['-ignore_length', '1'] : [];
  throw new Unsupported(`WAV coding 0x${format.tag.toString(16)} with ${format.bits} bits`, options);
};

export const decodeWav: Decoder = (arena, file, start) => joinedBlocks(arena, file, start, openWav);
