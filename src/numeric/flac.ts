import { type Arena, pointer } from '../runtime/arena.js';

/** Readable bytes on both sides of the reversed copy, since reads run a little past their limit. */
const MARGIN = 64;
/** Bytes of a slot before its samples. */
const SLOT_HEAD = 320;
const LANES = 4;

/** What a frame's header says. Couplings 8 to 10 store two channels as a difference and one more. */
export interface FrameHeader {
  /** In bytes. */
  length: number;
  frames: number;
  channels: number;
  coupling: number;
  bits: number;
}

const CRC_TABLES = new Uint16Array(8 * 256);
for (let i = 0; i < CRC_TABLES.length; i++) {
  let crc = i < 256 ? i << 8 : CRC_TABLES[i - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x8005 : 0);
  CRC_TABLES[i] = crc;
}

/** Decodes the FLAC frames in a buffer of bytes. Frames wait until their channels fill the lanes of a vector. */
export class FrameDecoder {
  readonly bytes: Uint8Array;
  private readonly tables: Int16Array;
  private readonly work: Int32Array;
  /** The addresses of the end of the reversed bytes, and of the first subframe's slot. */
  private readonly end: number;
  private readonly slots: number;
  private readonly slotBytes: number;
  private waiting: { header: FrameHeader; offset: number }[] = [];
  private length = 0;

  /** Samples go to `planes`, one per channel. No frame is longer than `mostFrames`. */
  constructor(
    private readonly arena: Arena,
    capacity: number,
    private readonly planes: Float32Array[],
    mostFrames: number,
  ) {
    this.bytes = arena.u8(capacity);
    this.end = pointer(arena.u8(capacity + 2 * MARGIN)) + MARGIN + capacity;
    this.tables = arena.i16(CRC_TABLES.length);
    this.tables.set(new Int16Array(CRC_TABLES.buffer));
    this.slotBytes = SLOT_HEAD + 8 * (mostFrames + 4);
    this.slots = pointer(arena.u8((LANES - 1 + planes.length) * this.slotBytes));
    this.work = arena.i32(4 * (72 + mostFrames));
  }

  /** The first `length` of `bytes` have been filled anew. */
  load(length: number): void {
    this.length = length;
    this.arena.kernels.reverse_u8(pointer(this.bytes), length, this.end);
  }

  /**
   * Reads the frame at byte `start`, and returns the byte after it, or −1 if it is damaged or incomplete.
   * Its samples are in the planes, from `offset` on, after the next flush.
   */
  decode(start: number, header: FrameHeader, offset: number): number {
    const { kernels } = this.arena;
    const { frames, channels, coupling, bits } = header;
    const limit = 8 * (this.length - 2);
    const side = coupling < 8 ? -1 : coupling === 9 ? 0 : 1;
    let at = 8 * (start + header.length);
    for (let i = 0; i < channels; i++) {
      const slot = this.slot(this.waiting.length * channels + i);
      at = kernels.flac_subframe(this.end - 8, at, limit, i === side ? bits + 1 : bits, frames, slot);
    }
    if (at >>> 0 > limit) return -1;
    const next = Math.ceil(at / 8) + 2;
    if (kernels.crc_u16(pointer(this.bytes) + start, next - start, pointer(this.tables)) !== 0) return -1;
    if (this.waiting.push({ header, offset }) * channels >= LANES) this.flush();
    return next;
  }

  flush(): void {
    const { kernels } = this.arena;
    const { planes, waiting } = this;
    const count = waiting.length * planes.length;
    for (let i = 0; i < count; i += LANES) {
      kernels.flac_restore_x4(this.slot(i), this.slotBytes, Math.min(LANES, count - i), pointer(this.work));
    }
    for (let i = 0; i < count; i++) {
      const { header, offset } = waiting[Math.floor(i / planes.length)];
      const { frames, coupling, bits } = header;
      const samples = this.slot(i) + SLOT_HEAD;
      if (coupling >= 8 && i % 2 === 0) kernels.flac_decorrelate(samples, samples + this.slotBytes, frames, coupling);
      kernels.flac_to_f32(samples, frames, 2 / 2 ** bits, pointer(planes[i % planes.length]) + 4 * offset);
    }
    this.waiting = [];
  }

  private slot(index: number): number {
    return this.slots + index * this.slotBytes;
  }
}
