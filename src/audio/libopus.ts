// Opus packets of every kind, through libopus.
import type { OpusDecoderHandle } from 'libopus-wasm';
import { splitStreams } from './opus-streams.js';

const library = import('libopus-wasm');

export interface OpusLayout {
  /** In 256ths of a decibel. */
  gain: number;
  /** The channel count of each stream. */
  streams: (1 | 2)[];
  /** For each channel, its stream and its place in that. A silent channel has none. */
  sources: ([stream: number, channel: number] | undefined)[];
}

export interface Sound {
  channels: Float32Array[];
  /** How many of the samples are the last packet's. */
  lastPacket: number;
}

export class Libopus {
  private constructor(
    private readonly layout: OpusLayout,
    private readonly decoders: OpusDecoderHandle[],
    private readonly isDamage: (error: unknown) => boolean,
  ) {}

  static async open(layout: OpusLayout, sampleRate: 16000): Promise<Libopus> {
    const { createDecoder, DecoderCtl, isOpusError } = await library;
    const decoders = await Promise.all(layout.streams.map((channels) => createDecoder({ sampleRate, channels })));
    for (const decoder of decoders) decoder.decoderCtl(DecoderCtl.SetGain, layout.gain);
    return new Libopus(layout, decoders, isOpusError);
  }

  decode(packets: Uint8Array[]): Sound {
    const { streams, sources } = this.layout;
    const decoded = packets.map((packet) => this.decodePacket(packet)).filter((samples) => samples !== undefined);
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

  free(): void {
    for (const decoder of this.decoders.splice(0)) decoder.free();
  }

  /** Each stream's interleaved samples, or nothing for a damaged packet. The clock makes up for its time. */
  private decodePacket(packet: Uint8Array): Float32Array[] | undefined {
    const { decoders } = this;
    const streams = decoders.length === 1 ? [packet] : splitStreams(packet, decoders.length);
    if (streams.some(({ length }) => length === 0)) return undefined;
    try {
      return streams.map((stream, i) => decoders[i].decodeFloat(stream));
    } catch (error) {
      if (this.isDamage(error)) return undefined;
      throw error;
    }
  }
}
