import type { ScannedClip } from '../../clip.js';
import { type Extractor, MOST_UNFLUSHED, Refusal } from './extractor.js';
import type { Stretch } from './stretch.js';

/** A scanned clip, the index of the input clip that it came from, and its output if its status is `ok`. */
export interface Scanned<Output> {
  index: number;
  clip: ScannedClip;
  output?: Output;
}

/** The work that a batch's extractors have taken on and not finished. */
export class Backlog {
  private readonly pending: Promise<unknown>[] = [];

  constructor(private readonly heartbeat: () => void) {}

  add(work: unknown): void {
    if (!(work instanceof Promise)) return;
    this.pending.push(work);
    // A failure is thrown by `clear`.
    work.then(this.heartbeat, () => {});
  }

  async clear(): Promise<void> {
    await Promise.all(this.pending.splice(0));
  }
}

/** Hands an extractor's outputs to the clips that they belong to. */
export class Collector<Output> {
  private readonly waiting: Scanned<Output>[] = [];

  constructor(
    readonly extractor: Extractor<Output>,
    private readonly backlog: Backlog,
  ) {}

  add(stretch: Stretch): void {
    this.backlog.add(this.extractor.add(stretch));
  }

  /** Ends the extractor's current clip. `scanned` has its output after the next flush, once the backlog is clear. */
  end(scanned: Scanned<Output>): void {
    this.extractor.end();
    this.waiting.push(scanned);
    if (this.waiting.length === MOST_UNFLUSHED) this.flush();
  }

  flush(): void {
    if (this.waiting.length === 0) return;
    const waiting = this.waiting.splice(0);
    const assign = (outputs: Output[]): void => {
      for (const [i, scanned] of waiting.entries()) {
        const output = outputs[i];
        if (output instanceof Refusal) Object.assign(scanned.clip, { status: output.status, bandwidth: undefined });
        else scanned.output = output;
      }
    };
    this.backlog.add(Promise.resolve(this.extractor.flush()).then(assign));
  }
}
