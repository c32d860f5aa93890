import type { Clip } from '../clip.js';
import type { Arena } from '../runtime/arena.js';
import {
  type AudioBlock,
  AudioError,
  type Blocks,
  checkDuration,
  copiedBlocks,
  type Decoder,
  Unsupported,
} from './block.js';
import { AudioFile } from './file.js';
import { findFrames, tagLength } from './mpeg.js';
import { decodeWav } from './wav.js';

const HEAD_BYTES = 512;
const MOST_TAGS = 100;
/** How far into an unknown file MP3 frames are looked for. */
const MP3_SEARCH_BYTES = 1 << 16;

/** Formats by their first bytes, with a decoder that loads on first use, or else their name. */
const FORMATS: [signature: RegExp, decoder: (() => Decoder | Promise<Decoder>) | string][] = [
  [/^(RIFF|RIFX|RF64|BW64).{4}WAVE/s, () => decodeWav],
  [/^fLaC/, async () => (await import('./flac.js')).decodeFlac],
  [/^OggS.{24}OpusHead/s, async () => (await import('./opus.js')).decodeOpus],
  [/^OggS.{25}vorbis/s, async () => (await import('./vorbis.js')).decodeVorbis],
  [/^OggS.{25}FLAC/s, async () => (await import('./flac.js')).decodeOggFlac],
  [/^FORM.{4}AIF[FC]/s, async () => (await import('./aiff.js')).decodeAiff],
  [/^NIST_1A/, async () => (await import('./sphere.js')).decodeSphere],
  [/^OggS/, 'Ogg with video or a rare codec'],
  [/^.{4}(ftyp|moov|mdat|wide|free)/s, 'MP4 or M4A'],
  [/^.E\xdf\xa3/s, 'WebM or Matroska'],
  [
    /^(RIFF|riff|caff|\.snd|FLV|#!AMR|wvpk|MAC |0&\xb2u|\0\0.\xba|(.{4})?G.{187}(.{4})?G.{187}(.{4})?G)/s,
    'video or a rare format',
  ],
];

function isText(head: string): boolean {
  return [...head].every((character) => character >= ' ' || '\t\r\n'.includes(character));
}

/** Throws `Unsupported` for what only ffmpeg might read. */
async function openNatively(arena: Arena, file: AudioFile): Promise<Blocks> {
  let start = 0;
  // ID3 tags belong to MP3, but taggers put them in front of anything.
  for (let i = 0; i < MOST_TAGS && tagLength(file, start) > 0; i++) start += tagLength(file, start);
  if (start >= file.size) throw new AudioError(start === 0 ? 'empty file' : 'cut off in its header');
  const head = file.text(start, HEAD_BYTES);
  const decoder = FORMATS.find(([signature]) => signature.test(head))?.[1];
  if (typeof decoder === 'function') return (await decoder())(arena, file, start);
  if (head.length < 12) throw new AudioError('cut off in its header');
  if (isText(head))
    throw new AudioError(/<(!doctype|html|head|body)/i.test(head) ? 'not audio: a web page' : 'not audio: text');
  if (decoder && head.length < 64) throw new AudioError('cut off in its header');
  if (decoder || findFrames(file.bytes(start, MP3_SEARCH_BYTES)) < 0)
    throw new Unsupported(decoder ?? 'unknown format');
  return (await import('./mp3.js')).decodeMp3(arena, file, start);
}

async function open(arena: Arena, file: AudioFile): Promise<Blocks> {
  try {
    return await openNatively(arena, file);
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    return (await import('./ffmpeg.js')).decodeWithFfmpeg(arena, file.path, error.message);
  }
}

/**
 * Decodes a whole recording, block by block, at its own rate. Throws an `AudioError` if it cannot.
 * Buffers stay in `arena`, so give it one that is released afterwards.
 */
export async function* decode(
  arena: Arena,
  { path, audio }: Pick<Clip, 'path' | 'audio'>,
  heartbeat?: () => void,
): AsyncGenerator<AudioBlock> {
  if (audio) return yield* copiedBlocks(arena, audio.sampleRate, [audio.samples]);
  const file = new AudioFile(path, heartbeat);
  try {
    let seconds = 0;
    for await (const block of await open(arena, file)) {
      seconds += block.channels[0].length / block.sampleRate;
      checkDuration(seconds);
      heartbeat?.();
      yield block;
    }
  } finally {
    file.close();
  }
}
