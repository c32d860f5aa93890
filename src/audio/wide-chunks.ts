// CAF and Wave64 are lists of chunks with 64-bit sizes. ffmpeg reads them, and would stop at a wrong size without a word.
import { AudioError, type Decoder, Unsupported } from './block.js';
import { MOST_CHUNKS, MOST_STRAY_BYTES, SIZE_TOO_SMALL } from './chunks.js';

export const checkWideChunks: Decoder = (_, file, start) => {
  const isCaf = file.text(start, 4) === 'caff';
  // Wave64 names its chunks with 16 bytes, counts their heads in their sizes, and pads them to multiples of 8.
  const lengthAt = (at: number): number =>
    isCaf
      ? 12 + Number(file.header(at + 4, 8).getBigUint64(0))
      : 8 * Math.ceil(Number(file.header(at + 16, 8).getBigUint64(0, true)) / 8);
  let isAfterAudio = false;
  for (let i = 0, at = start + (isCaf ? 8 : 40); i < MOST_CHUNKS && at + MOST_STRAY_BYTES < file.size; i++) {
    const isChunk = /^[ -~]{4}$/.test(file.text(at, 4)) && lengthAt(at) < 2 ** 32;
    if (isAfterAudio && !isChunk) throw new AudioError(SIZE_TOO_SMALL);
    isAfterAudio = file.text(at, 4) === 'data';
    at += lengthAt(at);
  }
  throw new Unsupported(isCaf ? 'CAF' : 'Wave64');
};
