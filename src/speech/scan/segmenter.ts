import { rowRange } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Frames } from '../frames.js';

/** Frames on each side of a segment, for an extractor that looks at neighbours. */
const CONTEXT = 16;

/** Frames, and the sample in the file at which their first row starts. */
export interface Stretch extends Frames {
  start: number;
}

export interface SegmentSink {
  add(stretch: Stretch): void;
  end(): void;
}

/** Cuts a run of stretches into segments of `size` speech frames. A remainder of under half that joins the last. */
export class Segmenter {
  private filled = 0;
  /** Copies of what followed a full segment, until there is enough for one of its own or the run ends. */
  private held: Stretch[] = [];
  private readonly copies: Arena;

  constructor(
    arena: Arena,
    private readonly size: number,
    private readonly hop: number,
    private readonly sink: SegmentSink,
  ) {
    this.copies = arena.child();
  }

  push(scratch: Arena, stretch: Stretch): void {
    const { length } = stretch.speech;
    for (let from = 0, to = 0; from < length; from = to) {
      if (this.filled === this.size) {
        const remainder = this.held.reduce((sum, { speech }) => sum + speech.length, length - from);
        if (remainder < this.size / 2) {
          const { energies, ...rest } = this.excerpt(this.copies, stretch, from, length);
          this.held.push({ ...rest, energies: this.copies.matrix(energies.rows, energies.cols, energies.data) });
          return;
        }
        this.sink.end();
        this.filled = 0;
        this.addHeld();
      }
      to = Math.min(length, from + this.size - this.filled);
      this.add(this.size === Infinity ? stretch : this.excerpt(scratch, stretch, from, to));
    }
  }

  finish(): void {
    this.addHeld();
    if (this.filled > 0) this.sink.end();
  }

  release(): void {
    this.held = [];
    this.copies.release();
  }

  private add(stretch: Stretch): void {
    this.sink.add(stretch);
    this.filled += stretch.speech.length;
  }

  private addHeld(): void {
    for (const stretch of this.held) this.add(stretch);
    this.release();
  }

  /** Speech frames `from` up to `to`, with the rows around them. */
  private excerpt(arena: Arena, { energies, speech, start }: Stretch, from: number, to: number): Stretch {
    const first = Math.max(0, speech[from] - CONTEXT);
    const last = Math.min(energies.rows, speech[to - 1] + 1 + CONTEXT);
    const rows = arena.i32(to - from);
    for (let i = from; i < to; i++) rows[i - from] = speech[i] - first;
    return { energies: rowRange(energies, first, last), speech: rows, start: start + first * this.hop };
  }
}
