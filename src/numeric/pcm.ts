import { type Arena, pointer } from '../runtime/arena.js';

/** How one sample is stored: in `width` bytes, or in one byte that indexes a table of 256 values. */
export type SampleCoding = { width: number; float: boolean; bigEndian: boolean } | { width: 1; table: Float32Array };

/** Splits `frames` interleaved frames into `planes`, which are whole arrays from an arena. A table is in one too. */
export function deinterleave(
  arena: Arena,
  bytes: Uint8Array,
  frames: number,
  coding: SampleCoding,
  planes: Float32Array[],
): void {
  const { kernels } = arena;
  const { width } = coding;
  if (!('table' in coding) && width === 2 && !coding.bigEndian && planes.length <= 2) {
    if (planes.length === 1) kernels.pcm_i16_mono(pointer(bytes), frames, pointer(planes[0]));
    else kernels.pcm_i16_stereo(pointer(bytes), frames, pointer(planes[0]), pointer(planes[1]));
    return;
  }
  const step = width * planes.length;
  for (const [channel, plane] of planes.entries()) {
    const first = pointer(bytes) + channel * width;
    if ('table' in coding) kernels.pcm_table(first, step, frames, pointer(coding.table), pointer(plane));
    else if (coding.float) kernels.pcm_float(first, step, frames, width, coding.bigEndian, pointer(plane));
    else kernels.pcm_integer(first, step, frames, width, coding.bigEndian, pointer(plane));
  }
}
