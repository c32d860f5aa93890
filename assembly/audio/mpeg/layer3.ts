// One Layer III frame, from its bits to the spectral lines of its granules.
import { reverse_u8, unsigned } from '../bits';
import { GRANULE_BYTES, Granule, readFactors, readSide, scaleLines } from './granule';
import { readLines } from './huffman';
import { LINES, laneOf, Tables } from './layout';
import { intensityStereo, middleSide } from './stereo';

/** A frame's data may start this many bytes back, in the bit reservoir. */
const FURTHEST_BACK: u32 = 511;
const RESERVOIR_BYTES: u32 = 16384;
const LINES_BYTES: u32 = 4 * LINES + 64;

// A stream's work space starts with the count of bytes in its reservoir. Damaged codes can run 2 KiB past their end.
const SIDE_END: usize = 128;
const GRANULES: usize = SIDE_END;
const CODED: usize = GRANULES + 2 * GRANULE_BYTES;
const SCALED: usize = CODED + LINES_BYTES;
const RESERVOIR_END: usize = 32768;

/** Adds a frame's data to the reservoir, and returns the number of bytes before it. */
function storeData(work: usize, data: usize, length: u32): u32 {
  const end = work + RESERVOIR_END;
  let filled = load<u32>(work);
  if (filled + length > RESERVOIR_BYTES) {
    for (let i: u32 = 0; i <= FURTHEST_BACK; i += 16) v128.store(end - FURTHEST_BACK + i, v128.load(end - filled + i));
    filled = FURTHEST_BACK;
  }
  reverse_u8(data, length, end - filled);
  store<u32>(work, filled + length);
  return filled;
}

/** Moves `lines` lines into a lane, and clears the rest up to `reach`. Short windows are interleaved on the way. */
function storeLane(g: Granule, x: usize, lines: u32, reach: u32, out: usize): void {
  let done = g.isShort ? g.edge(g.longBands) : lines;
  for (let from = x, to = out, end = x + 4 * done; from < end; from += 8, to += 32) {
    store<f32>(to, load<f32>(from));
    store<f32>(to, load<f32>(from, 4), 16);
  }
  for (let band = g.longBands; done < lines; band += 3) {
    const width = g.edge(band + 1) - done;
    for (let from = x + 4 * done, end = min(lines, done + 3 * width); done < end; done += 3, from += 4) {
      store<f32>(out + 16 * done, load<f32>(from));
      store<f32>(out + 16 * done, load<f32>(from + 4 * width), 16);
      store<f32>(out + 16 * done, load<f32>(from + 8 * width), 32);
    }
  }
  for (; done < reach; done++) store<f32>(out + 16 * done, 0);
}

/** The lines to read so as to have the first `lines` of each window. */
function linesToRead(g: Granule, lines: u32): u32 {
  if (!g.isShort) return lines;
  let band = g.longBands;
  while (g.edge(band) < lines) band += 3;
  return g.edge(band);
}

/**
 * Decodes the first `lines` lines, a multiple of 6, of the frame's granules into the groups, from number `granule`
 * on. `shapes` gets an int32 for each. The second channel's groups and shapes are `channelStep` bytes further on.
 * A granule that is damaged, or whose data is not in the reservoir, is silent. `work` is 32 KiB and 16 bytes.
 */
export function mpeg_layer3_frame(
  tables: usize,
  edges: usize,
  work: usize,
  frame: usize,
  length: u32,
  lines: u32,
  groups: usize,
  shapes: usize,
  channelStep: u32,
  granule: u32,
): void {
  const t = changetype<Tables>(tables);
  const mpeg1 = (load<u8>(frame, 1) & 8) !== 0;
  const mode = <u32>load<u8>(frame, 3) >> 4;
  const channels: u32 = mode >> 2 === 3 ? 1 : 2;
  const intensity = (mode & 13) === 5;
  const withSide = (mode & 14) === 6;
  const subbands = (lines + 17) / 18;
  const sideStart: u32 = load<u8>(frame, 1) & 1 ? 4 : 6;
  const dataStart = min(length, sideStart + (mpeg1 ? 15 * channels + 2 : 8 * channels + 1));
  reverse_u8(frame + sideStart, 32, work + SIDE_END);
  const side = work + SIDE_END - 8;
  const top = work + RESERVOIR_END - 8;
  const before = storeData(work, frame + dataStart, length - dataStart);
  const dataEnd = <i32>(8 * load<u32>(work));
  let at = <i32>(8 * (before - unsigned(side, 0, mpeg1 ? 9 : 8)));
  const keptAt: u32 = 16 - 2 * channels;
  let sideAt: u32 = mpeg1 ? keptAt + 4 * channels : 8 + channels;

  for (let i: u32 = 0; i <= <u32>mpeg1; i++, granule++) {
    let reach = lines;
    for (let channel: u32 = 0; channel < channels; channel++, sideAt += mpeg1 ? 59 : 63) {
      const g = changetype<Granule>(work + GRANULES + channel * GRANULE_BYTES);
      const isSound = readSide(g, side, sideAt, mpeg1, edges);
      const limit = at + <i32>g.bits;
      const wanted = intensity ? LINES : linesToRead(g, lines);
      let count: u32 = 0;
      if (isSound && at >= 0 && limit <= dataEnd) {
        const kept = i === 0 ? 0 : unsigned(side, keptAt + 4 * channel, 4);
        const codesAt = readFactors(t, g, top, at, mpeg1, intensity && channel === 1, kept);
        count = readLines(t, g, top, codesAt, limit, wanted, work + CODED);
      }
      scaleLines(t, g, work + CODED, count, withSide ? LINES : wanted, work + SCALED + channel * LINES_BYTES);
      reach = max(reach, wanted);
      at = limit;
    }
    const left = work + SCALED;
    const second = changetype<Granule>(work + GRANULES + GRANULE_BYTES);
    if (intensity) intensityStereo(t, second, left, left + LINES_BYTES, mpeg1, withSide);
    else if (withSide) middleSide(left, left + LINES_BYTES, 0, reach);
    for (let channel: u32 = 0; channel < channels; channel++) {
      const g = changetype<Granule>(work + GRANULES + channel * GRANULE_BYTES);
      const lane = laneOf(groups + channel * channelStep, subbands, granule);
      storeLane(g, left + channel * LINES_BYTES, lines, 18 * subbands, lane);
      store<u32>(shapes + channel * channelStep + 4 * granule, g.shape);
    }
  }
}
