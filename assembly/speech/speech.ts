// The per-frame loops of speech detection and screening. They are here, not for their vectors, but because a run is
// over before V8 has paid off the cost of optimising such loops in JavaScript.

/** The index of the first largest value. */
export function argmax_f32(x: usize, length: u32): u32 {
  let best: u32 = 0;
  let largest = load<f32>(x);
  for (let i: u32 = 1; i < length; i++) {
    const value = load<f32>(x + 4 * i);
    if (value > largest) {
      best = i;
      largest = value;
    }
  }
  return best;
}

/** Entry `i` of `counts`, which start at zero, becomes the number of values above `top − (i + 1)·step`. */
export function count_above_f32(x: usize, length: u32, top: f32, step: f32, counts: usize, steps: u32): void {
  for (const end = x + 4 * length; x < end; x += 4) {
    const index = <u32>((top - load<f32>(x)) / step);
    if (index < steps) store<u32>(counts + 4 * index, load<u32>(counts + 4 * index) + 1);
  }
  for (let p = counts + 4; p < counts + 4 * steps; p += 4) store<u32>(p, load<u32>(p) + load<u32>(p - 4));
}

/**
 * Lists the indices within `margin` of a value that reaches `threshold`, and returns their count. `mean` gets the
 * mean of those values.
 */
export function select_above_f32(x: usize, length: i32, threshold: f32, margin: i32, out: usize, mean: usize): i32 {
  let count = 0;
  let next = 0;
  let sum: f64 = 0;
  let above = 0;
  for (let i = 0; i < length; i++, x += 4) {
    if (load<f32>(x) < threshold) continue;
    sum += load<f32>(x);
    above++;
    for (next = max(next, i - margin); next <= min(i + margin, length - 1); next++) store<i32>(out + 4 * count++, next);
  }
  store<f32>(mean, <f32>(sum / above));
  return count;
}

/**
 * Each band is four neighbouring columns of `rows` spectra, `step` bytes apart. It becomes a row of `out`: for each
 * spectrum, the sum of (power + floor / 10) / (the column's mean + floor). Bands whose means all stay below the floor
 * are left out. Returns the number of rows.
 */
export function whiten_bands_f32(x: usize, step: usize, rows: u32, bands: u32, floor: f32, out: usize): u32 {
  let count: u32 = 0;
  for (; bands > 0; bands--, x += 16) {
    const end = x + step * rows;
    let sums = f32x4.splat(0);
    for (let p = x; p < end; p += step) sums = f32x4.add(sums, v128.load(p));
    const means = f32x4.div(sums, f32x4.splat(<f32>rows));
    if (!v128.any_true(f32x4.gt(means, f32x4.splat(floor)))) continue;
    for (let p = x; p < end; p += step, out += 4) {
      const ratios = f32x4.div(f32x4.add(v128.load(p), f32x4.splat(floor / 10)), f32x4.add(means, f32x4.splat(floor)));
      const pairs = f32x4.add(ratios, v128.shuffle<f32>(ratios, ratios, 2, 3, 0, 1));
      store<f32>(out, f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
    }
    count++;
  }
  return count;
}

/** The sum of squares that is left of a matrix once its row means and column means are taken off. */
export function interaction_f32(x: usize, rows: u32, cols: u32): f64 {
  let squares: f64 = 0;
  let total: f64 = 0;
  for (let i: u32 = 0; i < rows; i++) {
    let sum: f64 = 0;
    for (let j: u32 = 0; j < cols; j++) {
      const value = <f64>load<f32>(x + 4 * (i * cols + j));
      sum += value;
      squares += value * value;
    }
    squares -= (sum * sum) / cols;
    total += sum;
  }
  for (let j: u32 = 0; j < cols; j++) {
    let sum: f64 = 0;
    for (let i: u32 = 0; i < rows; i++) sum += load<f32>(x + 4 * (i * cols + j));
    squares -= (sum * sum) / rows;
  }
  return squares + (total * total) / (rows * cols);
}
