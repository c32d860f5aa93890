import { type Clip, OK, type ScannedClip } from '../../clip.js';
import { copy } from '../../numeric/signal.js';
import type { Arena } from '../../runtime/arena.js';
import { topEvidence } from '../bandwidth.js';
import type { Crosstalk } from '../crosstalk.js';
import type { Filterbank } from '../filterbank.js';
import { extractFrames, NOT_FINITE, SILENT } from '../frames.js';
import { SAMPLE_RATE } from '../settings.js';
import type { Backlog, Collector, Scanned } from './collector.js';
import type { Stripe } from './extractor.js';
import { sampleRange } from './samples.js';
import { Segmenter } from './segmenter.js';
import type { Stretch } from './stretch.js';

/** A long clip is analysed a minute at a time. Half a minute more is held back, so that no window is a scrap. */
const WINDOW = 60 * SAMPLE_RATE;
const LONGEST_WINDOW = 90 * SAMPLE_RATE;

/** What the clips of one batch share. */
export interface Session<Output> {
  arena: Arena;
  filterbank: Filterbank;
  /** Seconds of speech per clip, if recordings are to be cut. */
  segment?: number;
  stripe?: Stripe;
  /** For clips that fit in one window, and so pass through the extractor in one go. */
  collector: Collector<Output>;
  /** For a longer clip, during which other clips of the same file may come and go. */
  createCollector(arena: Arena): Collector<Output>;
  backlog: Backlog;
  /** Buffers for the longest window that no clip is using. */
  spare: Float32Array[];
  heartbeat(): void;
}

/** An input clip and its place in the input. */
export interface Wanted {
  index: number;
  clip: Clip;
}

export function skipped<Output>({ index, clip }: Wanted, status: string, duration = 0): Scanned<Output> {
  const { audio: _, ...rest } = clip;
  return { index, clip: { ...rest, status, duration, speech: 0 } };
}

function seconds(samples: number): number {
  return Math.round((1000 * samples) / SAMPLE_RATE) / 1000;
}

/** Takes one input clip's samples as they are decoded, and feeds its frames to an extractor window by window. */
export class ClipReader<Output> {
  private readonly arena: Arena;
  private readonly results: Scanned<Output>[] = [];
  private readonly segmenter: Segmenter;
  private collector: Collector<Output>;
  private readonly buffer: Float32Array;
  private filled = 0;
  private received = 0;
  private windows = 0;
  /** The place of the buffer in the file, in samples. */
  private position: number;
  /** The speech that the extractor has of its current clip: its frames, its range of samples, its `topEvidence`. */
  private open = { frames: 0, from: 0, to: 0, top: 0 };
  private status = SILENT;

  constructor(
    private readonly session: Session<Output>,
    private readonly wanted: Wanted,
    private readonly crosstalk?: Crosstalk,
  ) {
    const [from, to] = sampleRange(wanted.clip);
    this.arena = session.arena.child();
    this.collector = session.collector;
    this.buffer =
      to - from < LONGEST_WINDOW
        ? this.arena.f32(to - from)
        : (session.spare.pop() ?? session.arena.blankMatrix(1, LONGEST_WINDOW).data);
    this.position = from;
    const { hop } = session.filterbank;
    const size = Math.max(1, Math.round(((session.segment ?? Infinity) * SAMPLE_RATE) / hop));
    this.segmenter = new Segmenter(this.arena, size, { add: (part) => this.add(part), end: () => this.endClip() });
  }

  push(samples: Float32Array): void {
    this.received += samples.length;
    for (let at = 0; at < samples.length; ) {
      if (this.filled === this.buffer.length) this.makeRoom();
      const piece = samples.subarray(at, at + this.buffer.length - this.filled);
      copy(this.arena, piece, this.buffer.subarray(this.filled));
      this.filled += piece.length;
      at += piece.length;
    }
  }

  /** Returns the clip's rows. Their outputs are there once the session's collector is flushed. */
  finish(): Scanned<Output>[] {
    this.analyse(this.filled);
    const failed = this.status === NOT_FINITE;
    if (failed) this.collector.extractor.drop();
    else this.segmenter.finish();
    if (this.collector !== this.session.collector) this.collector.flush();
    this.release();
    return failed || this.results.length === 0 ? [this.row(this.status)] : this.results;
  }

  release(): void {
    this.segmenter.release();
    if (this.buffer.length === LONGEST_WINDOW) this.session.spare.push(this.buffer);
    this.arena.release();
  }

  /** The whole clip's row. An `end` past the recording is brought back to it. */
  private row(status: string): Scanned<Output> {
    const row = skipped<Output>(this.wanted, status, seconds(this.received));
    const [from, to] = sampleRange(row.clip);
    if (to < Infinity && from + this.received < to) row.clip.end = seconds(from + this.received);
    return row;
  }

  private makeRoom(): void {
    const { arena, buffer, session } = this;
    if (this.collector === session.collector) this.collector = session.createCollector(arena);
    this.analyse(WINDOW);
    copy(arena, buffer.subarray(WINDOW), buffer);
    this.filled -= WINDOW;
    this.position += WINDOW;
  }

  private analyse(length: number): void {
    if (this.status === NOT_FINITE) return;
    this.session.heartbeat();
    const [index, count] = this.session.stripe ?? [0, 1];
    if (this.windows++ % count !== index) return;
    this.arena.scope((scratch) => {
      const window = this.buffer.subarray(0, length);
      const { channel } = this.wanted.clip;
      const echoes = channel ? this.crosstalk?.echoes(channel, [this.position, this.position + length]) : [];
      const { status, energies, speech, start } = extractFrames(scratch, this.session.filterbank, window, echoes);
      if (status !== SILENT) this.status = status;
      if (status === OK)
        this.segmenter.push(scratch, {
          energies,
          speech,
          start: this.position + start,
          hop: this.session.filterbank.hop,
          samples: window,
          lead: start,
        });
    });
  }

  private add(stretch: Stretch): void {
    const { speech, start, hop } = stretch;
    this.collector.add(stretch);
    this.open.top += this.arena.scope((scratch) => topEvidence(scratch, this.collector.extractor.filterbank, stretch));
    if (this.open.frames === 0) this.open.from = start + speech[0] * hop;
    this.open.to = start + (speech[speech.length - 1] + 1) * hop;
    this.open.frames += speech.length;
    this.session.heartbeat();
  }

  private endClip(): void {
    const { frames, from, to, top } = this.open;
    const { index, clip: whole } = this.row(OK);
    const part =
      this.session.segment === undefined
        ? {}
        : { start: seconds(from), end: seconds(to), duration: seconds(to - from) };
    const clip: ScannedClip = {
      ...whole,
      ...part,
      speech: seconds(frames * this.session.filterbank.hop),
      bandwidth: top > 0 ? 'wide' : 'narrow',
    };
    const scanned = { index, clip };
    this.results.push(scanned);
    this.collector.end(scanned);
    this.open = { frames: 0, from: 0, to: 0, top: 0 };
  }
}
