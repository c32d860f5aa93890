import { type Arena, pointer } from '../../runtime/arena.js';
import { silkTables } from './tables.js';

const LARGEST_PACKET = 1276;
/** The range decoder reads zeros past the end. */
const PADDING = 2;
const MOST_SAMPLES = 960;
const STATE_WORDS = 2208;

/** Decodes the Opus packets that most speech is stored in: one channel of wide-band SILK, in 20 to 60 ms. */
export class SilkDecoder {
  private readonly tables: number;
  private readonly state: Int32Array;
  private readonly packet: Uint8Array;
  private sound: Float32Array;

  constructor(
    private readonly arena: Arena,
    private readonly gain: number,
  ) {
    this.tables = silkTables(arena);
    this.state = arena.i32(STATE_WORDS);
    this.packet = arena.u8(LARGEST_PACKET + PADDING);
    this.sound = arena.f32(MOST_SAMPLES);
  }

  /**
   * Their sound at 16 kHz, which lasts until the next call, and how much of it is the last packet's. Nothing if one of them
   * is of another kind, and then the decoder is of no more use.
   */
  decode(packets: readonly Uint8Array[]): { samples: Float32Array; lastPacket: number } | undefined {
    const { arena, tables, state, packet, gain } = this;
    if (this.sound.length < packets.length * MOST_SAMPLES)
      this.sound = arena.blankMatrix(2 * packets.length, MOST_SAMPLES).data;
    const [stateAt, packetAt, out] = [state, packet, this.sound].map(pointer);
    let [length, lastPacket] = [0, 0];
    for (const bytes of packets) {
      if (bytes.length > LARGEST_PACKET) return undefined;
      packet.set(bytes);
      lastPacket = arena.kernels.silk_packet(tables, stateAt, packetAt, bytes.length, gain, out + 4 * length);
      if (lastPacket === 0) return undefined;
      length += lastPacket;
    }
    return { samples: this.sound.subarray(0, length), lastPacket };
  }
}
