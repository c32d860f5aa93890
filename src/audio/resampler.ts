import { copy, type Polyphase, resampleInto } from '../numeric/signal.js';
import type { Arena } from '../runtime/arena.js';

/** Puts the stop band about 60 dB down. */
const WINDOW_SHAPE = 5.8;
/** About this many samples are converted at a time. */
const RUN = 16384;
const MOST_DESIGNS = 8;
const designs = new Map<string, Polyphase>();

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** A windowed sinc. Its window, the exponential of a semicircle, is close to Kaiser's and needs no Bessel function. */
function design(from: number, to: number): Polyphase {
  const up = to / gcd(from, to);
  const down = from / gcd(from, to);
  const taps = from > to ? 16 * Math.ceil((1.8 * from) / to) : 64;
  // Going up, the cut-off is a little early, so that no mirror image passes for bandwidth.
  const band = from > to ? to / from : 0.96;
  // Keeps each weight within 16 bits and each sum within 32.
  const gain = from > to ? 24576 : 16384;
  const filters = new Int16Array(up * taps);
  for (let phase = 0; phase < up; phase++) {
    const centre = taps / 2 - 1 + ((phase * down) % up) / up;
    const row = Array.from({ length: taps }, (_, i) => {
      const angle = Math.PI * band * (i - centre);
      const window = Math.exp(WINDOW_SHAPE * (Math.sqrt(1 - ((2 * (i - centre)) / taps) ** 2) - 1));
      return angle === 0 ? 1 : (window * Math.sin(angle)) / angle;
    });
    const scale = gain / row.reduce((sum, weight) => sum + weight);
    // Each rounding error is carried to the next tap, so that all phases pass a DC offset alike.
    for (let i = 0, owed = 0; i < taps; i++) {
      owed += scale * row[i];
      filters[phase * taps + i] = Math.round(owed);
      owed -= Math.round(owed);
    }
  }
  const starts = new Int32Array(up).map((_, phase) => (phase * down) / up);
  return { up, down, taps, gain, starts, filters };
}

/** An odd rate needs a filter for each of 16,000 phases. Above 64 kHz they grow too long, so it is rounded a little. */
function workableRate(rate: number): number {
  return rate > 64000 ? 25 * Math.round(rate / 25) : Math.round(rate);
}

function cachedDesign(from: number, to: number): Polyphase {
  const key = `${from} ${to}`;
  const known = designs.get(key) ?? design(from, to);
  if (designs.size > MOST_DESIGNS) designs.clear();
  designs.set(key, known);
  return known;
}

/** Changes the rate of a stream without delaying it. The output does not depend on how the input is cut. */
export class Resampler {
  private readonly polyphase: Polyphase;
  private readonly input: Float32Array;
  private readonly work: Int16Array;
  private readonly output: Float32Array;
  private filled = 0;

  /** `emit` gets arrays that last only for the call. */
  constructor(
    private readonly arena: Arena,
    from: number,
    to: number,
    private readonly emit: (samples: Float32Array) => void,
  ) {
    const { up, down, taps, gain, starts, filters } = cachedDesign(workableRate(from), to);
    this.polyphase = { up, down, taps, gain, starts: arena.i32(up), filters: arena.i16(filters.length) };
    this.polyphase.starts.set(starts);
    this.polyphase.filters.set(filters);
    const periods = 4 * Math.ceil(RUN / 4 / Math.max(up, down));
    this.input = arena.f32(periods * down + taps);
    this.work = arena.i16(this.input.length);
    this.output = arena.f32(periods * up);
  }

  push(samples: Float32Array): void {
    if (this.filled === 0 && samples.length > 0) {
      // The signal is extended with its end values, since zeros would turn a DC offset into a click.
      this.filled = this.polyphase.taps / 2 - 1;
      this.input.fill(samples[0], 0, this.filled);
    }
    for (let at = 0; at < samples.length; ) {
      const piece = samples.subarray(at, at + this.input.length - this.filled);
      copy(this.arena, piece, this.input.subarray(this.filled));
      at += piece.length;
      this.filled += piece.length;
      if (this.filled === this.input.length) this.convert(this.output.length);
    }
  }

  finish(): void {
    const { up, down, taps } = this.polyphase;
    let owed = Math.ceil(((this.filled - (taps / 2 - 1)) * up) / down);
    for (; owed > 0; owed -= this.output.length) {
      this.input.fill(this.input[this.filled - 1], this.filled);
      this.filled = this.input.length;
      this.convert(Math.min(owed, this.output.length));
    }
  }

  private convert(count: number): void {
    const { arena, input, polyphase } = this;
    resampleInto(arena, this.output, input, polyphase, this.work);
    copy(arena, input.subarray(-polyphase.taps), input);
    this.filled = polyphase.taps;
    this.emit(this.output.subarray(0, count));
  }
}
