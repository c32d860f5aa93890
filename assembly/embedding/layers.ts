// What a network does to its frames between dense layers. Rows have a multiple of 4 columns.

/** out = (x − mean) · factor for each row, with the difference kept between `least` and `most`. */
export function centre_clamp_f32(
  x: usize,
  rows: i32,
  cols: i32,
  mean: usize,
  least: f32,
  most: f32,
  factor: f32,
  out: usize,
): void {
  const width: usize = 4 * <usize>cols;
  for (let i = 0; i < rows; i++, x += width, out += width) {
    for (let at: usize = 0; at < width; at += 16) {
      const centred = f32x4.sub(v128.load(x + at), v128.load(mean + at));
      const limited = f32x4.pmin(f32x4.pmax(centred, f32x4.splat(least)), f32x4.splat(most));
      v128.store(out + at, f32x4.mul(limited, f32x4.splat(factor)));
    }
  }
}

/** Each column's sum over the rows `dilation` before, here and after, by three rows of `taps`. `zeros` is one row. */
export function depthwise_f32(
  x: usize,
  rows: i32,
  cols: i32,
  taps: usize,
  dilation: i32,
  zeros: usize,
  out: usize,
): void {
  const width: usize = 4 * <usize>cols;
  const reach = width * <usize>dilation;
  for (let i = 0; i < rows; i++, x += width, out += width) {
    const before = i >= dilation ? x - reach : zeros;
    const after = i + dilation < rows ? x + reach : zeros;
    for (let at: usize = 0; at < width; at += 16) {
      const early = f32x4.mul(v128.load(before + at), v128.load(taps + at));
      const now = f32x4.mul(v128.load(x + at), v128.load(taps + width + at));
      const late = f32x4.mul(v128.load(after + at), v128.load(taps + 2 * width + at));
      v128.store(out + at, f32x4.add(f32x4.add(early, now), late));
    }
  }
}

/** For every `run` rows, each column's sum and then each column's sum of squares. The runs' are `outStep` bytes apart. */
export function sum_moments_f32(x: usize, rows: i32, cols: i32, run: i32, out: usize, outStep: usize): void {
  const width: usize = 4 * <usize>cols;
  for (; rows > 0; rows -= run, out += outStep) {
    const end = x + width * <usize>min(run, rows);
    for (let at: usize = 0; at < width; at += 16) {
      let sum = f32x4.splat(0);
      let squares = sum;
      for (let row = x + at; row < end; row += width) {
        const value = v128.load(row);
        sum = f32x4.add(sum, value);
        squares = f32x4.add(squares, f32x4.mul(value, value));
      }
      v128.store(out + at, sum);
      v128.store(out + width + at, squares);
    }
    x = end;
  }
}

/** `x` has `count` means and then as many mean squares, which become √(square − share · mean² + floor). */
export function deviations_f32(x: usize, count: i32, share: f32, floor: f32): void {
  const half: usize = 4 * <usize>count;
  for (const end = x + half; x < end; x += 16) {
    const mean = v128.load(x);
    const variance = f32x4.sub(v128.load(x + half), f32x4.mul(f32x4.splat(share), f32x4.mul(mean, mean)));
    v128.store(x + half, f32x4.sqrt(f32x4.add(f32x4.pmax(variance, f32x4.splat(0)), f32x4.splat(floor))));
  }
}

/** x += bias for each row, in place. */
export function bias_f32(x: usize, rows: i32, cols: i32, bias: usize): void {
  const width: usize = 4 * <usize>cols;
  for (let i = 0; i < rows; i++, x += width) {
    for (let at: usize = 0; at < width; at += 16) {
      v128.store(x + at, f32x4.add(v128.load(x + at), v128.load(bias + at)));
    }
  }
}
