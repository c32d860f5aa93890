// Layer III's joint stereo, on the scaled lines of both channels.
import { add, mul, sub } from '../vectors';
import { Granule } from './granule';
import { LINES, Tables } from './layout';

/** Turns middle and side into left and right, from line `from` up to `to`. Both are even. */
export function middleSide(left: usize, right: usize, from: u32, to: u32): void {
  const half = f32x4.splat(0.70710678);
  for (let i = 4 * from; i < 4 * to; i += 8) {
    const middle = mul(v128.load64_zero(left + i), half);
    const side = mul(v128.load64_zero(right + i), half);
    v128.store64_lane(left + i, add(middle, side), 0);
    v128.store64_lane(right + i, sub(middle, side), 0);
  }
}

function isSilent(x: usize, from: u32, to: u32): bool {
  for (let i = from; i < to; i++) if (load<f32>(x + 4 * i) !== 0) return false;
  return true;
}

/**
 * Above the right channel's last line, its scale factors say how the left channel's lines are shared between the two.
 * Each short window has its own last line. `g` is the right channel.
 */
export function intensityStereo(t: Tables, g: Granule, left: usize, right: usize, mpeg1: bool, withSide: bool): void {
  let bands: u32 = 0;
  while (g.edge(bands) < LINES) bands++;
  const windows: u32 = g.isShort ? 3 : 1;
  const pans = t.pans + (mpeg1 ? 0 : 256 + 256 * (g.compress & 1));
  let sounding: u32 = 0;
  for (let band = bands - 1; <i32>band >= 0; band--) {
    const from = g.edge(band);
    const to = g.edge(band + 1);
    const window: u32 = band < g.longBands ? 7 : 1 << ((band - g.longBands) % 3);
    if (!isSilent(right, from, to)) sounding |= window;
    // The top band takes the position of the one below it, or the centre if that has lines of its own.
    const source = band + windows >= bands ? band - windows : band;
    const isCentred = source < band && !isSilent(right, g.edge(source), g.edge(source + 1));
    const factor: u32 = isCentred ? (mpeg1 ? 3 : 0) : load<u8>(g.factors + source);
    const position = factor & 127;
    if (sounding & window || (mpeg1 ? position >= 7 : factor !== position)) {
      if (withSide) middleSide(left, right, from, to);
      continue;
    }
    for (let i = 4 * from; i < 4 * to; i += 4) {
      const line = load<f32>(left + i);
      store<f32>(left + i, line * load<f32>(pans + 8 * position));
      store<f32>(right + i, line * load<f32>(pans + 8 * position, 4));
    }
  }
}
