import { AudioError } from '../../audio/block.js';
import { decode } from '../../audio/decode.js';
import { Track } from '../../audio/track.js';
import type { Clip } from '../../clip.js';
import type { Arena } from '../../runtime/arena.js';
import { SAMPLE_RATE } from '../settings.js';

/** A clip's first sample at 16 kHz, and the one after its last, which is infinite for an open end. */
export function sampleRange({ start = 0, end = Infinity }: Clip): [from: number, to: number] {
  const from = Math.max(0, Math.round(start * SAMPLE_RATE));
  return [from, Math.max(from, Math.round(end * SAMPLE_RATE))];
}

export function missingChannel(channel: number, count: number): string {
  return `has no channel ${channel}, only ${count}`;
}

/** A whole clip as 16 kHz samples in `arena`, decoded on this thread. Throws an `AudioError` if it cannot be read. */
export async function decodeClip(arena: Arena, clip: Clip): Promise<Float32Array> {
  const [from, to] = sampleRange(clip);
  const pieces: Float32Array[] = [];
  let position = 0;
  await arena.scopeAsync(async (scratch) => {
    const track = new Track(scratch, SAMPLE_RATE, clip.channel, (samples) => {
      pieces.push(samples.slice(Math.max(0, from - position), Math.max(0, to - position)));
      position += samples.length;
    });
    try {
      for await (const block of decode(scratch, clip, undefined, { sampleRate: SAMPLE_RATE, mono: !clip.channel })) {
        const count = block.channels.length;
        if (clip.channel && clip.channel > count) throw new AudioError(missingChannel(clip.channel, count));
        track.push(block);
        if (position >= to) break;
      }
    } finally {
      track.finish();
    }
  });
  const samples = arena.f32(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    samples.set(piece, filled);
    filled += piece.length;
  }
  return samples;
}
