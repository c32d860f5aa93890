// One frame of AAC-LC with one or two channels.
import { reverse_u8, unsigned } from '../bits';
import { CHANNEL_BYTES, Channel, FAILED, readGains, readSections, readWindows, Tables } from './channel';
import { shapeNoise } from './shaping';
import { clearLines, joinStereo, readLines } from './spectrum';
import { synthesise } from './transform';

// The kinds of element. The first two are a single channel and a pair.
const DATA: u32 = 4;
const FILL: u32 = 6;
const END: u32 = 7;

// The work space starts with the noise generator's state. Damaged codes can run 1 KiB past the frame's end.
const SCRATCH: usize = 64;
const FRAME_END: usize = 16384;
const CHANNELS: usize = FRAME_END;

function channelOf(work: usize, index: u32): Channel {
  return changetype<Channel>(work + CHANNELS + index * CHANNEL_BYTES);
}

/** `bands` is 0 if the windows have been read already. */
function readChannel(t: Tables, c: Channel, work: usize, at: u32, limit: u32, bands: usize): u32 {
  const top = work + FRAME_END - 8;
  if (at > limit) return FAILED;
  const globalGain = unsigned(top, at, 8);
  at = bands === 0 ? at + 8 : readWindows(c, top, at + 8, bands);
  if (at <= limit) at = readSections(c, top, at, limit);
  if (at <= limit) at = readGains(t, c, top, at, globalGain);
  if (at > limit) return FAILED;
  const pulsesAt = unsigned(top, at++, 1) === 1 ? at : 0;
  if (pulsesAt !== 0) at += 17 + 9 * unsigned(top, at, 2);
  c.shapingAt = unsigned(top, at++, 1) === 1 ? at : 0;
  if (c.shapingAt !== 0) at = shapeNoise(t, c, top, at, 0);
  // Gain control belongs to another profile.
  if (at > limit || unsigned(top, at, 1) === 1 || (pulsesAt !== 0 && c.windows > 1)) return FAILED;
  return readLines(t, c, top, at + 1, limit, pulsesAt, work);
}

function readPair(t: Tables, work: usize, at: u32, limit: u32, bands: usize): u32 {
  const top = work + FRAME_END - 8;
  const left = channelOf(work, 0);
  const right = channelOf(work, 1);
  let mode: u32 = 0;
  let flagsAt: u32 = 0;
  if (unsigned(top, at++, 1) === 1) {
    readWindows(left, top, at, bands);
    at = readWindows(right, top, at, bands);
    if (at > limit) return FAILED;
    mode = unsigned(top, at, 2);
    flagsAt = at + 2;
    at = flagsAt;
    for (let window: u32 = 0; mode === 1 && window < left.windows; window = left.groupEnd(window)) at += left.bandCount;
    bands = 0;
  }
  at = readChannel(t, right, work, readChannel(t, left, work, at, limit, bands), limit, bands);
  if (at <= limit) joinStereo(left, right, top, mode, flagsAt);
  return at;
}

/** Returns the frame's result, as `aac_frame` does. */
function readElements(t: Tables, work: usize, limit: u32, bands: usize, channels: u32): u32 {
  const top = work + FRAME_END - 8;
  let result: u32 = 0;
  for (let at: u32 = 0; at + 3 <= limit; ) {
    const kind = unsigned(top, at, 3);
    let count = unsigned(top, at + 3, 4);
    at += 7;
    if (kind === END) return result;
    if (kind === channels - 1 && (result & 1) === 0) {
      at =
        kind === 0 ? readChannel(t, channelOf(work, 0), work, at, limit, bands) : readPair(t, work, at, limit, bands);
      result |= 1;
    } else if (kind === FILL) {
      if (count === 15) {
        count += unsigned(top, at, 8) - 1;
        at += 8;
      }
      if (count > 0 && unsigned(top, at, 4) - 13 < 2) result |= 2;
      at += 8 * count;
    } else if (kind === DATA) {
      const isAligned = unsigned(top, at, 1) === 1;
      count = unsigned(top, at + 1, 8);
      at += count === 255 ? 17 : 9;
      if (count === 255) count += unsigned(top, at - 8, 8);
      at = (isAligned ? (at + 7) & ~7 : at) + 8 * count;
    } else break;
  }
  return 0;
}

/**
 * Decodes a frame of at most 8 KiB into 1,024 samples for each channel, `channelStep` bytes apart. `work` is 48 KiB,
 * zeroed at first. In the result, bit 0 is set unless the frame is damaged, and then silent, or of another profile.
 * Bit 1 is set if it holds spectral band replication, which is not decoded.
 */
export function aac_frame(
  tables: usize,
  bands: usize,
  work: usize,
  frame: usize,
  length: u32,
  channels: u32,
  out: usize,
  channelStep: u32,
): u32 {
  const t = changetype<Tables>(tables);
  reverse_u8(frame, length, work + FRAME_END);
  const result = readElements(t, work, 8 * length, bands, channels);
  for (let i: u32 = 0; i < channels; i++) {
    const c = channelOf(work, i);
    if ((result & 1) === 0) clearLines(c);
    else if (c.shapingAt !== 0) shapeNoise(t, c, work + FRAME_END - 8, c.shapingAt, work + SCRATCH);
    synthesise(t, c, work + SCRATCH, out + i * channelStep);
  }
  return result;
}
