import type { Arena } from '../../runtime/arena.js';
import { excerpt, lastingExcerpt, type Stretch } from './stretch.js';

export interface SegmentSink {
  add(stretch: Stretch): void;
  end(): void;
}

/** A cut may move this share of a segment to reach a pause. */
const LEEWAY = 0.25;

/** The place among the speech frames, from `least` on and within `reach` of `due`, that follows the longest pause. */
function pauseNear(speech: Int32Array, due: number, reach: number, least: number): number {
  const pauseBefore = (at: number): number => (at < speech.length ? speech[at] - speech[at - 1] : 0);
  let best = due;
  for (let distance = 1; distance <= reach && due < speech.length; distance++) {
    for (const at of [due - distance, due + distance])
      if (at >= least && pauseBefore(at) > pauseBefore(best)) best = at;
  }
  return best;
}

/**
 * Cuts a run of stretches in the pause near every `size` speech frames. A remainder of under half that joins the last
 * segment.
 */
export class Segmenter {
  /** Speech frames since the last cut was due. */
  private filled = 0;
  private state: 'empty' | 'open' | 'full' = 'empty';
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
      if (this.state === 'full') {
        const remainder = this.held.reduce((sum, { speech }) => sum + speech.length, this.filled + length - from);
        if (remainder < this.size / 2) {
          this.held.push(lastingExcerpt(this.copies, stretch, { from, to: length }));
          return;
        }
        this.sink.end();
        this.addHeld();
      }
      const due = from + this.size - this.filled;
      to = due > length ? length : pauseNear(stretch.speech, due, LEEWAY * this.size, from + 1);
      this.add(this.size === Infinity ? stretch : excerpt(scratch, stretch, { from, to }));
      this.state = due > length ? 'open' : 'full';
      if (this.state === 'full') this.filled -= this.size;
    }
  }

  finish(): void {
    this.addHeld();
    if (this.state !== 'empty') this.sink.end();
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
