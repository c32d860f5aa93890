// Large int16 products, cut into bands of rows for all threads.
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { type Block, blocks, defineTask } from '../runtime/task.js';
import type { Matrix } from './matrix.js';
import {
  dotRows,
  type PackedRows,
  packedRowRange,
  packRows,
  type Quantised,
  quantise,
  quantisedRange,
} from './quantised.js';

const BAND = 128;

interface Band {
  left: Quantised;
  right: PackedRows;
  out: Matrix;
  rows: Block;
}

export const productBand = defineTask<Band, void>('productBand', ({ scratch }, { left, right, out, rows }) => {
  const { cols, data } = dotRows(scratch, quantisedRange(left, rows.from, rows.to), right);
  for (let i = rows.from, at = 0; i < rows.to; i++, at += cols)
    out.data.set(data.subarray(at, at + cols), i * out.cols);
});

/** a · bᵀ. */
export async function rowProducts(engine: Engine, arena: Arena, a: Matrix, b: Matrix): Promise<Matrix> {
  const out = arena.matrix(a.rows, b.rows);
  await arena.scopeAsync((scratch) => {
    const [left, right] = [quantise(scratch, a), packRows(scratch, b)];
    return engine.map(
      productBand,
      blocks(a.rows, BAND).map((rows) => ({ left, right, out, rows })),
    );
  });
  return out;
}

/** The lower triangle of a · aᵀ. What lies above it is not to be relied on. */
export async function lowerGram(engine: Engine, arena: Arena, a: Matrix): Promise<Matrix> {
  const out = arena.matrix(a.rows, a.rows);
  await arena.scopeAsync((scratch) => {
    const left = quantise(scratch, a);
    const right = packRows(scratch, left);
    // The longest bands go first, so that the threads finish together.
    const bands = blocks(a.rows, BAND).reverse();
    return engine.map(
      productBand,
      bands.map((rows) => ({ left, right: packedRowRange(right, 0, rows.to), out, rows })),
    );
  });
  return out;
}
