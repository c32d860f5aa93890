// The two four-bit ADPCM codings of WAV. Every block starts afresh from a header for each channel.
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, checkLayout, copiedBlocks } from './block.js';
import type { AudioFile } from './file.js';
import type { SampleData } from './pcm.js';

export interface Adpcm {
  /** Per channel. */
  headerBytes: number;
  decodeChannel(block: Buffer, channel: number, channels: number): number[];
}

const IMA_STEPS = [
  7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107, 118,
  130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963, 1060,
  1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484,
  7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
/** The weights of the last sample and of the one before it, and the growth of the step by a code's size, in 256ths. */
const MICROSOFT_LAST = [256, 512, 0, 192, 240, 460, 392];
const MICROSOFT_EARLIER = [0, -256, 0, 64, 0, -208, -232];
const MICROSOFT_GROWTH = [230, 230, 230, 230, 307, 409, 512, 614, 768];

function clamp(value: number, low = -32768, high = 32767): number {
  return Math.max(low, Math.min(high, value));
}

/** Channels take turns with four bytes each, low half first. */
export const IMA: Adpcm = {
  headerBytes: 4,
  decodeChannel(block, channel, channels) {
    let sample = block.readInt16LE(4 * channel);
    let index = clamp(block[4 * channel + 2], 0, 88);
    const samples = [sample];
    for (let at = 4 * channels; at + 4 * channels <= block.length; at += 4 * channels) {
      const word = block.readInt32LE(at + 4 * channel);
      for (let shift = 0; shift < 32; shift += 4) {
        const size = (word >> shift) & 7;
        const step = IMA_STEPS[index];
        const change = (step >> 3) + (size & 1 ? step >> 2 : 0) + (size & 2 ? step >> 1 : 0) + (size & 4 ? step : 0);
        sample = clamp((word >> shift) & 8 ? sample - change : sample + change);
        index = clamp(index + (size < 4 ? -1 : 2 * size - 6), 0, 88);
        samples.push(sample);
      }
    }
    return samples;
  },
};

/** Channels take turns with half a byte each, high half first. */
export const MICROSOFT: Adpcm = {
  headerBytes: 7,
  decodeChannel(block, channel, channels) {
    const field = (index: number): number => block.readInt16LE(channels + 2 * (index * channels + channel));
    const predictor = clamp(block[channel], 0, 6);
    let [step, last, earlier] = [0, 1, 2].map(field);
    const samples = [earlier, last];
    for (let half = 14 * channels + channel; half - channel + channels <= 2 * block.length; half += channels) {
      const code = (block[half >> 1] << (half & 1 ? 28 : 24)) >> 28;
      const predicted = (last * MICROSOFT_LAST[predictor] + earlier * MICROSOFT_EARLIER[predictor]) >> 8;
      earlier = last;
      last = clamp(predicted + code * step);
      step = clamp((step * MICROSOFT_GROWTH[Math.abs(code)]) >> 8, 16, 1 << 20);
      samples.push(last);
    }
    return samples;
  },
};

export function* adpcmBlocks(
  arena: Arena,
  file: AudioFile,
  { sampleRate, channels, start, end, blockBytes }: SampleData & { blockBytes: number },
  { headerBytes, decodeChannel }: Adpcm,
): Generator<AudioBlock> {
  checkLayout(sampleRate, channels);
  if (blockBytes <= headerBytes * channels) throw new AudioError('damaged WAV header: its ADPCM blocks are too small');
  for (let at = start; ; at += blockBytes) {
    const block = file.bytes(at, Math.min(blockBytes, end - at));
    if (block.length < headerBytes * channels) return;
    const planes = Array.from({ length: channels }, (_, i) => new Float32Array(decodeChannel(block, i, channels)));
    yield* copiedBlocks(
      arena,
      sampleRate,
      planes.map((plane) => plane.map((sample) => sample / 32768)),
    );
  }
}
