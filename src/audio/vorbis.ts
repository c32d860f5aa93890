import type { decoder } from '@audio/decode-vorbis';
import type { Arena } from '../runtime/arena.js';
import { type AudioBlock, AudioError, checkLayout } from './block.js';
import type { AudioFile } from './file.js';
import { type OggPage, oggPages } from './ogg.js';
import { OggClock } from './ogg-clock.js';

type VorbisDecoder = Awaited<ReturnType<typeof decoder>>;

const library = import('@audio/decode-vorbis');

const FLAGS_AT = 5;
const LAST_PAGE = 4;

/** One stream of a chain. The library gives the sound of a page once it has seen the next. */
class Stream {
  private clock?: OggClock;
  private held?: OggPage;

  constructor(
    private readonly arena: Arena,
    private readonly decoder: VorbisDecoder,
  ) {}

  /** Without a page, the stream has ended. */
  *advance(page?: OggPage): Generator<AudioBlock> {
    const { sampleRate, channelData } = this.decode(page);
    if (channelData[0]?.length) this.clock ??= new OggClock(this.arena, sampleRate);
    if (this.clock && this.held) yield* this.clock.place(this.held, channelData);
    else if (page && this.held) page.skipped += this.held.skipped;
    this.held = page;
  }

  private decode(page?: OggPage): ReturnType<VorbisDecoder['decode']> {
    try {
      if (!page) return this.decoder.flush();
      // The library would cut the last page to its stated length, however wrong that is.
      return this.decoder.decode(page.last ? page.bytes.with(FLAGS_AT, page.bytes[FLAGS_AT] & ~LAST_PAGE) : page.bytes);
    } catch (cause) {
      throw new AudioError('damaged Vorbis data', { cause });
    }
  }
}

export async function* decodeVorbis(arena: Arena, file: AudioFile, start: number): AsyncGenerator<AudioBlock> {
  const head = file.header(start + 39, 5);
  checkLayout(head.getUint32(1, true), head.getUint8(0));
  let stream: Stream | undefined;
  for (const page of oggPages(file, start, '\x01vorbis')) {
    if (page.first && stream) yield* stream.advance();
    if (page.first || !stream) stream = new Stream(arena, await (await library).decoder());
    yield* stream.advance(page);
  }
  if (stream) yield* stream.advance();
}
