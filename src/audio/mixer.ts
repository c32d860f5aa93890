import { scatterInto } from '../numeric/signal.js';
import { addScaled } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';

/** A channel whose correlation with the others is below this is turned over before it is added. */
const OUT_OF_PHASE = -0.3;

/** Mixes blocks down to mono without letting opposed channels cancel. */
export class Mixer {
  /** For each channel, the sums of x², y² and xy so far, with x the mix of the channels before it. */
  private readonly totals: number[][] = [];
  private readonly scatter: Float32Array;

  constructor(private readonly arena: Arena) {
    this.scatter = arena.f32(3);
  }

  /** The mix replaces the first channel. */
  mix(channels: Float32Array[]): Float32Array {
    const [mix] = channels;
    for (let i = 1; i < channels.length; i++) {
      this.totals[i] ??= [0, 0, 0];
      const totals = this.totals[i];
      scatterInto(this.arena, this.scatter, mix, channels[i]);
      if (this.scatter.every(Number.isFinite)) for (let j = 0; j < 3; j++) totals[j] += this.scatter[j];
      const sign = totals[2] < OUT_OF_PHASE * Math.sqrt(totals[0] * totals[1]) ? -1 : 1;
      addScaled(this.arena, mix, channels[i], sign / (i + 1), i / (i + 1));
    }
    return mix;
  }
}
