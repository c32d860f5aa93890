// AIFF, and AIFF-C with the codings that are not compressed.

import type { SampleCoding } from '../numeric/pcm.js';
import { AudioError, type Decoder, Unsupported } from './block.js';
import { audioEnd, findChunks, joinedBlocks, type Opener, SIZE_TOO_SMALL } from './chunks.js';
import { A_LAW, MU_LAW, pcmBlocks, UNSIGNED } from './pcm.js';

const CODINGS = new Map<string, SampleCoding>([
  ['in24', { width: 3, float: false, bigEndian: true }],
  ['in32', { width: 4, float: false, bigEndian: true }],
  ['fl32', { width: 4, float: true, bigEndian: true }],
  ['fl64', { width: 8, float: true, bigEndian: true }],
  ['ulaw', MU_LAW],
  ['alaw', A_LAW],
  ['raw ', UNSIGNED],
]);

function codingOf(name: string, bits: number): SampleCoding | undefined {
  const isInteger = ['none', 'twos', 'sowt'].includes(name) && bits >= 1 && bits <= 32;
  return isInteger ? { width: Math.ceil(bits / 8), float: false, bigEndian: name !== 'sowt' } : CODINGS.get(name);
}

const openAiff: Opener = (arena, file, start) => {
  const chunks = findChunks(file, start + 12, false, ['COMM', 'SSND']);
  const common = file.header(chunks.COMM.start, 18);
  const name = file.text(start + 8, 4) === 'AIFC' ? file.text(chunks.COMM.start + 18, 4).toLowerCase() : 'none';
  const sound = chunks.SSND.start;
  const data = {
    channels: common.getUint16(0),
    // An 80-bit float, whose first 32 bits of mantissa are plenty.
    sampleRate: Math.round(common.getUint32(10) * 2 ** (common.getUint16(8) - 16383 - 31)),
    start: sound + 8 + file.header(sound, 4).getUint32(0),
    end: audioEnd(file, chunks.SSND, false),
  };
  const coding = codingOf(name, common.getUint16(6));
  if (coding) return { blocks: pcmBlocks(arena, file, data, coding), end: data.end };
  // ffmpeg takes a size of zero for an open end, and stops at any other.
  const { size } = chunks.SSND;
  throw size > 0 && data.end > sound + size ? new AudioError(SIZE_TOO_SMALL) : new Unsupported('compressed AIFF');
};

export const decodeAiff: Decoder = (arena, file, start) => joinedBlocks(arena, file, start, openAiff);
