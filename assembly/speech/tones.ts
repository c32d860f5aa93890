// The per-frame loops that look for tones. Rows are `cols` linear energies.
import { argmax_f32 } from './speech';

/** For each row with one `lag` rows on: how far the two differ, as a share of their sum. Silence differs by 1. */
export function row_change_f32(x: usize, rows: u32, cols: u32, lag: u32, out: usize): void {
  const step = 4 * cols;
  for (let row = lag; row < rows; row++, out += 4) {
    const end = x + step;
    let differences = f32x4.splat(0);
    let sums = differences;
    for (; x + 16 <= end; x += 16) {
      const later = v128.load(x + lag * step);
      differences = f32x4.add(differences, f32x4.abs(f32x4.sub(v128.load(x), later)));
      sums = f32x4.add(sums, f32x4.add(v128.load(x), later));
    }
    let both = f32x4.add(
      v128.shuffle<f32>(differences, sums, 0, 4, 1, 5),
      v128.shuffle<f32>(differences, sums, 2, 6, 3, 7),
    );
    both = f32x4.add(both, v128.shuffle<f32>(both, both, 2, 3, 0, 1));
    let difference = f32x4.extract_lane(both, 0);
    let sum = f32x4.extract_lane(both, 1);
    for (; x < end; x += 4) {
      difference += abs(load<f32>(x) - load<f32>(x + lag * step));
      sum += load<f32>(x) + load<f32>(x + lag * step);
    }
    store<f32>(out, sum > 0 ? difference / sum : 1);
  }
}

/** Lists the start and end of each run of at least `least` values under `limit`, and returns the number of runs. */
export function runs_below_f32(x: usize, length: u32, limit: f32, least: u32, out: usize): u32 {
  let count: u32 = 0;
  for (let i: u32 = 0, from: u32 = 0; i <= length; i++) {
    if (i < length && load<f32>(x + 4 * i) < limit) continue;
    if (i - from >= least) {
      store<u32>(out + 8 * count, from);
      store<u32>(out + 8 * count++, i, 4);
    }
    from = i + 1;
  }
  return count;
}

function isNear(x: f32, level: f32, ratio: f32): bool {
  return x < level * ratio && level < x * ratio;
}

/**
 * Lists the start, end and column of each run of at least `least` rows in which a column stays within `ratio` of a
 * value that was its row's largest. Every `stride`-th row is tried. Returns the number of runs.
 */
export function steady_columns_f32(
  x: usize,
  rows: u32,
  cols: u32,
  ratio: f32,
  least: u32,
  stride: u32,
  out: usize,
): u32 {
  const step = 4 * cols;
  let count: u32 = 0;
  for (let row: u32 = 0, free: u32 = 0; row < rows; row += stride) {
    if (row < free) continue;
    const column = argmax_f32(x + row * step, cols);
    const first = x + 4 * column;
    const level = load<f32>(first + row * step);
    let from = row;
    let to = row + 1;
    while (from > free && isNear(load<f32>(first + (from - 1) * step), level, ratio)) from--;
    while (to < rows && isNear(load<f32>(first + to * step), level, ratio)) to++;
    if (to - from < least) continue;
    store<u32>(out + 12 * count, from);
    store<u32>(out + 12 * count, to, 4);
    store<u32>(out + 12 * count++, column, 8);
    free = to;
  }
  return count;
}
