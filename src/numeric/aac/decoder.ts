import { type Arena, pointer } from '../../runtime/arena.js';
import { bandTables, commonTables } from './tables.js';

export const FRAME_SAMPLES = 1024;
export const LONGEST_FRAME = 8192;
const FRAMES = 32;
/** The noise that stands in for some bands starts from ffmpeg's seed, so that the two can be compared. */
const SEED = 0x1f2e3d4c;

export interface AacFormat {
  sampleRate: number;
  /** 1 or 2. */
  channels: number;
}

/** Decodes AAC-LC frames, and collects their sound. */
export class AacDecoder {
  private readonly tables: number;
  private readonly bands: number;
  private readonly work: Int32Array;
  private readonly sound: Float32Array;
  private count = 0;

  constructor(
    private readonly arena: Arena,
    private readonly format: AacFormat,
  ) {
    this.tables = commonTables(arena);
    this.bands = bandTables(arena, format.sampleRate);
    this.work = arena.i32(12 * 1024);
    this.work[0] = SEED;
    this.sound = arena.blankMatrix(format.channels, FRAMES * FRAME_SAMPLES).data;
  }

  get isFull(): boolean {
    return this.count === FRAMES;
  }

  /** `frame` is in an arena. Returns false unless it is plain AAC-LC. One that is damaged is silent. */
  add(frame: Uint8Array): boolean {
    const { tables, bands, work, format } = this;
    const out = pointer(this.sound) + 4 * FRAME_SAMPLES * this.count++;
    const length = frame.length > LONGEST_FRAME ? 0 : frame.length;
    const step = 4 * FRAMES * FRAME_SAMPLES;
    return (
      this.arena.kernels.aac_frame(tables, bands, pointer(work), pointer(frame), length, format.channels, out, step) ===
      1
    );
  }

  /** The sound of what was added. It lasts until the next frame. */
  drain(): Float32Array[] {
    const length = this.count * FRAME_SAMPLES;
    this.count = 0;
    return Array.from({ length: this.format.channels }, (_, i) =>
      this.sound.subarray(i * FRAMES * FRAME_SAMPLES).subarray(0, length),
    );
  }
}
