import { Matrix as Dense, solve as plainSolve } from 'ml-matrix';
import { expect, test } from 'vitest';
import { identity } from '../../src/clustering/members.js';
import { factorise, packTriangle, solve, solveForward } from '../../src/numeric/cholesky.js';
import { withDeltas } from '../../src/numeric/deltas.js';
import { multiply, transposed } from '../../src/numeric/matrix.js';
import { emptyRanking, offer } from '../../src/numeric/select.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';
import { sum } from '../support/vectors.js';

const arena = Arena.create();

test('Cholesky solves match float64, also when only the ridge gives the matrix full rank', () => {
  forAll([size(1, 6), size(1, 60)], (random, panels, rank) => {
    const n = 8 * panels;
    const roots = randomMatrix(arena, random, n, rank);
    const matrix = multiply(arena, roots, transposed(roots));
    const right = randomMatrix(arena, random, 1, n).data;
    const expected = plainSolve(
      new Dense(toRows(matrix)).add(Dense.eye(n, n, 0.5)),
      Dense.columnVector(right),
    ).to1DArray();
    const factor = factorise(arena, packTriangle(arena, matrix), n, 0.5);
    const [solved, whitened] = [0, 1].map(() => arena.matrix(1, n, right).data);
    solve(arena, factor, solved);
    expectClose(solved, expected, 1e-3);
    solveForward(arena, factor, whitened);
    expect(sum(whitened.map((x) => x * x))).toBeCloseTo(sum(expected.map((x, i) => x * right[i])), 2);
  });
});

test('deltas are differences of the neighbouring frames, with the ends repeated', () => {
  forAll([size(1, 9), size(0, 3), size(1, 3), size(1, 3)], (random, rows, first, statics, deltas) => {
    const x = randomMatrix(arena, random, rows, 15);
    const plain = toRows(x).map((frame) => frame.slice(first));
    const at = (t) => plain[Math.min(rows - 1, Math.max(0, t))];
    const expected = plain.flatMap((frame, t) => [
      ...frame.slice(0, 4 * statics),
      ...at(t + 1)
        .slice(0, 4 * deltas)
        .map((value, j) => value - at(t - 1)[j]),
    ]);
    const out = withDeltas(arena, x, first, identity(rows, arena.i32(rows)), {
      statics: 4 * statics,
      deltas: 4 * deltas,
    });
    expectClose(out.data, expected, 1e-6);
  });
});

test('a ranking keeps the best offers above its floor, and the earlier of a tie', () => {
  forAll([size(1, 5), size(1, 40), size(1, 7)], (random, rows, cols, count) => {
    const ranking = emptyRanking(arena, rows, count, 1);
    const offers = [0, 1].map(() =>
      arena.matrix(
        rows,
        cols,
        Array.from({ length: rows * cols }, () => random.below(6)),
      ),
    );
    const ids = identity(2 * cols, arena.i32(2 * cols));
    for (const [k, scores] of offers.entries())
      offer(arena, ranking, scores, identity(rows, arena.i32(rows)), ids.subarray(k * cols));
    for (let i = 0; i < rows; i++) {
      const all = offers.flatMap((scores) => toRows(scores)[i]);
      const best = [...all.keys()].filter((j) => all[j] > 1).sort((a, b) => all[b] - all[a]);
      expect([...ranking.ids.subarray(i * count, (i + 1) * count)]).toEqual(
        [...best, ...Array(count).fill(-1)].slice(0, count),
      );
    }
  });
});
