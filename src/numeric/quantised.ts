import { type Arena, pointer } from '../runtime/arena.js';
import { type Matrix, PANEL, tiles } from './matrix.js';

/**
 * Rows rounded to int16, each on its own scale. Their dot products run at twice the float32 rate, with an error of
 * about 10⁻⁵ × the product of the two rows' lengths.
 */
export interface Quantised {
  rows: number;
  /** Values per stored row: the columns, padded with zeros to a multiple of 8. */
  depth: number;
  values: Int16Array;
  scales: Float32Array;
}

/** Quantised rows laid out once as the right-hand side of `dotRowsInto`. */
export interface PackedRows {
  rows: number;
  depth: number;
  panels: Int16Array;
  scales: Float32Array;
}

const padded = (count: number): number => Math.ceil(count / PANEL) * PANEL;

export function emptyQuantised(arena: Arena, rows: number, cols: number): Quantised {
  return { rows, depth: padded(cols), values: arena.blankI16(rows * padded(cols)), scales: arena.f32(rows) };
}

export function quantiseInto(arena: Arena, out: Quantised, { rows, cols, data }: Matrix): void {
  arena.kernels.quantise_f32_i16(pointer(data), rows, cols, pointer(out.values), pointer(out.scales));
}

export function quantise(arena: Arena, matrix: Matrix): Quantised {
  const out = emptyQuantised(arena, matrix.rows, matrix.cols);
  quantiseInto(arena, out, matrix);
  return out;
}

export function quantisedRange({ depth, values, scales }: Quantised, from: number, to: number): Quantised {
  return {
    rows: to - from,
    depth,
    values: values.subarray(from * depth, to * depth),
    scales: scales.subarray(from, to),
  };
}

export function packRows(arena: Arena, source: Matrix | Quantised): PackedRows {
  const depth = 'depth' in source ? source.depth : padded(source.cols);
  const panels = arena.blankI16(padded(source.rows) * depth);
  const scales = arena.f32(padded(source.rows));
  arena.scope((scratch) => {
    const quantised = 'depth' in source ? source : quantise(scratch, source);
    arena.kernels.pack_f32_x8(pointer(quantised.values), 4, 2 * depth, depth / 2, source.rows, pointer(panels));
    scales.set(quantised.scales);
  });
  return { rows: source.rows, depth, panels, scales };
}

/** Rows `from` up to `to`; `from` must be a multiple of 8. */
export function packedRowRange({ depth, panels, scales }: PackedRows, from: number, to: number): PackedRows {
  return { rows: to - from, depth, panels: panels.subarray(from * depth), scales: scales.subarray(from) };
}

/** out[i][j] = row i of `left` · row j of `right`. */
export function dotRowsInto(arena: Arena, out: Matrix, left: Matrix | Quantised, right: PackedRows): void {
  arena.scope((scratch) => {
    const { rows, depth, values, scales } = 'depth' in left ? left : quantise(scratch, left);
    if (depth !== right.depth || out.rows !== rows || out.cols !== right.rows) {
      throw new RangeError(
        `cannot pair ${rows}×${depth} with ${right.rows}×${right.depth} into ${out.rows}×${out.cols}`,
      );
    }
    const strip = pointer(scratch.blankI16(4 * depth));
    tiles(rows, depth / 2, out.cols, (i, height, j, width) =>
      arena.kernels.gemm_i16_4x8(
        pointer(values) + 2 * i * depth,
        pointer(scales) + 4 * i,
        pointer(right.panels) + 2 * j * depth,
        pointer(right.scales) + 4 * j,
        pointer(out.data) + 4 * (i * out.cols + j),
        4 * out.cols,
        height,
        depth / 2,
        width,
        strip,
      ),
    );
  });
}

export function dotRows(arena: Arena, left: Matrix | Quantised, right: PackedRows): Matrix {
  const out = arena.blankMatrix(left.rows, right.rows);
  dotRowsInto(arena, out, left, right);
  return out;
}
