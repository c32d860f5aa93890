import fc from 'fast-check';
import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { multiply, multiplyInto, row, rowRange, transposed } from '../../src/numeric/matrix.js';
import { addScaled, dot, normaliseRows } from '../../src/numeric/vector.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';

const arena = Arena.create();

test('the product matches float64 for any shape and transposition', () => {
  const shapes = [size(1, 21), size(1, 70), size(1, 37), fc.boolean(), fc.boolean()];
  forAll(shapes, (random, rows, depth, cols, flipA, flipB) => {
    const operand = (r, c, flip) => {
      const stored = flip ? randomMatrix(arena, random, c, r) : randomMatrix(arena, random, r, c);
      const plain = new Matrix(toRows(stored));
      return flip ? [transposed(stored), plain.transpose()] : [stored, plain];
    };
    const [a, plainA] = operand(rows, depth, flipA);
    const [b, plainB] = operand(depth, cols, flipB);
    const out = multiply(arena, a, b);
    expectClose(out.data, plainA.mmul(plainB).to1DArray(), 1e-4);
    multiplyInto(arena, out, a, b, true);
    expectClose(out.data, plainA.mmul(plainB).mul(2).to1DArray(), 2e-4);
  });
});

test('a row of a product does not depend on the other rows or on blocking', () => {
  const check = (random, index) => {
    const a = randomMatrix(arena, random, 90, 700);
    const b = randomMatrix(arena, random, 700, 203);
    const alone = multiply(arena, rowRange(a, index, index + 1), b);
    expect(row(multiply(arena, a, b), index)).toEqual(alone.data);
    expectClose(alone.data, new Matrix([toRows(a)[index]]).mmul(new Matrix(toRows(b))).to1DArray(), 1e-3);
  };
  forAll([size(0, 89)], check, 3);
});

test('vector kernels match float64', () => {
  forAll([size(1, 50)], (random, length) => {
    const pair = randomMatrix(arena, random, 2, length);
    const [x, y] = toRows(pair);
    expect(dot(arena, row(pair, 0), row(pair, 1))).toBeCloseTo(
      x.reduce((sum, v, i) => sum + v * y[i], 0),
      4,
    );
    addScaled(arena, row(pair, 0), row(pair, 1), 2, -3);
    expectClose(pair.data, [...x.map((v, i) => 2 * y[i] - 3 * v), ...y], 1e-5);
    normaliseRows(arena, pair);
    expectClose(
      row(pair, 1),
      y.map((v) => v / Math.hypot(...y)),
      1e-6,
    );
  });
});

test('a scope reuses its memory, zeroed, and leaves outer arrays alone', () => {
  const fresh = Arena.create();
  let kept: Float32Array;
  const first = fresh.scope((scratch) => {
    const x = scratch.f32(1001).fill(7);
    kept = fresh.f32(3).fill(1);
    return x.byteOffset;
  });
  const again = fresh.f32(1001);
  expect(again.byteOffset).toBe(first);
  expect(again.every((value) => value === 0)).toBe(true);
  expect([...kept]).toEqual([1, 1, 1]);
});

test('kernels refuse arrays from outside an arena', () => {
  expect(() => dot(arena, new Float32Array(4), arena.f32(4))).toThrow(/arena/);
});
