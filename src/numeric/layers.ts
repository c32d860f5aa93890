// The layers of a network. Frames are rows.
import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** Int8 weights, laid out once for this runtime's kernel. */
export interface Dense {
  depth: number;
  cols: number;
  panels: Uint8Array;
  /** How many inputs at a time can be summed in 16 bits, which is the fast way on many processors. */
  run: number;
  /** For every 8 outputs: their scales, the sums of their weights, and their biases. */
  columns: Float32Array;
}

export interface DenseOptions {
  /** Input rows between the starts of two outputs. An output takes as many input rows as its weights span. */
  stride?: number;
  /** Leaves out the ReLU. */
  linear?: boolean;
  /** Adds to `out`. */
  residual?: boolean;
}

const STRIP_BYTES = 14336;
const DEEPEST = 1280;
/** V8 moves to its fast tier only between calls. */
const CALL_ROWS = 40;

/** Output j is `scales[j]` · (row j of `weights` · input) + `biases[j]`. */
export function packDense(arena: Arena, weights: Int8Array, scales: Float32Array, biases: Float32Array): Dense {
  const cols = scales.length;
  const depth = weights.length / cols;
  if (cols % 16 !== 0 || depth % 16 !== 0 || depth > DEEPEST) throw new RangeError(`no kernel for ${depth}×${cols}`);
  const layer = { depth, cols, panels: arena.u8(2 * weights.length), columns: arena.f32(3 * cols) };
  return arena.scope((scratch) => {
    const copy = scratch.u8(weights.length);
    copy.set(new Uint8Array(weights.buffer, weights.byteOffset, weights.length));
    scratch.kernels.pack_dense_i8(pointer(copy), cols, depth, pointer(layer.panels));
    for (let j = 0; j < cols; j++) {
      const at = 3 * j - 2 * (j % 8);
      layer.columns[at] = scales[j];
      layer.columns[at + 8] = scales[j] * scratch.kernels.sum_i8(pointer(copy) + j * depth, depth);
      layer.columns[at + 16] = biases[j];
    }
    return { ...layer, run: scratch.kernels.run_i8(pointer(copy), cols, depth) };
  });
}

/** Fills `out`, through a ReLU unless told otherwise. Each input is rounded to 7 bits over its own range. */
export function dense(arena: Arena, out: Matrix, x: Matrix, layer: Dense, options: DenseOptions = {}): Matrix {
  const { stride = 1, linear = false, residual = false } = options;
  const step = 4 * stride * x.cols;
  arena.scope((scratch) => {
    const strip = pointer(scratch.blankI16(STRIP_BYTES / 2));
    for (let i = 0; i < out.rows; i += CALL_ROWS) {
      arena.kernels.dense_i8_5x8(
        pointer(x.data) + i * step,
        step,
        Math.min(CALL_ROWS, out.rows - i),
        layer.depth,
        layer.run,
        pointer(layer.panels),
        pointer(layer.columns),
        layer.cols,
        linear ? -Infinity : 0,
        residual,
        pointer(out.data) + 4 * i * out.cols,
        strip,
      );
    }
  });
  return out;
}

/** Each column over three rows that lie `dilation` apart, with zeros past the ends. `taps` has three rows. */
export function depthwise(arena: Arena, x: Matrix, taps: Float32Array, dilation: number): Matrix {
  const out = arena.blankMatrix(x.rows, x.cols);
  const zeros = pointer(arena.f32(x.cols));
  arena.kernels.depthwise_f32(pointer(x.data), x.rows, x.cols, pointer(taps), dilation, zeros, pointer(out.data));
  return out;
}

/** out = (x − mean) · factor, with the difference kept within `limits`. */
export function centreAndClamp(
  arena: Arena,
  out: Matrix,
  x: Matrix,
  mean: Float32Array,
  [least, most]: readonly [number, number],
  factor: number,
): void {
  const { rows, cols, data } = x;
  arena.kernels.centre_clamp_f32(pointer(data), rows, cols, pointer(mean), least, most, factor, pointer(out.data));
}

/** Every `run` rows of `x` fill a row of `out` from column `at` on: their columns' sums, and then the sums of squares. */
export function sumMoments(arena: Arena, out: Matrix, at: number, { rows, cols, data }: Matrix, run: number): void {
  arena.kernels.sum_moments_f32(pointer(data), rows, cols, run, pointer(out.data) + 4 * at, 4 * out.cols);
}

/** Each row starts with `count` means and as many mean squares. Those become √(variance + floor), about the mean or 0. */
export function toDeviations(arena: Arena, x: Matrix, count: number, aboutMean: boolean, floor: number): void {
  for (let i = 0; i < x.rows; i++)
    arena.kernels.deviations_f32(pointer(x.data) + 4 * i * x.cols, count, Number(aboutMean), floor);
}

/** Adds `bias` to every row, in place. */
export function addBias(arena: Arena, { rows, cols, data }: Matrix, bias: Float32Array): void {
  arena.kernels.bias_f32(pointer(data), rows, cols, pointer(bias));
}
