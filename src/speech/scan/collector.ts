import type { ScannedClip } from '../../clip.js';
import { type Extractor, MOST_UNFLUSHED } from './extractor.js';

/** A scanned clip, the index of the input clip that it came from, and its output if its status is `ok`. */
export interface Scanned<Output> {
  index: number;
  clip: ScannedClip;
  output?: Output;
}

/** Hands an extractor's outputs to the clips that they belong to. */
export class Collector<Output> {
  private waiting: Scanned<Output>[] = [];

  constructor(readonly extractor: Extractor<Output>) {}

  /** Ends the extractor's current clip. `scanned` has its output after the next flush. */
  end(scanned: Scanned<Output>): void {
    this.extractor.end();
    this.waiting.push(scanned);
    if (this.waiting.length === MOST_UNFLUSHED) this.flush();
  }

  flush(): void {
    if (this.waiting.length === 0) return;
    const outputs = this.extractor.flush();
    for (const [i, scanned] of this.waiting.entries()) scanned.output = outputs[i];
    this.waiting = [];
  }
}
