// Other ways that a clip might have been recorded. They work on filterbank energies, so no audio is decoded twice.

import { type Matrix, multiply, rowRange } from '../../../numeric/matrix.js';
import { takeLog } from '../../../numeric/spectrum.js';
import type { Random } from '../../../random.js';
import type { Arena } from '../../../runtime/arena.js';
import { filtersWithin } from '../../../speech/bandwidth.js';
import type { Frames } from '../../../speech/frames.js';
import type { FilterbankSettings } from '../../../speech/settings.js';

/** The chance of each change, and for `colour` its strength. */
export interface Augmentation {
  crop?: number;
  pitch?: number;
  reverberation?: number;
  noise?: number;
  colour?: number;
  bandLimit?: number;
}

const CROP_SECONDS = [0.4, 5];
/** The log of the ratio. It reaches up an octave, as singing does. */
const PITCH_SHIFT = [-0.25, 0.7];
/** The spectral envelope is what remains after smoothing over about this many hertz. */
const ENVELOPE_HZ = 170;
const DECAY_SECONDS = [0.15, 0.7];
const TAIL_DB = [-12, 0];
const SIGNAL_TO_NOISE_DB = [8, 40];

const fromDb = (db: number): number => 10 ** (db / 10);

/** The filter at or below a frequency, and the share of the way on to the next. It stays within the `centres`. */
export function placeAmong(centres: number[], hz: number): { below: number; share: number } {
  const source = Math.min(Math.max(hz, centres[0]), centres[centres.length - 1] - 1);
  const below = centres.findLastIndex((centre) => centre <= source);
  return { below, share: (source - centres[below]) / (centres[below + 1] - centres[below]) };
}

export class Augmenter {
  private readonly centres: number[];
  private readonly widths: number[];
  /** What pre-emphasis did to each filter's energy. */
  private readonly emphasis: number[];
  private readonly fluctuations: Float32Array[];

  constructor(
    private readonly settings: FilterbankSettings,
    private readonly random: Random,
  ) {
    const { edges, preEmphasis: a } = settings;
    this.centres = edges.slice(1, -1);
    this.widths = this.centres.map((_, i) => (edges[i + 2] - edges[i]) / 2);
    this.emphasis = this.centres.map((hz) => 1 + a * a - 2 * a * Math.cos((Math.PI * hz) / 8000));
    // The energy of noise in a filter varies from frame to frame, and less so in a wide one.
    const spreads = this.widths.map((hz) => Math.sqrt(1 / (0.5 + hz / 50)));
    this.fluctuations = Array.from({ length: 256 }, () =>
      Float32Array.from(spreads, (spread) => Math.exp(spread * random.normal() - spread ** 2 / 2)),
    );
  }

  apply(arena: Arena, clip: Frames, chances: Augmentation): Frames {
    const happens = (chance = 0): boolean => this.random.next() < chance;
    const { energies, speech } = happens(chances.crop) ? this.crop(arena, clip) : clip;
    const logs = happens(chances.pitch) ? multiply(arena, energies, this.pitchShift(arena)) : energies;
    const floor = fromDb(this.settings.floorDb ?? 0);
    const power = arena.matrix(logs.rows, logs.cols);
    for (let i = 0; i < power.data.length; i++) power.data[i] = Math.max(0, Math.exp(logs.data[i]) - floor);
    const level = this.level(power, speech);
    if (happens(chances.reverberation)) this.reverberate(power);
    if (happens(chances.noise)) this.addNoise(power, level);
    const passed = happens(chances.bandLimit) ? this.bandPass() : undefined;
    const gains = this.curve(chances.colour ?? 0).map((gain, j) => gain * (passed?.[j] ?? 1));
    for (let i = 0; i < power.data.length; i++) power.data[i] *= gains[i % power.cols];
    takeLog(arena, power.data, level / this.level(power, speech), floor);
    return { energies: power, speech };
  }

  private draw([low, high]: number[]): number {
    return this.random.between(low, high);
  }

  private fluctuation(): Float32Array {
    return this.fluctuations[this.random.below(this.fluctuations.length)];
  }

  private crop(arena: Arena, { energies, speech }: Frames): Frames {
    const count = Math.min(speech.length, Math.round((1000 * this.draw(CROP_SECONDS)) / this.settings.hopMs));
    const from = this.random.below(speech.length - count + 1);
    const kept = arena.i32(count);
    for (let i = 0; i < count; i++) kept[i] = speech[from + i] - speech[from];
    return { energies: rowRange(energies, speech[from], speech[from + count - 1] + 1), speech: kept };
  }

  /** A linear map of log energies that stretches the harmonics and leaves the envelope, and so the formants. */
  private pitchShift(arena: Arena): Matrix {
    const { centres, widths } = this;
    const ratio = Math.exp(this.draw(PITCH_SHIFT));
    const envelope = centres.map((hz) => {
      const weights = centres.map((other, i) => widths[i] * Math.exp(-(((other - hz) / ENVELOPE_HZ) ** 2) / 2));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    });
    const map = arena.matrix(centres.length, centres.length);
    for (const [j, hz] of centres.entries()) {
      const { below, share } = placeAmong(centres, hz / ratio);
      const ripple = (k: number, i: number): number => Number(k === i) - envelope[k][i];
      for (let i = 0; i < centres.length; i++) {
        map.data[i * map.cols + j] = envelope[j][i] + (1 - share) * ripple(below, i) + share * ripple(below + 1, i);
      }
    }
    return map;
  }

  private reverberate({ rows, cols, data }: Matrix): void {
    const keep = fromDb((-0.06 * this.settings.hopMs) / this.draw(DECAY_SECONDS));
    const gain = fromDb(this.draw(TAIL_DB));
    const tail = new Float32Array(cols);
    for (let t = 0, at = 0; t < rows; t++) {
      const fluctuation = this.fluctuation();
      for (let j = 0; j < cols; j++, at++) {
        const direct = data[at];
        data[at] += gain * tail[j] * fluctuation[j];
        tail[j] = keep * tail[j] + (1 - keep) * direct;
      }
    }
  }

  /** Steady noise, from white to brown. */
  private addNoise(power: Matrix, speechLevel: number): void {
    // A third of it is pure white, as from too few bits.
    const whiteness = Math.min(1, 1.5 * this.random.next());
    const spectrum = this.curve(whiteness < 1 ? 1.5 : 0).map(
      (gain, j) => gain * this.widths[j] * this.emphasis[j] ** whiteness,
    );
    const level = this.level({ rows: 1, cols: power.cols, data: Float32Array.from(spectrum) }, [0]);
    const gain = speechLevel / level / fromDb(this.draw(SIGNAL_TO_NOISE_DB));
    for (let t = 0, at = 0; t < power.rows; t++) {
      const fluctuation = this.fluctuation();
      for (let j = 0; j < power.cols; j++) power.data[at++] += gain * spectrum[j] * fluctuation[j];
    }
  }

  /** The smooth gains of some microphone and room. */
  private curve(strength: number): number[] {
    const terms = Array.from({ length: 12 }, (_, k) => (0.6 * strength * this.random.normal()) / (k + 1) ** 0.8);
    const angle = (j: number): number => (Math.PI * (j + 0.5)) / this.centres.length;
    return this.centres.map((_, j) =>
      Math.exp(terms.reduce((sum, term, k) => sum + term * Math.cos((k + 1) * angle(j)), 0)),
    );
  }

  /** The gentle slopes of a telephone line, or the steep top of a codec. */
  private bandPass(): number[] {
    const [low, high, order] =
      this.random.next() < 0.5
        ? [300, 3400, 2 + this.random.below(3)]
        : [this.draw([20, 200]), this.draw([5200, 7600]), 24];
    const tangent = (hz: number): number => Math.tan((Math.PI * hz) / 16000);
    return this.centres.map(
      (hz) => 1 / (1 + (low / hz) ** (2 * Math.min(order, 4))) / (1 + (tangent(hz) / tangent(high)) ** (2 * order)),
    );
  }

  /** The mean energy of the speech in the telephone band, by which frames are scaled. */
  private level({ cols, data }: Matrix, speech: ArrayLike<number>): number {
    const [from, to] = filtersWithin(this.settings, 300, 3400);
    let sum = Number.MIN_VALUE;
    for (let i = 0; i < speech.length; i++) {
      for (let j = from; j < to; j++) sum += data[speech[i] * cols + j] / this.emphasis[j];
    }
    return sum / speech.length;
  }
}
