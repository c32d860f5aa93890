/**
 * For each of `count` frame numbers t, writes `statics` values of row t, then `deltas` values of row t+1 minus row
 * t−1; the first and last rows stand in for their missing neighbours. Both counts are multiples of 4.
 */
export function deltas_f32_x4(
  x: usize,
  step: usize,
  rows: i32,
  frames: usize,
  count: i32,
  statics: i32,
  deltas: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i++, frames += 4) {
    const t = load<i32>(frames);
    const now = x + <usize>t * step;
    const before = t > 0 ? now - step : now;
    const after = t + 1 < rows ? now + step : now;
    for (let at: usize = 0; at < 4 * <usize>statics; at += 16, out += 16) v128.store(out, v128.load(now + at));
    for (let at: usize = 0; at < 4 * <usize>deltas; at += 16, out += 16) {
      v128.store(out, f32x4.sub(v128.load(after + at), v128.load(before + at)));
    }
  }
}
