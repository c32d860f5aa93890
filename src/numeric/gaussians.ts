import { type Arena, pointer } from '../runtime/arena.js';
import { type Matrix, PANEL, type Packed } from './matrix.js';

/** Each row of `out` becomes [z, z²] for z = (frame − centre) · scale. `centre` and `scale` are half a row long. */
export function momentsInto(
  arena: Arena,
  out: Matrix,
  frames: Matrix,
  centre: Float32Array,
  scale: Float32Array,
): void {
  const { rows, cols, data } = frames;
  arena.kernels.moments_f32(pointer(data), rows, cols, pointer(centre), pointer(scale), pointer(out.data));
}

/** Row i of scores + bias becomes probabilities, whose log-normaliser is peaks[i] + log(sums[i]). */
export function softmaxRows(
  arena: Arena,
  { rows, cols, data }: Matrix,
  bias: Float32Array,
  peaks: Float32Array,
  sums: Float32Array,
): void {
  arena.kernels.softmax_f32_x8(pointer(data), rows, cols, pointer(bias), pointer(peaks), pointer(sums));
}

/** counts += the column sums of `posteriors`; sums += posteriorsᵀ · frames. Posteriors up to `least` count as 0. */
export function accumulate(
  arena: Arena,
  counts: Float32Array,
  sums: Matrix,
  posteriors: Matrix,
  frames: Matrix,
  least: number,
): void {
  arena.kernels.accumulate_f32(
    pointer(posteriors.data),
    posteriors.rows,
    posteriors.cols,
    least,
    pointer(frames.data),
    4 * frames.cols,
    sums.cols,
    pointer(counts),
    pointer(sums.data),
  );
}

/**
 * log |(a + b) / n| for each column b of `others`, where n is the first value of a + b. All are the lower triangles,
 * row by row, of positive-definite matrices of `size` rows.
 */
export function pooledLogDeterminants(arena: Arena, a: Float32Array, others: Packed, size: number): Float64Array {
  return arena.scope((scratch) => {
    const { depth, cols, panels } = others;
    const out = scratch.f64(cols + 3);
    const factors = scratch.f32(4);
    const work = pointer(scratch.f32(4 * (depth + size)));
    for (let j = 0; j < cols; j += 4) {
      const at = (j - (j % PANEL)) * depth + (j % PANEL);
      for (let lane = 0; lane < 4; lane++) factors[lane] = 1 / (a[0] + panels[at + lane]);
      arena.kernels.determinants_f32_x4(
        pointer(a),
        pointer(panels) + 4 * at,
        size,
        pointer(factors),
        pointer(out) + 8 * j,
        work,
      );
    }
    return out.subarray(0, cols).map(Math.log);
  });
}
