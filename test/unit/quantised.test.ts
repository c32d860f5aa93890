import { expect, test } from 'vitest';
import { dotRows, packedRowRange, packRows, quantise, quantisedRange } from '../../src/numeric/quantised.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';

const arena = Arena.create();
const plainDots = (a, b) => a.flatMap((x) => b.map((y) => x.reduce((sum, value, k) => sum + value * y[k], 0)));

test('the int16 product matches float64 within its stated error', () => {
  forAll([size(1, 13), size(1, 300), size(1, 27)], (random, rows, depth, cols) => {
    const a = randomMatrix(arena, random, rows, depth);
    const b = randomMatrix(arena, random, cols, depth);
    expectClose(dotRows(arena, a, packRows(arena, b)).data, plainDots(toRows(a), toRows(b)), 1e-4 * (depth + 8));
  });
});

test('ranges of rows give the same numbers as the whole', () => {
  forAll([size(0, 9), size(9, 30)], (random, i, to) => {
    const x = quantise(arena, randomMatrix(arena, random, 30, 19));
    const packed = packRows(arena, x);
    const part = dotRows(arena, quantisedRange(x, i, i + 1), packedRowRange(packed, 8, to));
    expect(part.data).toEqual(dotRows(arena, x, packed).data.subarray(30 * i + 8, 30 * i + to));
  });
});

test('spikes, flat rows and zeros neither overflow nor give NaN', () => {
  const rows = [[-1e6, ...Array(4095).fill(0)], Array(4096).fill(1e6 / 64), Array(4096).fill(0)];
  const x = arena.matrix(3, 4096, rows.flat());
  expectClose(dotRows(arena, x, packRows(arena, x)).data, plainDots(rows, rows), 1e9);
});
