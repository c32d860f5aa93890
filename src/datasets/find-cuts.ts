// One pass over a recording, to learn its length and where its pauses are.
import { type AudioBlock, AudioError } from '../audio/block.js';
import { decode } from '../audio/decode.js';
import { OK } from '../clip.js';
import { defineTask } from '../runtime/task.js';
import { cutInPauses, FRAME_RATE, type Lengths } from './pauses.js';
import type { Span, Times } from './turns.js';

export interface CutRequest {
  path: string;
  spans: (Omit<Span, 'row'> & { channel?: number })[];
  lengths: Lengths;
}

export interface Cuts {
  /** `ok`, or why the recording cannot be read. */
  status: string;
  seconds: number;
  /** For each span. */
  pieces: Times[][];
}

/** The variance of each frame, of one channel or summed over all. */
class Envelope {
  readonly power: number[] = [];

  constructor(private readonly channel?: number) {}

  /** Takes a block that begins `seconds` into the recording. */
  push({ sampleRate, channels }: AudioBlock, seconds: number): void {
    const { channel, power } = this;
    const { length } = channels[0];
    for (let frame = Math.floor(seconds * FRAME_RATE), from = 0; from < length; frame++) {
      const to = Math.min(length, Math.max(from, Math.round(((frame + 1) / FRAME_RATE - seconds) * sampleRate)));
      let scatter = power[frame] ?? 0;
      for (const samples of channel ? channels.slice(channel - 1, channel) : channels)
        scatter += (scatterOf(samples, from, to) * FRAME_RATE) / sampleRate;
      power[frame] = scatter;
      from = to;
    }
  }
}

function scatterOf(samples: Float32Array, from: number, to: number): number {
  let [sum, squares] = [0, 0];
  for (let i = from; i < to; i++) {
    sum += samples[i];
    squares += samples[i] * samples[i];
  }
  return Math.max(0, squares - (sum * sum) / (to - from)) || 0;
}

export const findCuts = defineTask<CutRequest, Cuts>(
  'findCuts',
  async ({ scratch, heartbeat }, { path, spans, lengths }) => {
    const envelopes = new Map(spans.map(({ channel }) => [channel, new Envelope(channel)]));
    const last = spans.reduce((most, { end }) => Math.max(most, end), 0);
    let seconds = 0;
    try {
      for await (const block of decode(scratch, { path }, heartbeat)) {
        for (const envelope of envelopes.values()) envelope.push(block, seconds);
        seconds += block.channels[0].length / block.sampleRate;
        if (seconds > last + 1) break;
      }
    } catch (error) {
      if (!(error instanceof AudioError)) throw error;
      return { status: error.message, seconds, pieces: [] };
    }
    const powers = new Map([...envelopes].map(([channel, { power }]) => [channel, Float32Array.from(power)]));
    const pieces = spans.map((span) =>
      cutInPauses({ ...span, end: Math.min(span.end, seconds) }, powers.get(span.channel) as Float32Array, lengths),
    );
    return { status: OK, seconds, pieces };
  },
);
