// AAC-LC in mono or stereo, which nearly every M4A file holds. Anything else is left to ffmpeg.
import { AacDecoder, type AacFormat } from '../../numeric/aac/decoder.js';
import { BANDS, SAMPLE_RATES } from '../../numeric/aac/standard.js';
import type { Arena } from '../../runtime/arena.js';
import { type AudioBlock, silentBlocks, Unsupported } from '../block.js';

const LOW_COMPLEXITY = 2;

/** A frame's bytes in an arena, and the samples that are missing before it. */
export interface Packet {
  format: AacFormat;
  bytes: Uint8Array;
  gap: number;
}

/** The format that a header's three numbers stand for, if it can be decoded here. */
export function aacFormat(objectType: number, rateIndex: number, channels: number): AacFormat | undefined {
  const sampleRate = SAMPLE_RATES[rateIndex];
  const fits = objectType === LOW_COMPLEXITY && sampleRate in BANDS && (channels === 1 || channels === 2);
  return fits ? { sampleRate, channels } : undefined;
}

/**
 * Decodes the packets, less their first `skip` samples. Only the frames show some extensions, such as HE-AAC, so it
 * throws `Unsupported` with the container's `name` if one is odd before any sound has been given.
 */
export function* aacBlocks(arena: Arena, packets: Iterable<Packet>, skip: number, name: string): Generator<AudioBlock> {
  const scratch = arena.child();
  let stream: { format: AacFormat; decoder: AacDecoder } | undefined;
  let hasGiven = false;
  function* drain(): Generator<AudioBlock> {
    if (!stream) return;
    const planes = stream.decoder.drain();
    const channels = planes.map((plane) => plane.subarray(skip));
    skip = Math.max(0, skip - planes[0].length);
    hasGiven ||= channels[0].length > 0;
    if (channels[0].length > 0) yield { sampleRate: stream.format.sampleRate, channels };
  }
  try {
    for (const { format, bytes, gap } of packets) {
      const isNew = format.sampleRate !== stream?.format.sampleRate || format.channels !== stream.format.channels;
      if (isNew || gap > 0 || stream?.decoder.isFull) yield* drain();
      if (gap > 0) yield* silentBlocks(arena, format.sampleRate, format.channels, gap);
      if (isNew || !stream) {
        scratch.release();
        stream = { format, decoder: new AacDecoder(scratch, format) };
      }
      if (!stream.decoder.add(bytes) && !hasGiven) throw new Unsupported(name);
    }
    yield* drain();
    if (!hasGiven) throw new Unsupported(name);
  } finally {
    scratch.release();
  }
}
