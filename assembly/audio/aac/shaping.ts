// AAC's temporal noise shaping: all-pole filters that run along the spectrum.
import { unsigned } from '../bits';
import { Bands, Channel, FAILED, Tables } from './channel';

const HIGHEST_ORDER: u32 = 12;

/** Takes the filter in `weights` from order `order` to the next. */
function addReflection(weights: usize, order: u32, reflection: f32): void {
  for (let low = weights, high = weights + 4 * order - 4; low <= high; low += 4, high -= 4) {
    const a = load<f32>(low);
    const b = load<f32>(high);
    store<f32>(low, a + reflection * b);
    store<f32>(high, b + reflection * a);
  }
  store<f32>(weights + 4 * order, reflection);
}

function filter(weights: usize, order: u32, x: usize, count: u32, step: i32): void {
  for (let done: u32 = 0; done < count; done++, x += step) {
    let sum = load<f32>(x);
    for (let i = min(done, order); i > 0; i--) sum -= load<f32>(weights + 4 * i - 4) * load<f32>(x - step * i);
    store<f32>(x, sum);
  }
}

/** Reads the filters. They come before the lines but act last, so they are applied only if `work` is not 0. */
export function shapeNoise(t: Tables, c: Channel, top: usize, at: u32, work: usize): u32 {
  const bands = changetype<Bands>(c.bands);
  const isLong = <u32>(c.windows === 1);
  const mostBands = min(bands.mostShaped, c.bandCount);
  for (let window: u32 = 0; window < c.windows; window++) {
    let filters = unsigned(top, at, 1 + isLong);
    at += 1 + isLong;
    if (filters === 0) continue;
    const isFine = unsigned(top, at++, 1);
    for (let high = bands.count, low = high; filters > 0; filters--, high = low) {
      low = high - min(high, unsigned(top, at, 4 + 2 * isLong));
      const order = unsigned(top, at + 4 + 2 * isLong, 3 + 2 * isLong);
      at += 7 + 4 * isLong;
      if (order > HIGHEST_ORDER) return FAILED;
      if (order === 0) continue;
      const isDownward = unsigned(top, at, 1) === 1;
      const width = 3 + isFine - unsigned(top, at + 1, 1);
      at += 2;
      for (let i: u32 = 0; i < order; i++, at += width) {
        const code = <i32>(unsigned(top, at, width) << (32 - width)) >> (32 - width);
        if (work !== 0) addReflection(work, i, load<f32>(t.reflections + 64 * isFine + 4 * (code + 8)));
      }
      if (work === 0) continue;
      const from = c.edge(min(low, mostBands));
      const to = c.edge(min(high, mostBands));
      filter(work, order, c.lines + 512 * window + 4 * (isDownward ? to - 1 : from), to - from, isDownward ? -4 : 4);
    }
  }
  return at;
}
