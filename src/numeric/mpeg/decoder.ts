import { type Arena, pointer } from '../../runtime/arena.js';
import { allocationTable, bandEdges, commonTables, synthesisPhases } from './tables.js';

export const GRANULE_SAMPLES = 576;
/** Granules are decoded this many at a time, so that each stage finds its tables in the cache. */
const GRANULES = 64;
/** Floats of one subband in a group of four granules. */
const ROW = 72;
const WORK_BYTES = 32768;

export interface MpegFormat {
  layer: number;
  sampleRate: number;
  channels: number;
  /** Per frame. */
  granules: number;
}

/** How much of the sound is computed: the first `lines` of 576, a multiple of 6, and one sample in `decimation`. */
export interface Band {
  lines: number;
  decimation: number;
}

/** What the frames of a stream share even where its format changes: the bit reservoir. */
export function createReservoir(arena: Arena): Uint8Array {
  return arena.u8(WORK_BYTES);
}

/** Collects the granules of Layer II or III frames of one format, and turns them into sound. */
export class MpegDecoder {
  private readonly tables: number;
  private readonly edges: number;
  private readonly phases: number;
  private readonly subbands: number;
  /** For each channel, the granules' shapes and then their groups. */
  private readonly collected: Float32Array[];
  private readonly channelStep: number;
  private readonly tails: Float32Array[];
  private readonly carried: Float32Array[];
  private readonly planes: Float32Array[];
  private readonly imdctWork: Float32Array;
  private readonly synthesisWork: Uint8Array;
  private readonly frameWork: Uint8Array;
  /** The addresses of `frameWork` and `collected`, which every frame needs. */
  private readonly work: number;
  private readonly shapes: number;
  private count = 0;

  constructor(
    private readonly arena: Arena,
    readonly format: MpegFormat,
    private readonly band: Band,
    reservoir: Uint8Array,
  ) {
    const { sampleRate, channels, layer } = format;
    const perChannel = (create: (channel: number) => Float32Array): Float32Array[] =>
      Array.from({ length: channels }, (_, channel) => create(channel));
    this.tables = commonTables(arena);
    this.edges = bandEdges(arena, sampleRate);
    this.phases = synthesisPhases(arena, band.decimation);
    this.subbands = Math.ceil(band.lines / 18);
    const { data, cols } = arena.blankMatrix(channels, GRANULES + (GRANULES / 4) * this.subbands * ROW);
    this.collected = perChannel((i) => data.subarray(i * cols, (i + 1) * cols));
    this.channelStep = 4 * cols;
    this.tails = perChannel(() => arena.f32(this.subbands * ROW));
    this.carried = perChannel(() => arena.f32(32 * 15 * 4));
    this.planes = perChannel(() => arena.blankMatrix(GRANULES, GRANULE_SAMPLES / band.decimation).data);
    this.imdctWork = arena.f32(8 * ROW);
    this.synthesisWork = arena.u8(40 * 1024);
    this.frameWork = layer === 3 ? reservoir : arena.u8(WORK_BYTES);
    this.work = pointer(this.frameWork);
    this.shapes = pointer(data);
  }

  get isFull(): boolean {
    return this.count === GRANULES;
  }

  /** Adds the frame of `length` bytes at `at`. `bytes` are in an arena. */
  add(bytes: Uint8Array, at: number, length: number): void {
    const { arena, format, channelStep, count, tables, edges, work, shapes } = this;
    const frame = pointer(bytes) + at;
    const groups = shapes + 4 * GRANULES;
    if (format.layer === 3) {
      const { lines } = this.band;
      arena.kernels.mpeg_layer3_frame(tables, edges, work, frame, length, lines, groups, shapes, channelStep, count);
    } else {
      const bitRate = Math.round((length * format.sampleRate) / 144000 / format.channels);
      const allocation = allocationTable(arena, format.sampleRate, bitRate);
      arena.kernels.mpeg_layer2_frame(allocation, work, frame, length, this.subbands, groups, channelStep, count);
    }
    this.count += format.granules;
  }

  /** Adds silence for a frame that was lost. The frames after it cannot draw on its data. */
  addLost(): void {
    this.frameWork.fill(0, 0, 4);
    for (let i = 0; i < this.format.granules; i++) this.silence(this.count++);
  }

  /**
   * The sound of what was added, which must fill the decoder unless the stream ends. It lasts until the next call.
   * `mix` may turn the channels' subband samples into one channel's, which halves the rest of the work.
   */
  drain(mix?: (channels: Float32Array[]) => Float32Array): Float32Array[] {
    const { tables, phases, subbands, count } = this;
    const { kernels } = this.arena;
    const { decimation } = this.band;
    const groups = Math.ceil(count / 4);
    for (let granule = count; granule < 4 * groups; granule++) this.silence(granule);
    this.count = 0;
    const channels = this.collected.map((channel, i) => {
      const x = channel.subarray(GRANULES, GRANULES + groups * subbands * ROW);
      if (this.format.layer === 3) {
        const [tails, work] = [pointer(this.tails[i]), pointer(this.imdctWork)];
        kernels.mpeg_imdct_x4(tables, pointer(x), pointer(channel), groups, subbands, tails, work);
      }
      return x;
    });
    return (mix ? [mix(channels)] : channels).map((x, i) => {
      const [carried, work, out] = [pointer(this.carried[i]), pointer(this.synthesisWork), pointer(this.planes[i])];
      kernels.mpeg_synthesise_x4(tables, phases, decimation, pointer(x), groups, subbands, carried, work, out);
      return this.planes[i].subarray(0, (count * GRANULE_SAMPLES) / decimation);
    });
  }

  private silence(granule: number): void {
    const size = this.subbands * ROW;
    const start = GRANULES + (granule >> 2) * size;
    for (const channel of this.collected) {
      channel[granule] = 0;
      for (let i = start + (granule & 3); i < start + size; i += 4) channel[i] = 0;
    }
  }
}
