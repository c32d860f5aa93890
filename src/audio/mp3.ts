import { MPEGDecoder } from 'mpg123-decoder';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, copiedBlocks } from './block.js';
import type { AudioFile } from './file.js';
import { frameRuns } from './mpeg.js';
import { quietly } from './quiet.js';

/** The parts of the library that `rewind` needs. They are not public, so its version is pinned. */
interface Internals {
  _decoder: number;
  _samplesDecodedPtr: { ptr: number; buf: Uint32Array };
  _common: {
    wasm: {
      mpeg_frame_decoder_create(result: number, gapless: number): number;
      mpeg_frame_decoder_destroy(handle: number): void;
    };
  };
}

/** A decoder that finished its file without a fault. */
let spare: MPEGDecoder | undefined;

/** Starts a new stream. The library's own `reset` builds a new 16 MB instance, which takes as long as a short clip. */
function rewind(decoder: MPEGDecoder): void {
  const internals = decoder as unknown as Internals;
  const { wasm } = internals._common;
  const result = internals._samplesDecodedPtr;
  wasm.mpeg_frame_decoder_destroy(internals._decoder);
  if (wasm.mpeg_frame_decoder_create(result.ptr, 1) !== 0) throw new Error('the MP3 decoder is out of memory');
  internals._decoder = result.buf[0];
}

/** mpg123 gets only whole frames, since it gives up on long stretches of anything else. */
export async function* decodeMp3(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  const decoder = spare ?? new MPEGDecoder();
  spare = undefined;
  await decoder.ready;
  let current: number | undefined;
  for (const { kind, mono, bytes } of frameRuns(file, start)) {
    if (kind !== current) rewind(decoder);
    current = kind;
    const { channelData, sampleRate } = quietly('MP3', () => decoder.decode(bytes));
    yield* copiedBlocks(arena, sampleRate, mono ? channelData.slice(0, 1) : channelData);
  }
  spare = decoder;
}
