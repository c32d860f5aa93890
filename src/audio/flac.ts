// FLAC (RFC 9639), bare or in Ogg. This file finds the frames, and a kernel decodes them.

import { FrameDecoder, type FrameHeader } from '../numeric/flac.js';
import type { Arena } from '../runtime/arena.js';
import {
  type AudioBlock,
  AudioError,
  BLOCK_SAMPLES,
  type Blocks,
  blockOf,
  checkDuration,
  checkLayout,
  createPlanes,
  LIMITS,
  silentBlocks,
} from './block.js';
import type { AudioFile } from './file.js';
import { oggPages } from './ogg.js';

const STREAM_INFO_BYTES = 34;
const LONGEST_HEADER = 16;
const MOST_METADATA = 10_000;
const MOST_DAMAGED = 1000;
/** Few recordings pack more samples into a byte. */
const SAMPLES_PER_BYTE = 32;
const READ_BYTES = 1 << 16;
const RATES = [0, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000];
const DEPTHS = [0, 8, 12, -1, 16, 20, 24, 32];

interface StreamInfo {
  mostFrames: number;
  /** Early encoders numbered such blocks by their first sample without saying so. */
  isVariable: boolean;
  sampleRate: number;
  channels: number;
  bits: number;
}

interface NumberedHeader extends FrameHeader {
  number: number;
  countsSamples: boolean;
}

/** Fills `target` with the stream's bytes from a position on. Positions never fall. */
type Source = (position: number, target: Uint8Array) => number;

function readStreamInfo(view: DataView): StreamInfo {
  const layout = view.getUint32(10);
  const info = {
    // Careless writers understate the block size.
    mostFrames: Math.max(view.getUint16(2), 4608),
    isVariable: view.getUint16(0) !== view.getUint16(2),
    sampleRate: layout >>> 12,
    channels: ((layout >> 9) & 7) + 1,
    bits: ((layout >> 4) & 31) + 1,
  };
  checkLayout(info.sampleRate, info.channels);
  checkDuration(((layout & 15) * 2 ** 32 + view.getUint32(14)) / info.sampleRate);
  return info;
}

const CRC8 = new Uint8Array(256).map((_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x80 ? 7 : 0);
  return crc;
});

/** The block size for a header's code. Codes 6 and 7 put it at `at`. */
function blockSize(code: number, bytes: Uint8Array, at: number): number {
  if (code === 6) return bytes[at] + 1;
  if (code === 7) return 256 * bytes[at] + bytes[at + 1] + 1;
  return code < 2 ? 192 * code : code < 6 ? 144 << code : 1 << code;
}

/** The header at `start`, if there is a sound one that fits the stream. */
function readFrameHeader(bytes: Uint8Array, start: number, info: StreamInfo): NumberedHeader | undefined {
  if (bytes[start] !== 0xff || bytes[start + 1] >> 1 !== 0x7c) return undefined;
  const sizeCode = bytes[start + 2] >> 4;
  const rateCode = bytes[start + 2] & 15;
  const coupling = bytes[start + 3] >> 4;
  const bits = DEPTHS[(bytes[start + 3] >> 1) & 7] || info.bits;
  // The frame's number is coded like UTF-8: the leading ones count its bytes.
  let at = start + 4 + Math.max(1, Math.clz32(~(bytes[start + 4] << 24)));
  let number = bytes[start + 4] & (0x7f >> Math.clz32(~(bytes[start + 4] << 24)));
  for (let i = start + 5; i < at; i++) number = 64 * number + (bytes[i] & 63);
  const frames = blockSize(sizeCode, bytes, at);
  if (sizeCode === 6 || sizeCode === 7) at += sizeCode - 5;
  if (rateCode >= 12) at += rateCode === 12 ? 1 : 2;
  let crc = 0;
  for (let i = start; i <= at; i++) crc = CRC8[crc ^ bytes[i]];
  const channels = coupling < 8 ? coupling + 1 : 2;
  const fits =
    frames <= info.mostFrames && channels === info.channels && (RATES[rateCode] || info.sampleRate) === info.sampleRate;
  const countsSamples = (bytes[start + 1] & 1) === 1;
  const sound = crc === 0 && frames > 0 && coupling <= 10 && bits > 0;
  return sound && fits
    ? { length: at + 1 - start, frames, channels, coupling, bits, number, countsSamples }
    : undefined;
}

/** The samples that are missing before a frame, by its number and that of the last sound one. */
function missingBefore(header: NumberedHeader, last: NumberedHeader | undefined, info: StreamInfo): number {
  const step = header.number - (last?.number ?? 0);
  const unit =
    header.countsSamples || (info.isVariable && step >= (last ?? header).frames) ? 1 : (last ?? header).frames;
  const missing = step * unit - (last?.frames ?? 0);
  return missing > 0 && missing < 3600 * LIMITS.hours * info.sampleRate ? missing : 0;
}

function* decodeFrames(arena: Arena, info: StreamInfo, read: Source): Generator<AudioBlock> {
  const { sampleRate, channels, mostFrames } = info;
  // Twice the size of a frame that is not compressed at all.
  const longestFrame = LONGEST_HEADER + Math.ceil((channels * mostFrames * (info.bits + 1)) / 4);
  const enough = Math.ceil(BLOCK_SAMPLES / 2 / channels);
  const planes = createPlanes(arena, channels, enough + mostFrames);
  const decoder = new FrameDecoder(arena, READ_BYTES + longestFrame, planes, mostFrames);
  const { bytes } = decoder;
  let filled = 0;
  let damaged = 0;
  let last: NumberedHeader | undefined;
  for (let position = 0, at = 0, more = true; more; position += at) {
    const length = read(position, bytes);
    more = length === bytes.length;
    decoder.load(length);
    for (at = 0; at < length - (more ? longestFrame : 8); ) {
      const header = readFrameHeader(bytes, at, info);
      const next = header ? decoder.decode(at, header, filled) : -1;
      if (!header || next < 0) {
        if (header && ++damaged > MOST_DAMAGED) throw new AudioError('too many damaged FLAC frames');
        at++;
        continue;
      }
      const missing = missingBefore(header, last, info);
      // A stream that was cut out of a longer one starts at a high number, and has lost nothing.
      const lost = last || missing <= SAMPLES_PER_BYTE * (position + at) ? missing : 0;
      if (lost > 0 || filled + header.frames >= enough) decoder.flush();
      if (lost > 0) {
        if (filled > 0) yield blockOf(sampleRate, planes, filled);
        yield* silentBlocks(arena, sampleRate, channels, lost);
        for (const plane of planes) plane.copyWithin(0, filled, filled + header.frames);
        filled = 0;
      }
      at = next;
      filled += header.frames;
      last = header;
      if (filled < enough) continue;
      yield blockOf(sampleRate, planes, filled);
      filled = 0;
    }
  }
  decoder.flush();
  if (filled > 0) yield blockOf(sampleRate, planes, filled);
}

/** Where the metadata ends. If its sizes do not lead to a frame, the frames are looked for right after the first block. */
function findFirstFrame(file: AudioFile, start: number, info: StreamInfo): number {
  let at = start + 4;
  for (let i = 0, last = false; !last && at + 4 <= file.size; i++) {
    if (i === MOST_METADATA) break;
    const head = file.header(at, 4).getInt32(0);
    last = head < 0;
    at += 4 + (head & 0xffffff);
  }
  const header = readFrameHeader(file.bytes(at, LONGEST_HEADER), 0, info);
  return header?.number === 0 ? at : start + 8 + STREAM_INFO_BYTES;
}

export function decodeFlac(arena: Arena, file: AudioFile, start: number): Blocks {
  const info = readStreamInfo(file.header(start + 8, STREAM_INFO_BYTES));
  const first = findFirstFrame(file, start, info);
  return decodeFrames(arena, info, (position, target) => file.read(first + position, target));
}

/** In Ogg, each frame is a packet. Joined up again, they are a bare stream. */
export function decodeOggFlac(arena: Arena, file: AudioFile, start: number): Blocks {
  const info = readStreamInfo(file.header(start + 45, STREAM_INFO_BYTES));
  const pages = oggPages(file, start, '\x7fFLAC');
  let held = Buffer.alloc(0);
  let heldFrom = 0;
  return decodeFrames(arena, info, (position, target) => {
    const pieces: Uint8Array[] = [held.subarray(position - heldFrom)];
    for (let length = pieces[0].length; length < target.length; ) {
      const page = pages.next();
      if (page.done) break;
      for (const packet of page.value.packets.filter(([first]) => first === 0xff)) {
        pieces.push(packet);
        length += packet.length;
      }
    }
    held = Buffer.concat(pieces);
    heldFrom = position;
    return held.copy(target);
  });
}
