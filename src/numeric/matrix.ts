import { type Arena, type Matrix, pointer } from '../runtime/arena.js';
import { addToRow } from './vector.js';

export type { Matrix };

/** A matrix read as its transpose, with no copy. */
export interface Transposed {
  transposeOf: Matrix;
}

/** The right-hand side of a product (depth × cols), laid out once for the kernel. */
export interface Packed {
  depth: number;
  cols: number;
  panels: Float32Array;
}

export const PANEL = 8;
/** Floats of the right-hand side per kernel call: they stay in the second-level cache. */
const CACHED_FLOATS = 65536;
/** Multiplications per kernel call. V8 moves to its fast tier only between calls. */
const CALL_WORK = 1 << 22;

export function row({ cols, data }: Matrix, index: number): Float32Array {
  return data.subarray(index * cols, (index + 1) * cols);
}

/** Rows `from` up to `to`, sharing the same data. */
export function rowRange({ cols, data }: Matrix, from: number, to: number): Matrix {
  return { rows: to - from, cols, data: data.subarray(from * cols, to * cols) };
}

/** A copy of the columns `from` up to `to`, times a factor. */
export function columnRange(arena: Arena, x: Matrix, from: number, to: number, factor = 1): Matrix {
  const [out, rest] = [arena.matrix(x.rows, to - from), { ...x, data: x.data.subarray(from) }];
  for (let i = 0; i < x.rows; i++) addToRow(arena, out, i, rest, i, factor);
  return out;
}

export function selectRows(arena: Arena, matrix: Matrix, indices: ArrayLike<number>): Matrix {
  const out = arena.matrix(indices.length, matrix.cols);
  for (let i = 0; i < out.rows; i++) out.data.set(row(matrix, indices[i]), i * out.cols);
  return out;
}

export function transposed(matrix: Matrix): Transposed {
  return { transposeOf: matrix };
}

function layout(
  operand: Matrix | Transposed,
): [address: number, rows: number, cols: number, down: number, across: number] {
  if ('transposeOf' in operand) {
    const { rows, cols, data } = operand.transposeOf;
    return [pointer(data), cols, rows, 4, 4 * cols];
  }
  return [pointer(operand.data), operand.rows, operand.cols, 4 * operand.cols, 4];
}

export function pack(arena: Arena, b: Matrix | Transposed): Packed {
  const [address, depth, cols, down, across] = layout(b);
  const panels = arena.f32(depth * Math.ceil(cols / PANEL) * PANEL);
  arena.kernels.pack_f32_x8(address, down, across, depth, cols, pointer(panels));
  return { depth, cols, panels };
}

/** Columns `from` up to `to` of a packed matrix; `from` must be a multiple of 8. */
export function packedRange({ depth, panels }: Packed, from: number, to: number): Packed {
  return { depth, cols: to - from, panels: panels.subarray(from * depth) };
}

/** Cuts a product into kernel calls. */
export function tiles(
  rows: number,
  depth: number,
  cols: number,
  visit: (i: number, height: number, j: number, width: number) => void,
): void {
  const width = Math.min(cols, PANEL * Math.max(8, Math.floor(CACHED_FLOATS / PANEL / depth)));
  const height = 4 * Math.ceil(CALL_WORK / 4 / (width * depth));
  for (let j = 0; j < cols; j += width) {
    for (let i = 0; i < rows; i += height) visit(i, Math.min(height, rows - i), j, Math.min(width, cols - j));
  }
}

/** out = a · b, or out += a · b when `add`. */
export function multiplyInto(
  arena: Arena,
  out: Matrix,
  a: Matrix | Transposed,
  b: Matrix | Transposed | Packed,
  add = false,
): void {
  arena.scope((scratch) => {
    const { depth, cols, panels } = 'panels' in b ? b : pack(scratch, b);
    const [address, rows, inner, down, across] = layout(a);
    if (inner !== depth || out.rows !== rows || out.cols !== cols) {
      throw new RangeError(`cannot multiply ${rows}×${inner} by ${depth}×${cols} into ${out.rows}×${out.cols}`);
    }
    if (depth === 0) {
      if (!add) out.data.fill(0);
      return;
    }
    const strip = pointer(scratch.f32(4 * depth));
    tiles(rows, depth, cols, (i, height, j, width) =>
      arena.kernels.gemm_f32_4x8(
        address + i * down,
        down,
        across,
        pointer(panels) + 4 * j * depth,
        pointer(out.data) + 4 * (i * cols + j),
        4 * cols,
        height,
        depth,
        width,
        add,
        strip,
      ),
    );
  });
}

export function multiply(arena: Arena, a: Matrix | Transposed, b: Matrix | Transposed | Packed): Matrix {
  const out = arena.matrix(layout(a)[1], 'panels' in b ? b.cols : layout(b)[2]);
  multiplyInto(arena, out, a, b);
  return out;
}
