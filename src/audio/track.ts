import type { Arena } from '../runtime/arena.js';
import type { AudioBlock } from './block.js';
import { Mixer } from './mixer.js';
import { Resampler } from './resampler.js';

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
