// Finds where one channel only echoes another, from their loudness over time. Levels are in dB.
import type { AudioBlock } from '../audio/block.js';
import { addFrameSums, type Range } from '../numeric/steadiness.js';
import { dot } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import { SAMPLE_RATE } from './settings.js';

/** Frames per second. The lengths below are in frames. */
const RATE = 100;
const HOP = SAMPLE_RATE / RATE;
/** A short clip is judged with what came before it. More than the longest window and a block is kept. */
const CONTEXT = 30 * RATE;
const KEPT = 200 * RATE;
const DELAYS = { least: -5, most: 80 };
/** Rises and falls are taken over this many frames, and count up to this many dB. */
const SLOPE = { frames: 3, largest: 10 };
/** An echo rises and falls with its source: by this correlation, and by this many standard errors. */
const LEAST_CORRELATION = 0.25;
const LEAST_ERRORS = 4.5;
const SILENCE = -200;
/** Frames this close to a channel's loud ones are active. */
const ACTIVE_RANGE = 20;
const PEAK_RANGE = 6;
/** An echo this much fainter still than a channel's active speech is left alone. */
const AUDIBLE_RANGE = 25;
/** An echo may ring on, falling by this much a frame. */
const DECAY = 1;
/** A channel's own speech stands this far above any echo within reach, for this many frames. A hiss between vowels does not. */
const OWN = { above: 14, reach: 25, frames: 30 };
/** In a channel with no speech of its own, anything stronger than this is the same voice recorded twice. */
const STRONGEST_LONE_ECHO = -15;
const STRONGEST_ECHO = -3;
/** A filter lets some sounds through this much more than most, though never louder than their source. */
const MARGIN = 18;
/** Less than this between two echoes is part of them. */
const SHORTEST_TURN = 12;

function quantile(values: Float32Array, share: number): number {
  return values.toSorted()[Math.floor(share * (values.length - 1))];
}

function slopesOf(arena: Arena, levels: Float32Array, keep: (frame: number) => boolean): Float32Array {
  const slopes = arena.f32(levels.length + DELAYS.most - DELAYS.least);
  for (let i = SLOPE.frames; i < levels.length; i++) {
    const slope = keep(i) ? levels[i] - levels[i - SLOPE.frames] : 0;
    slopes[i - DELAYS.least] = Math.max(-SLOPE.largest, Math.min(SLOPE.largest, slope));
  }
  return slopes;
}

/** By how many frames `own` follows the `active` frames of `source`, if it does. */
function findDelay(arena: Arena, own: Float32Array, source: Float32Array, active: number): number | undefined {
  const isActive = (i: number): boolean => Math.min(source[i], source[i - SLOPE.frames]) > active && source[i] > own[i];
  const leading = slopesOf(arena, source, isActive).subarray(-DELAYS.least, source.length - DELAYS.least);
  const following = slopesOf(arena, own, () => true);
  const shifted = (shift: number): Float32Array => following.subarray(shift, shift + source.length);
  const products = Array.from({ length: DELAYS.most - DELAYS.least + 1 }, (_, i) => dot(arena, leading, shifted(i)));
  const best = products.indexOf(Math.max(...products));
  let [count, squares] = [0, 0];
  for (let i = 0; i < leading.length; i++) {
    if (leading[i] === 0) continue;
    count++;
    squares += following[best + i] ** 2;
  }
  const correlation = products[best] / Math.sqrt(squares * dot(arena, leading, leading));
  // Slopes overlap, so there are fewer independent ones than frames.
  const errors = correlation * Math.sqrt(count / SLOPE.frames);
  return correlation > LEAST_CORRELATION && errors > LEAST_ERRORS ? best + DELAYS.least : undefined;
}

/**
 * For each frame of `own`, the level up to which it is an echo of `source`, or undefined if nothing leaks. `heard` is
 * the part of the source that counts.
 */
function echoCeiling(arena: Arena, own: Float32Array, source: Float32Array, heard = source): Float32Array | undefined {
  const active = quantile(source, 0.98) - ACTIVE_RANGE;
  const delay = findDelay(arena, own, source, active - ACTIVE_RANGE / 2);
  if (delay === undefined) return undefined;
  const before = (levels: Float32Array, i: number): number => levels[Math.max(0, Math.min(own.length - 1, i - delay))];
  const delayed = own.map((_, i) => before(source, i));
  // A copy of this channel in a ringing room is louder than it between words, but not at its peaks.
  const atPeaks = own
    .map((level, i) => level - delayed[i])
    .filter((_, i) => delayed[i] > active + ACTIVE_RANGE - PEAK_RANGE);
  if (!(quantile(atPeaks, 0.15) < STRONGEST_ECHO)) return undefined;
  // The channel's own speech only adds to the echo, so the gain is in the lower ratios.
  const ratios = own.map((level, i) => level - delayed[i]).filter((ratio, i) => ratio < 0 && delayed[i] > active);
  if (ratios.length < OWN.frames) return undefined;
  const gain = quantile(ratios, 0.35);
  let ringing = SILENCE;
  const held = own.map((_, i) => {
    ringing = Math.max(ringing - DECAY, before(heard, i), before(heard, i + 1), before(heard, i + 2));
    return ringing;
  });
  const loud = quantile(own, 0.98) - ACTIVE_RANGE;
  const standsOut = (level: number, i: number): boolean =>
    level > loud && held.subarray(Math.max(0, i - OWN.reach), i + OWN.reach).every((x) => level > x + gain + OWN.above);
  const hasOwn = own.filter(standsOut).length >= OWN.frames;
  if (!(hasOwn ? gain < STRONGEST_ECHO : Math.max(gain, loud - active) < STRONGEST_LONE_ECHO)) return undefined;
  const faintest = hasOwn ? loud - AUDIBLE_RANGE - gain : -Infinity;
  return held.map((level) => (level < faintest ? -Infinity : level + Math.min(gain + MARGIN, 0)));
}

/** The same, where the source's echo of this very channel does not count. */
function ceilingBothWays(arena: Arena, own: Float32Array, source: Float32Array): Float32Array | undefined {
  const back = echoCeiling(arena, source, own);
  return echoCeiling(arena, own, source, back && source.map((level, i) => (level > back[i] ? level : SILENCE)));
}

/** Follows the loudness of all channels of a recording as it is decoded. */
export class Crosstalk {
  private readonly levels: number[][];
  /** The frame at which `levels` start. */
  private first = 0;
  /** The share of the next frame that has been seen, and each channel's two sums for it. */
  private seen = 0;
  private readonly sums: Float32Array[];

  constructor(
    private readonly arena: Arena,
    channels: number,
  ) {
    this.levels = Array.from({ length: channels }, () => []);
    this.sums = this.levels.map(() => new Float32Array(2));
  }

  push({ sampleRate, channels }: AudioBlock): void {
    const step = sampleRate / RATE;
    const { length } = channels[0];
    const ended = this.arena.scope((scratch) =>
      this.levels.map((levels, channel) => {
        const sums = scratch.f32(2 * Math.ceil(length / step) + 4);
        sums.set(this.sums[channel]);
        const samples = channels[Math.min(channel, channels.length - 1)];
        const count = addFrameSums(scratch, sums, samples, (1 - this.seen) * step, step);
        for (let i = 0; i < count; i++) {
          const power = sums[2 * i + 1] / step - (sums[2 * i] / step) ** 2;
          levels.push(power > 0 && power < Infinity ? Math.max(SILENCE, 10 * Math.log10(power)) : SILENCE);
        }
        this.sums[channel].set(sums.subarray(2 * count, 2 * count + 2));
        return count;
      }),
    );
    this.seen += length / step - ended[0];
    if (this.levels[0].length < 2 * KEPT) return;
    for (const levels of this.levels) levels.splice(0, KEPT);
    this.first += KEPT;
  }

  /** The ranges in which `channel`, counting from 1, only echoes others. All are 16 kHz samples, and count from `from`. */
  echoes(channel: number, [from, to]: Range): Range[] {
    const end = Math.min(Math.floor(to / HOP), this.first + this.levels[0].length);
    const start = Math.max(this.first, Math.min(Math.floor(from / HOP), end - CONTEXT));
    if (end <= start) return [];
    const all = this.levels.map((levels) => new Float32Array(levels.slice(start - this.first, end - this.first)));
    const [own] = all.splice(channel - 1, 1);
    const ceilings = all.flatMap(
      (source) => this.arena.scope((scratch) => ceilingBothWays(scratch, own, source)) ?? [],
    );
    const runs: Range[] = [];
    for (let i = 0; ceilings.length > 0 && i < own.length; i++) {
      if (ceilings.every((ceiling) => own[i] > ceiling[i])) continue;
      const last = runs.at(-1);
      if (last && i - last[1] < SHORTEST_TURN) last[1] = i + 1;
      else runs.push([i < SHORTEST_TURN ? 0 : i, i + 1]);
    }
    const sample = (frame: number): number => Math.max(0, (start + frame) * HOP - from);
    return runs
      .map(([a, b]): Range => [sample(a), own.length - b < SHORTEST_TURN ? to - from : sample(b)])
      .filter(([a, b]) => b > a);
  }
}
