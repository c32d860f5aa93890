// Ogg Opus (RFC 7845), decoded straight at 16 kHz.
import { SilkDecoder } from '../numeric/silk/decoder.js';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, checkLayout } from './block.js';
import type { AudioFile } from './file.js';
import type { Libopus, OpusLayout, Sound } from './libopus.js';
import { oggPages } from './ogg.js';
import { OggClock } from './ogg-clock.js';

const RATE = 16000;
/** Ogg Opus counts samples at 48 kHz, whatever the decoder's rate. */
const TICKS = 48000 / RATE;
const HEAD_BYTES = 19;
const UNUSED_CHANNEL = 255;
/** A decoder that starts late needs 80 ms to agree with one that heard it all. */
const WARM_UP_PACKETS = 8;

interface Head extends OpusLayout {
  skip: number;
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

/** One stream of a chain. Its packets go to the SILK kernel, and from the first page that this cannot take, to libopus. */
class Stream {
  readonly clock: OggClock;
  private silk?: SilkDecoder;
  private libopus?: Libopus;
  private recent: Uint8Array[] = [];

  constructor(
    private readonly arena: Arena,
    private readonly head: Head,
  ) {
    this.clock = new OggClock(arena, RATE, TICKS, head.skip);
    if (head.streams.join() === '1' && head.sources.length === 1 && head.sources[0])
      this.silk = new SilkDecoder(arena, 10 ** (head.gain / 256 / 20));
  }

  async decode(packets: Uint8Array[]): Promise<Sound> {
    const speech = this.silk?.decode(packets);
    if (speech) {
      const copies = packets.slice(-WARM_UP_PACKETS).map((packet) => Buffer.from(packet));
      this.recent = [...this.recent, ...copies].slice(-WARM_UP_PACKETS);
      return { channels: [speech.samples], lastPacket: speech.lastPacket };
    }
    if (!this.libopus) {
      this.silk = undefined;
      this.libopus = await (await import('./libopus.js')).Libopus.open(this.head, RATE);
      this.libopus.decode(this.recent);
    }
    return this.libopus.decode(packets);
  }

  close(): void {
    this.libopus?.free();
    this.arena.release();
  }
}

export async function* decodeOpus(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  let stream: Stream | undefined;
  /** Packets that come before the sound. */
  let headers = 0;
  try {
    for (const page of oggPages(file, start, 'OpusHead')) {
      if (page.first || !stream) {
        const head = readHead(page.packets[0]);
        stream?.close();
        stream = new Stream(arena.child(), head);
        headers = 2;
      }
      headers = page.followsLoss ? 0 : headers - page.packets.splice(0, headers).length;
      const { channels, lastPacket } = await stream.decode(page.packets);
      yield* stream.clock.place(page, channels, lastPacket);
    }
  } finally {
    stream?.close();
  }
}
