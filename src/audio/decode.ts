import { extname } from 'node:path';
import type { Clip } from '../clip.js';
import { SIGNATURES } from '../files/signatures.js';
import type { Arena } from '../runtime/arena.js';
import {
  type AudioBlock,
  AudioError,
  type Blocks,
  checkDuration,
  copiedBlocks,
  type Decoder,
  type Needs,
  Unsupported,
} from './block.js';
import { AudioFile } from './file.js';
import { tagLength } from './id3.js';
import { type FrameRun, findFrames } from './mpeg/frames.js';
import { isAdts } from './mpeg/header.js';
import { decodeWav } from './wav.js';

const HEAD_BYTES = 512;
const GLANCE_BYTES = 2048;
const MOST_TAGS = 100;
/** How far into an unknown file MP3 frames are looked for. */
const MP3_SEARCH_BYTES = 1 << 16;

/** Asking for a module that is loaded already takes as long as reading a small file. */
function lazily(load: () => Promise<Decoder>): () => Promise<Decoder> {
  let loading: Promise<Decoder> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}

const loadMpeg = lazily(async () => (await import('./mpeg/decode.js')).decodeMpeg);
const loadAdts = lazily(async () => (await import('./aac/adts.js')).decodeAdts);

/** Formats by their first bytes, with a decoder that loads on first use, or else their name. */
const FORMATS: [signature: RegExp, decoder: (() => Decoder | Promise<Decoder>) | string][] = [
  [SIGNATURES.wav, () => decodeWav],
  [SIGNATURES.flac, lazily(async () => (await import('./flac.js')).decodeFlac)],
  [SIGNATURES.opus, lazily(async () => (await import('./opus.js')).decodeOpus)],
  [SIGNATURES.vorbis, lazily(async () => (await import('./vorbis.js')).decodeVorbis)],
  [/^OggS.{25}FLAC/s, lazily(async () => (await import('./flac.js')).decodeOggFlac)],
  [SIGNATURES.aiff, lazily(async () => (await import('./aiff.js')).decodeAiff)],
  [SIGNATURES.sphere, lazily(async () => (await import('./sphere.js')).decodeSphere)],
  [/^\0{3}.ftyp/s, lazily(async () => (await import('./aac/mp4.js')).decodeMp4)],
  [SIGNATURES.wideChunks, lazily(async () => (await import('./wide-chunks.js')).checkWideChunks)],
  [SIGNATURES.ogg, 'Ogg with video or a rare codec'],
  [/^.{4}(ftyp|moov|mdat|wide|free)/s, 'MP4 or M4A'],
  [SIGNATURES.matroska, 'WebM or Matroska'],
  [SIGNATURES.rare, 'video or a rare format'],
  [SIGNATURES.transportStream, 'video or a rare format'],
];

const isText = (head: string): boolean => /^[\t\r\n -\xff]*$/.test(head);

/** Telephone codings with no header, by their extension, and ffmpeg's name for each. */
const HEADERLESS: Record<string, string> = { g722: 'g722', 722: 'g722', g729: 'g729', gsm: 'gsm', sln: 'sln' };

/** Throws `Unsupported` for a file that is known only by its name. Its bytes can pass for text or for MP3. */
function checkHeaderless(file: AudioFile, head: string): void {
  const extension = extname(file.path).slice(1).toLowerCase();
  const isOther = /^[\t-~]*$|<(!doctype|html)/i.test(head) || tagLength(file, 0) > 0;
  if (!Object.hasOwn(HEADERLESS, extension) || isOther) return;
  throw new Unsupported(`raw ${HEADERLESS[extension].toUpperCase()}`, ['-f', HEADERLESS[extension]]);
}

/** A short look is enough for most files. The size of a tag may be wrong, so the last look is inside it. */
function findFirstFrames(file: AudioFile, start: number): FrameRun | undefined {
  return (
    findFrames(file.bytes(start, GLANCE_BYTES)) ??
    findFrames(file.bytes(start, MP3_SEARCH_BYTES)) ??
    findFrames(file.bytes(0, Math.min(start, MP3_SEARCH_BYTES)))
  );
}

/** Throws `Unsupported` for what only ffmpeg might read. */
async function openNatively(arena: Arena, file: AudioFile, needs: Needs): Promise<Blocks> {
  if (file.size === 0) throw new AudioError('empty file');
  let start = 0;
  // ID3 tags belong to MP3, but taggers put them in front of anything.
  for (let i = 0; i < MOST_TAGS && tagLength(file, start) > 0; i++) start += tagLength(file, start);
  const head = file.text(start, HEAD_BYTES);
  const decoder = FORMATS.find(([signature]) => signature.test(head))?.[1];
  if (typeof decoder === 'function') return (await decoder())(arena, file, start, needs);
  if (decoder && !isText(head))
    throw head.length < 64 ? new AudioError('cut off in its header') : new Unsupported(decoder);
  checkHeaderless(file, head);
  const frames = findFirstFrames(file, start);
  if (frames && !isAdts(frames.kind)) return (await loadMpeg())(arena, file, 0, needs);
  // AAC frames further in are more likely to lie in a container.
  if (frames && frames.position < GLANCE_BYTES) return (await loadAdts())(arena, file, 0, needs);
  if (head.length < 12) throw new AudioError('cut off in its header');
  if (!isText(head)) throw new Unsupported('unknown format');
  throw new AudioError(/<(!doctype|html|head|body)/i.test(head) ? 'not audio: a web page' : 'not audio: text');
}

async function* open(arena: Arena, file: AudioFile, needs: Needs, heartbeat?: () => void): AsyncGenerator<AudioBlock> {
  let isUntouched = true;
  try {
    for await (const block of await openNatively(arena, file, needs)) {
      isUntouched = false;
      yield block;
    }
  } catch (error) {
    if (!(error instanceof Unsupported && isUntouched)) throw error;
    const { decodeWithFfmpeg } = await import('./ffmpeg/decode.js');
    const read = (path: string): AsyncGenerator<AudioBlock> => decodeWithFfmpeg(arena, path, error, heartbeat);
    yield* file.content ? (await import('./ffmpeg/bytes.js')).throughFile(file.content, read) : read(file.path);
  }
}

/**
 * Decodes a whole recording, block by block, at its own rate unless `needs` allow less. Throws an `AudioError` if it cannot.
 * Buffers stay in `arena`, so give it one that is released afterwards.
 */
export async function* decode(
  arena: Arena,
  { path, audio }: Pick<Clip, 'path' | 'audio'>,
  heartbeat?: () => void,
  needs: Needs = {},
): AsyncGenerator<AudioBlock> {
  if (audio && 'samples' in audio) return yield* copiedBlocks(arena, audio.sampleRate, [audio.samples]);
  const file = new AudioFile(path, heartbeat, audio?.bytes);
  try {
    let seconds = 0;
    for await (const block of open(arena, file, needs, heartbeat)) {
      seconds += block.channels[0].length / block.sampleRate;
      checkDuration(seconds);
      heartbeat?.();
      yield block;
    }
  } finally {
    file.close();
  }
}
