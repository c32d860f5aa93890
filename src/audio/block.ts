import { VoicesortError } from '../errors.js';
import type { Arena } from '../runtime/arena.js';
import type { AudioFile } from './file.js';

/** The next stretch of a recording. The arrays are in an arena and last until the next block is asked for. */
export interface AudioBlock {
  sampleRate: number;
  channels: Float32Array[];
}

export type Blocks = Iterable<AudioBlock> | AsyncIterable<AudioBlock>;

/** What the caller will keep. A decoder may save work by giving less than the whole sound, but never less than this. */
export interface Needs {
  /** Only what this rate can hold is wanted. */
  sampleRate?: number;
  /** Only the mix of all channels is wanted. */
  mono?: boolean;
}

/** Reads a file from `start`, where its signature is. */
export type Decoder = (arena: Arena, file: AudioFile, start: number, needs: Needs) => Blocks;

/** A file cannot be used. The message becomes the status of its row. */
export class AudioError extends VoicesortError {
  override name = 'AudioError';
}

/** The file may be sound, but its coding needs ffmpeg. Thrown before any block. */
export class Unsupported extends AudioError {
  override name = 'Unsupported';

  /** `options` tell ffmpeg how to read it. */
  constructor(
    format: string,
    readonly options: string[] = [],
  ) {
    super(format);
  }
}

export const LIMITS = { lowestRate: 1000, highestRate: 768_000, channels: 64, hours: 100 };

/** Samples per block over all channels, where the format leaves the choice. It fits the second-level cache. */
export const BLOCK_SAMPLES = 65536;

export function checkLayout(sampleRate: number, channels: number): void {
  if (!(sampleRate >= LIMITS.lowestRate && sampleRate <= LIMITS.highestRate)) {
    throw new AudioError(`sample rate of ${sampleRate} Hz is outside ${LIMITS.lowestRate} to ${LIMITS.highestRate}`);
  }
  if (!(Number.isInteger(channels) && channels >= 1 && channels <= LIMITS.channels)) {
    throw new AudioError(`channel count of ${channels} is outside 1 to ${LIMITS.channels}`);
  }
}

export function checkDuration(seconds: number): void {
  if (seconds > 3600 * LIMITS.hours) throw new AudioError(`longer than ${LIMITS.hours} hours`);
}

/** One array per channel, from which a decoder's blocks are cut. */
export function createPlanes(arena: Arena, channels: number, frames: number): Float32Array[] {
  return Array.from({ length: channels }, () => arena.f32(frames));
}

export function blockOf(sampleRate: number, planes: Float32Array[], frames: number): AudioBlock {
  return { sampleRate, channels: planes.map((plane) => plane.subarray(0, frames)) };
}

/** Silence in place of sound that is missing, so that later times hold. */
export function* silentBlocks(
  arena: Arena,
  sampleRate: number,
  channels: number,
  frames: number,
): Generator<AudioBlock> {
  if (frames <= 0) return;
  const most = Math.min(frames, Math.ceil(BLOCK_SAMPLES / channels));
  const scratch = arena.child();
  try {
    const planes = createPlanes(scratch, channels, most);
    for (let left = frames; left > 0; left -= most) yield blockOf(sampleRate, planes, Math.min(most, left));
  } finally {
    scratch.release();
  }
}

/** Whether a jump in a file's timestamps is a gap. A smaller one is rounding, and a larger one cannot be right. */
export function isGap(seconds: number): boolean {
  return seconds > 0.005 && seconds < 3600 * LIMITS.hours;
}

/** The samples that are missing before a packet with this timestamp. Those of some containers waver by up to 50 ms. */
export function gapBefore(seconds: number, position: number, sampleRate: number): number {
  const lag = seconds - position / sampleRate;
  return lag > 0.05 && isGap(lag) ? Math.round(lag * sampleRate) : 0;
}

/** Brings plain arrays into the arena, block by block. */
export function* copiedBlocks(arena: Arena, sampleRate: number, channels: Float32Array[]): Generator<AudioBlock> {
  const length = channels[0]?.length ?? 0;
  if (length === 0) return;
  checkLayout(sampleRate, channels.length);
  const most = Math.min(length, Math.ceil(BLOCK_SAMPLES / channels.length));
  const scratch = arena.child();
  try {
    const planes = createPlanes(scratch, channels.length, most);
    for (let from = 0; from < length; from += most) {
      for (const [i, plane] of planes.entries()) plane.set(channels[i].subarray(from, from + most));
      yield blockOf(sampleRate, planes, Math.min(most, length - from));
    }
  } finally {
    scratch.release();
  }
}
