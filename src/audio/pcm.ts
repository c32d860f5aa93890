import { deinterleave, type SampleCoding } from '../numeric/pcm.js';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, BLOCK_SAMPLES, blockOf, checkDuration, checkLayout } from './block.js';
import type { AudioFile } from './file.js';

/** Where a container keeps its samples. `end` may lie past the end of a file that was cut off. */
export interface SampleData {
  sampleRate: number;
  channels: number;
  start: number;
  end: number;
}

function byteCoding(value: (byte: number) => number): SampleCoding {
  return { width: 1, table: new Float32Array(256).map((_, byte) => value(byte)) };
}

export const UNSIGNED = byteCoding((byte) => (byte - 128) / 128);

// Both laws of G.711 store a sign, a three-bit exponent and a four-bit mantissa, with some bits inverted.
export const MU_LAW = byteCoding((byte) => {
  const magnitude = ((((~byte & 15) << 3) + 132) << ((~byte >> 4) & 7)) - 132;
  return (byte & 128 ? magnitude : -magnitude) / 32768;
});

export const A_LAW = byteCoding((byte) => {
  const exponent = ((byte ^ 0x55) >> 4) & 7;
  const mantissa = (((byte ^ 0x55) & 15) << 4) + 8;
  const magnitude = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return (byte & 128 ? magnitude : -magnitude) / 32768;
});

function inArena(arena: Arena, coding: SampleCoding): SampleCoding {
  return 'table' in coding ? { width: 1, table: arena.matrix(1, 256, coding.table).data } : coding;
}

export function* pcmBlocks(
  arena: Arena,
  file: AudioFile,
  { sampleRate, channels, start, end }: SampleData,
  coding: SampleCoding,
): Generator<AudioBlock> {
  checkLayout(sampleRate, channels);
  const frameBytes = channels * coding.width;
  const total = Math.max(0, Math.floor((Math.min(end, file.size) - start) / frameBytes));
  checkDuration(total / sampleRate);
  const most = Math.min(total, Math.ceil(BLOCK_SAMPLES / channels));
  const bytes = arena.u8(most * frameBytes);
  const planes = Array.from({ length: channels }, () => arena.blankMatrix(1, most).data);
  const stored = inArena(arena, coding);
  for (let done = 0; done < total; done += most) {
    const wanted = bytes.subarray(0, Math.min(most, total - done) * frameBytes);
    const frames = Math.floor(file.read(start + done * frameBytes, wanted) / frameBytes);
    deinterleave(arena, bytes, frames, stored, planes);
    yield blockOf(sampleRate, planes, frames);
  }
}
