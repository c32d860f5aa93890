import { AudioError } from '#dist/audio/block.js';
import { decode } from '#dist/audio/decode.js';
import { Track } from '#dist/audio/track.js';
import type { Clip } from '#dist/clip.js';
import type { Arena } from '#dist/runtime/arena.js';
import { missingChannel, sampleRange } from '#dist/speech/scan/samples.js';
import { SAMPLE_RATE } from '#dist/speech/settings.js';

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
