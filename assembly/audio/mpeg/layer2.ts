// One Layer II frame, from its bits to the subband samples of its two granules.
import { reverse_u8, unsigned } from '../bits';
import { laneOf, ROW } from './layout';

/** What one channel of one subband is coded with. They alternate by channel at the start of the work space. */
@unmanaged
class Band {
  /** The number of quantiser steps, or 0 if the band is silent. */
  steps: u32;
  /** Which thirds of the frame share a scale factor. */
  sharing: u32;

  /** The scale of each third. */
  get scales(): usize {
    return changetype<usize>(this) + 8;
  }
}

const BAND_BYTES: usize = 20;
/** The reversed frame ends here. Damage can ask for 5 KiB of bits. */
const FRAME_END: usize = 32768;

function bandAt(work: usize, subband: u32, channel: u32): Band {
  return changetype<Band>(work + 16 + (2 * subband + channel) * BAND_BYTES);
}

/** Reads how each band is quantised and scaled, and returns the place of the samples. */
function readBands(work: usize, top: usize, at: u32, allocation: usize, channels: u32, bound: u32): u32 {
  for (let subband: u32 = 0; subband < 32; subband++, allocation += 34) {
    const width = <u32>load<u16>(allocation);
    for (let channel: u32 = 0; channel < channels; channel++) {
      bandAt(work, subband, channel).steps = load<u16>(allocation + 2 * unsigned(top, at, width), 2);
      if (subband < bound || channel === channels - 1) at += width;
    }
  }
  for (let i: u32 = 0; i < 64; i += 3 - channels) {
    const band = bandAt(work, 0, i);
    band.sharing = unsigned(top, at, 2);
    if (band.steps !== 0) at += 2;
  }
  for (let i: u32 = 0; i < 64; i += 3 - channels) {
    const band = bandAt(work, 0, i);
    // For each kind of sharing, three bits that mark the thirds with a factor of their own.
    const own = band.steps === 0 ? 0 : 0b011001101111 >> (3 * band.sharing);
    let scale: f32 = 0;
    for (let third: u32 = 0; third < 3; third++) {
      if (own & (1 << third)) {
        const index = unsigned(top, at, 6);
        const root: f32 = index % 3 === 0 ? 1 : index % 3 === 1 ? 0.79370053 : 0.62996052;
        scale = (2 * root) / <f32>(1 << (index / 3)) / <f32>band.steps;
        at += 6;
      }
      store<f32>(band.scales + 4 * third, scale);
    }
  }
  return at;
}

/**
 * Decodes the first `subbands` subbands into the groups, from number `granule` on. `allocation` has 17 uint16 for each
 * of 32 subbands: the width of its code, and the steps that each code stands for. The rest is as for Layer III.
 */
export function mpeg_layer2_frame(
  allocation: usize,
  work: usize,
  frame: usize,
  length: u32,
  subbands: u32,
  groups: usize,
  channelStep: u32,
  granule: u32,
): void {
  const mode = <u32>load<u8>(frame, 3) >> 4;
  const channels: u32 = mode >> 2 === 3 ? 1 : 2;
  // From this subband on, joint stereo has one set of samples for both channels.
  const bound: u32 = mode >> 2 === 1 ? 4 + 4 * (mode & 3) : 32;
  const top = work + FRAME_END - 8;
  reverse_u8(frame, length, work + FRAME_END);
  let at = readBands(work, top, load<u8>(frame, 1) & 1 ? 32 : 48, allocation, channels, bound);
  for (let triple: u32 = 0; triple < 12; triple++) {
    let out = laneOf(groups, subbands, granule + triple / 6) + 48 * (triple % 6);
    for (let subband: u32 = 0; subband < 32; subband++, out += ROW) {
      for (let channel: u32 = 0; channel < channels; channel++) {
        const band = bandAt(work, subband, channel);
        const steps = band.steps;
        // Three samples of 3, 5 or 9 steps share one code.
        const isGrouped = steps === 3 || steps === 5 || steps === 9;
        const width = 32 - clz(isGrouped ? steps * steps * steps : steps);
        if (subband < subbands) {
          const scale = load<f32>(band.scales + 4 * (triple >> 2));
          let code = unsigned(top, at, width);
          for (let i: u32 = 0; i < 3; i++) {
            const level = isGrouped ? code % steps : unsigned(top, at + i * width, width);
            if (isGrouped) code /= steps;
            store<f32>(out + channel * channelStep + 16 * i, scale * <f32>(<i32>(2 * level + 1 - steps)));
          }
        }
        if (subband < bound || channel === channels - 1) at += isGrouped ? width : 3 * width;
      }
    }
  }
}
