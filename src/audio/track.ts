import { scatterInto } from '../numeric/signal.js';
import { addScaled } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { AudioBlock } from './block.js';
import { Resampler } from './resampler.js';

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

/** One channel of a recording, or the mix of all, at a fixed rate. */
export class Track {
  private readonly mixer: Mixer;
  private readonly resampling: Arena;
  private resampler?: Resampler;
  private inputRate: number;

  /** `channel` counts from 1. `emit` gets arrays that last only for the call. */
  constructor(
    arena: Arena,
    private readonly rate: number,
    private readonly channel: number | undefined,
    private readonly emit: (samples: Float32Array) => void,
  ) {
    this.mixer = new Mixer(arena);
    this.resampling = arena.child();
    this.inputRate = rate;
  }

  /** Mixing overwrites the block, so the mix must be the last track to get it. */
  push({ sampleRate, channels }: AudioBlock): void {
    // Joined files can change their rate and channel count midway.
    if (sampleRate !== this.inputRate) {
      this.finish();
      this.inputRate = sampleRate;
      if (sampleRate !== this.rate) this.resampler = new Resampler(this.resampling, sampleRate, this.rate, this.emit);
    }
    const samples = this.channel ? channels[Math.min(this.channel, channels.length) - 1] : this.mixer.mix(channels);
    if (this.resampler) this.resampler.push(samples);
    else this.emit(samples);
  }

  /** Emits what the resampler still holds. */
  finish(): void {
    this.resampler?.finish();
    this.release();
  }

  release(): void {
    this.resampler = undefined;
    this.resampling.release();
  }
}
