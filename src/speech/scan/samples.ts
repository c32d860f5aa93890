import type { Clip } from '../../clip.js';
import { SAMPLE_RATE } from '../settings.js';

/** A clip's first sample at 16 kHz, and the one after its last, which is infinite for an open end. */
export function sampleRange({ start = 0, end = Infinity }: Clip): [from: number, to: number] {
  const from = Math.max(0, Math.round(start * SAMPLE_RATE));
  return [from, Math.max(from, Math.round(end * SAMPLE_RATE))];
}

export function missingChannel(channel: number, count: number): string {
  return `has no channel ${channel}, only ${count}`;
}
