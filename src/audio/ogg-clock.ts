// Keeps the sound of an Ogg stream at the times that its pages state, past lost pages and jumps in its timestamps.
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, copiedBlocks, isGap, silentBlocks } from './block.js';
import type { OggPage } from './ogg.js';

/** The encoder's padding is less than a packet. A last page that declares less than this leaves is wrong. */
const MOST_PADDING_SECONDS = 0.25;
/** Hardly any stream is thinner. */
const LEAST_BYTES_PER_SECOND = 200;

export class OggClock {
  /** The samples so far, and the stream's own count at its start. */
  private position = 0;
  private origin?: number;
  private skipped = 0;
  private followsLoss = false;

  /** Pages count `ticks` to a sample. The first `skip` samples are not part of the recording. */
  constructor(
    private readonly arena: Arena,
    private readonly sampleRate: number,
    private readonly ticks = 1,
    private readonly skip = 0,
  ) {}

  /**
   * The blocks for the sound that ends on a page, with silence for a gap. That comes first where pages were lost, and
   * otherwise before the `lastPacket` samples, since writers end a page with the packet that jumped.
   */
  *place(page: OggPage, channels: Float32Array[], lastPacket = 0): Generator<AudioBlock> {
    const length = channels[0]?.length ?? 0;
    this.skipped += page.skipped;
    this.followsLoss ||= page.followsLoss;
    if (length === 0) return;
    const lag = this.lagAt(page, length);
    const seconds = lag / this.sampleRate;
    const gapAt = this.followsLoss ? 0 : length - lastPacket;
    const isPadded = page.last && lag < 0 && seconds > -MOST_PADDING_SECONDS;
    this.followsLoss = false;
    if (!isGap(seconds)) return yield* this.emit(channels, 0, isPadded ? Math.max(0, length + lag) : length);
    yield* this.emit(channels, 0, gapAt);
    yield* silentBlocks(this.arena, this.sampleRate, channels.length, lag - Math.max(0, this.skip - this.position));
    this.position += lag;
    yield* this.emit(channels, gapAt, length);
  }

  /** How many samples the sound would be behind the page's count. */
  private lagAt({ granule, last }: OggPage, length: number): number {
    if (granule < 0) return 0;
    const lag = Math.ceil(granule / this.ticks) - this.position - length;
    // A recording of a broadcast starts at any count, so only damage makes the first pages count as lost.
    const isFromZero = lag < 0 ? last : lag / this.sampleRate <= this.skipped / LEAST_BYTES_PER_SECOND;
    this.origin ??= isFromZero ? 0 : lag;
    return lag - this.origin;
  }

  private emit(channels: Float32Array[], from: number, to: number): Iterable<AudioBlock> {
    const first = from + Math.max(0, this.skip - this.position);
    this.position += to - from;
    return copiedBlocks(
      this.arena,
      this.sampleRate,
      channels.map((samples) => samples.subarray(first, to)),
    );
  }
}
