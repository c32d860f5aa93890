import { decoder as createDecoder } from '@audio/decode-vorbis';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, checkLayout, copiedBlocks } from './block.js';
import type { AudioFile } from './file.js';
import { oggPages } from './ogg.js';
import { quietly } from './quiet.js';

type VorbisDecoder = Awaited<ReturnType<typeof createDecoder>>;

/** Decodes a page, or without one, what the decoder still holds. */
function feed(arena: Arena, decoder: VorbisDecoder, page?: Uint8Array): Iterable<AudioBlock> {
  const { sampleRate, channelData } = quietly('Vorbis', () => (page ? decoder.decode(page) : decoder.flush()));
  return copiedBlocks(arena, sampleRate, channelData);
}

/** Each stream of a chain gets its own decoder. */
export async function* decodeVorbis(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  const head = file.header(start + 39, 5);
  checkLayout(head.getUint32(1, true), head.getUint8(0));
  let decoder: VorbisDecoder | undefined;
  for (const { first, bytes } of oggPages(file, start, '\x01vorbis')) {
    if (first && decoder) yield* feed(arena, decoder);
    if (first || !decoder) decoder = await createDecoder();
    yield* feed(arena, decoder, bytes);
  }
  if (decoder) yield* feed(arena, decoder);
}
