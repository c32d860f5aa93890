import type { Arena } from '../../runtime/arena.js';
import { excerpt, lastingExcerpt, type Stretch } from './stretch.js';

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
          this.held.push(lastingExcerpt(this.copies, stretch, { from, to: length }));
          return;
        }
        this.sink.end();
        this.filled = 0;
        this.addHeld();
      }
      to = Math.min(length, from + this.size - this.filled);
      this.add(this.size === Infinity ? stretch : excerpt(scratch, stretch, { from, to }));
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
}
