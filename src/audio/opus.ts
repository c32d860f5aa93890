// Ogg Opus (RFC 7845), decoded straight at 16 kHz by libopus.
import type { OpusDecoderHandle } from 'libopus-wasm';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, checkLayout } from './block.js';
import type { AudioFile } from './file.js';
import { oggPages } from './ogg.js';
import { OggClock } from './ogg-clock.js';
import { splitStreams } from './opus-streams.js';

const library = import('libopus-wasm');
type Library = Awaited<typeof library>;

const RATE = 16000;
/** Ogg Opus counts samples at 48 kHz, whatever the decoder's rate. */
const TICKS = 48000 / RATE;
const HEAD_BYTES = 19;
const UNUSED_CHANNEL = 255;

interface Head {
  skip: number;
  gain: number;
  /** The channel count of each stream. */
  streams: (1 | 2)[];
  /** For each channel, its stream and its place in that. A silent channel has none. */
  sources: ([stream: number, channel: number] | undefined)[];
}

function readHead(packet: Uint8Array | undefined): Head {
  if (!packet || packet.length < HEAD_BYTES) throw new AudioError('cut off in its header');
  const channels = packet[9];
  checkLayout(RATE, channels);
  const [count, pairs, ...mapping] = packet[18] === 0 ? [1, channels - 1, 0, 1] : packet.subarray(HEAD_BYTES);
  const indices = mapping.slice(0, channels);
  const fits = indices.length === channels && indices.every((i) => i < count + pairs || i === UNUSED_CHANNEL);
  if (!(fits && count >= 1 && pairs <= count)) throw new AudioError('damaged Opus header: its channels do not add up');
  return {
    skip: Math.round((packet[10] | (packet[11] << 8)) / TICKS),
    gain: ((packet[17] << 24) >> 16) | packet[16],
    streams: Array.from({ length: count }, (_, i) => (i < pairs ? 2 : 1)),
    sources: indices.map((i) => (i === UNUSED_CHANNEL ? undefined : i < 2 * pairs ? [i >> 1, i & 1] : [i - pairs, 0])),
  };
}

/** Each stream's interleaved samples, or nothing for a damaged packet. The clock makes up for its time. */
function decodePacket(
  { isOpusError }: Library,
  decoders: OpusDecoderHandle[],
  packet: Uint8Array,
): Float32Array[] | undefined {
  const streams = decoders.length === 1 ? [packet] : splitStreams(packet, decoders.length);
  if (streams.some(({ length }) => length === 0)) return undefined;
  try {
    return streams.map((stream, i) => decoders[i].decodeFloat(stream));
  } catch (error) {
    if (isOpusError(error)) return undefined;
    throw error;
  }
}

function decodePage(
  { streams, sources }: Head,
  decode: (packet: Uint8Array) => Float32Array[] | undefined,
  packets: Uint8Array[],
): { channels: Float32Array[]; lastPacket: number } {
  const decoded = packets.map(decode).filter((samples) => samples !== undefined);
  const lengths = decoded.map(([first]) => first.length / streams[0]);
  const channels = sources.map((source) => {
    const out = new Float32Array(lengths.reduce((sum, length) => sum + length, 0));
    for (let i = 0, at = 0; source && i < decoded.length; at += lengths[i++]) {
      const [stream, channel] = source;
      const samples = decoded[i][stream];
      if (samples.length === lengths[i] && streams[stream] === 1) out.set(samples, at);
      else if (samples.length === 2 * lengths[i])
        for (let j = 0; j < lengths[i]; j++) out[at + j] = samples[2 * j + channel];
    }
    return out;
  });
  return { channels, lastPacket: lengths.at(-1) ?? 0 };
}

export async function* decodeOpus(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  const opus = await library;
  const decoders: OpusDecoderHandle[] = [];
  const decode = (packet: Uint8Array): Float32Array[] | undefined => decodePacket(opus, decoders, packet);
  let stream: { head: Head; clock: OggClock } | undefined;
  /** Packets that come before the sound. */
  let headers = 0;
  try {
    for (const page of oggPages(file, start, 'OpusHead')) {
      if (page.first || !stream) {
        const head = readHead(page.packets[0]);
        for (const decoder of decoders.splice(0)) decoder.free();
        for (const channels of head.streams) decoders.push(await opus.createDecoder({ sampleRate: RATE, channels }));
        for (const decoder of decoders) decoder.decoderCtl(opus.DecoderCtl.SetGain, head.gain);
        stream = { head, clock: new OggClock(arena, RATE, TICKS, head.skip) };
        headers = 2;
      }
      headers = page.followsLoss ? 0 : headers - page.packets.splice(0, headers).length;
      const { channels, lastPacket } = decodePage(stream.head, decode, page.packets);
      yield* stream.clock.place(page, channels, lastPacket);
    }
  } finally {
    for (const decoder of decoders) decoder.free();
  }
}
