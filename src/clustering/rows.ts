// The rows and columns of the vectors, as the back end takes them.
import { type Matrix, rowRange } from '../numeric/matrix.js';
import { normaliseRows } from '../numeric/vector.js';
import { mix } from '../random.js';
import { type Arena, pointer } from '../runtime/arena.js';
import type { Runner } from '../runtime/runner.js';
import { type Block, blocks, defineTask } from '../runtime/task.js';

const MOST_ROWS = 2 ** 24;
const BLOCK = 8192;

/** Shuffles rows by a hash of their values, so that neither the order nor the names of clips can decide a tie. */
export function inOwnOrder({ cols, data }: Matrix, rows: Int32Array): Int32Array {
  const bits = new Int32Array(data.buffer, data.byteOffset, data.length);
  const keys = new Float64Array(rows.length);
  for (let place = 0; place < rows.length; place++) {
    let hash = 0;
    for (let at = rows[place] * cols, end = at + Math.min(cols, 32); at < end; at++)
      hash = (Math.imul(hash, 31) + bits[at]) | 0;
    keys[place] = (mix(hash) >>> 3) * MOST_ROWS + place;
  }
  keys.sort();
  return rows.map((_, i) => rows[keys[i] % MOST_ROWS]);
}

export const paddedWidth = ({ from, to }: Block): number => 8 * Math.ceil((to - from) / 8);

/** Some rows and columns of the vectors. Making their unit rows again costs little, and keeping them costs a matrix. */
export interface Selection {
  vectors: Matrix;
  rows: Int32Array;
  view: Block;
}

function writeUnitRows(arena: Arena, out: Matrix, { vectors, rows, view }: Selection): Matrix {
  const [from, to, width] = [pointer(vectors.data) + 4 * view.from, pointer(out.data), view.to - view.from];
  for (let i = 0; i < rows.length; i++) {
    arena.kernels.copy_f32(from + 4 * rows[i] * vectors.cols, width, to + 4 * i * out.cols);
    for (let j = width; j < out.cols; j++) out.data[i * out.cols + j] = 0;
  }
  normaliseRows(arena, out);
  return out;
}

export function unitRows(arena: Arena, vectors: Matrix, rows: Int32Array, view: Block): Matrix {
  return writeUnitRows(arena, arena.blankMatrix(rows.length, paddedWidth(view)), { vectors, rows, view });
}

/** The network's two views as unit rows: its voices, which are the first `edge` columns, and its timbres. */
export function voicesAndTimbres(arena: Arena, vectors: Matrix, rows: Int32Array, edge: number): Matrix[] {
  return [
    { from: 0, to: edge },
    { from: edge, to: vectors.cols },
  ].map((view) => unitRows(arena, vectors, rows, view));
}

export const copyUnitRows = defineTask<Selection & { out: Matrix }, void>('copyUnitRows', ({ scratch }, job) => {
  writeUnitRows(scratch, job.out, job);
});

/** Fills `out` with the first unit rows of a selection, on all threads. */
export async function fillUnitRows(engine: Runner, out: Matrix, selection: Selection): Promise<void> {
  const jobs = blocks(out.rows, BLOCK).map(({ from, to }) => ({
    ...selection,
    rows: selection.rows.slice(from, to),
    out: rowRange(out, from, to),
  }));
  await engine.map(copyUnitRows, jobs);
}
