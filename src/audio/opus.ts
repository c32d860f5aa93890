// Ogg Opus (RFC 7845), decoded straight at 16 kHz by libopus.
import { createOpusDecoder, type OpusOptions, type OpusPacketDecoder } from '@audio/decode-opus/core';
import { messageOf } from '../errors.js';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, checkLayout, copiedBlocks } from './block.js';
import type { AudioFile } from './file.js';
import { oggPages } from './ogg.js';

const RATE = 16000;
/** Ogg Opus counts samples at 48 kHz, whatever the decoder's rate. */
const TICKS = 48000 / RATE;

/** Sets the decoder up from an `OpusHead` packet, and returns the number of samples to skip at the start. */
function configure(decoder: OpusPacketDecoder, head: Uint8Array | undefined): number {
  if (!head || head.length < 19) throw new AudioError('cut off in its header');
  const channels = head[9];
  checkLayout(RATE, channels);
  const layout: Partial<OpusOptions> =
    head[18] === 0
      ? {}
      : { streamCount: head[19], coupledStreamCount: head[20], channelMappingTable: head.subarray(21, 21 + channels) };
  try {
    decoder.configure({ sampleRate: RATE, channels, outputGain: ((head[17] << 24) >> 16) | head[16], ...layout });
  } catch (error) {
    throw new AudioError(`damaged Opus header: ${messageOf(error)}`);
  }
  return Math.round((head[10] | (head[11] << 8)) / TICKS);
}

export async function* decodeOpus(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  const decoder = await createOpusDecoder();
  let skip = 0;
  let decoded = 0;
  let headers = 0;
  try {
    for (const { first, last, granule, packets } of oggPages(file, start, 'OpusHead')) {
      if (first) {
        skip = configure(decoder, packets[0]);
        decoded = 0;
        headers = 2;
      }
      headers -= packets.splice(0, headers).length;
      const { channelData, samplesDecoded } = decoder.decodeFrames(packets);
      // The last page's count cuts off the encoder's padding.
      const declared = Math.ceil(granule / TICKS) - decoded;
      const end = last && declared > 0 ? declared : samplesDecoded;
      const kept = channelData.map((samples) => samples.subarray(Math.max(0, skip - decoded), end));
      decoded += samplesDecoded;
      yield* copiedBlocks(arena, RATE, kept);
    }
  } finally {
    decoder.free();
  }
}
