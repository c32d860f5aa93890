import { type Arena, pointer } from '../runtime/arena.js';

/** Every whole frame of `samples` as Kaldi prepares it, side by side after one spare value, as `analyse` reads them. */
export function kaldiFrames(
  arena: Arena,
  samples: Float32Array,
  { window, hop, preEmphasis }: { window: number; hop: number; preEmphasis: number },
): Float32Array {
  const count = Math.max(0, Math.floor((samples.length - window) / hop) + 1);
  const out = arena.blankMatrix(1, 1 + count * window).data;
  out[0] = 0;
  arena.kernels.kaldi_frames_f32x4(pointer(samples), count, window, hop, preEmphasis, pointer(out) + 4);
  return out;
}
