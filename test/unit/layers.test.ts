import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { centreAndClamp, dense, depthwise, packDense, sumMoments } from '../../src/numeric/layers.js';
import { Arena, createRuntime } from '../../src/runtime/arena.js';
import { compileModule } from '../../src/runtime/modules.js';
import { forAll, size, toRows } from '../support/arrays.js';
import { sum } from '../support/vectors.js';

const arena = Arena.create();
const normals = (random, count) => Array.from({ length: count }, () => random.normal());

function denseCase(random, rows, depth, cols) {
  // Small weights are summed in 16 bits for longer.
  const largest = random.next() < 0.5 ? 127 : 24;
  return {
    x: normals(random, 2 * rows * depth),
    weights: Int8Array.from({ length: cols * depth }, () => random.below(2 * largest + 1) - largest),
    scales: Float32Array.from({ length: cols }, () => random.between(0.001, 0.01)),
    biases: Float32Array.from(normals(random, cols)),
    before: normals(random, rows * cols),
    options: { stride: 1 + random.below(2), linear: random.next() < 0.5, residual: random.next() < 0.5 },
  };
}

function run(own, { x, weights, scales, biases, before, options }) {
  const [cols, depth] = [scales.length, weights.length / scales.length];
  const out = own.matrix(before.length / cols, cols, before);
  return dense(own, out, own.matrix(x.length / depth, depth, x), packDense(own, weights, scales, biases), options).data;
}

test('a dense layer is the product with inputs rounded to 7 bits', () => {
  forAll([size(1, 47), size(1, 24), size(1, 3)], (random, rows, sixteens, panels) => {
    const [depth, cols] = [16 * sixteens, 16 * panels];
    const given = denseCase(random, rows, depth, cols);
    const { x, weights, scales, biases, before, options } = given;
    const out = run(arena, given);
    for (let i = 0; i < rows; i++) {
      const input = x.slice(i * options.stride * depth).slice(0, depth);
      const step = (Math.max(...input) - Math.min(...input)) / 127;
      for (let j = 0; j < cols; j++) {
        const own = Array.from(weights.subarray(j * depth, (j + 1) * depth), (weight) => weight * scales[j]);
        const exact = sum(own.map((weight, k) => weight * input[k])) + biases[j];
        const expected = (options.linear ? exact : Math.max(0, exact)) + (options.residual ? before[i * cols + j] : 0);
        // Six deviations of the rounding error.
        expect(Math.abs(out[i * cols + j] - expected)).toBeLessThan((6 * step * Math.hypot(...own)) / Math.sqrt(12));
      }
    }
  });
});

test('the largest sums do not saturate', () => {
  const x = Array.from({ length: 1280 }, (_, k) => (k === 0 ? 0 : 127));
  const layer = { scales: new Float32Array(16).fill(1), biases: new Float32Array(16), options: { linear: true } };
  const out = run(arena, { ...layer, x, weights: new Int8Array(16 * 1280).fill(-127), before: Array(16).fill(0) });
  expect([...out]).toEqual(Array(16).fill(Math.fround(-127 * 127 * 1279)));
});

test.each([1, -1])('weights of sign %i are summed 32 at a time just as long as 16 bits hold them', (sign) => {
  const x = Array.from({ length: 64 }, (_, k) => (k === 0 ? 0 : 127));
  const layer = { scales: new Float32Array(16).fill(1), biases: new Float32Array(16), options: { linear: true } };
  for (const [last, expected] of [
    [18, 32],
    [19, 4],
  ]) {
    const weights = new Int8Array(16 * 64).fill(16 * sign).fill(last * sign, -1);
    expect(packDense(arena, weights, layer.scales, layer.biases).run).toBe(expected);
    expect(run(arena, { ...layer, x, weights, before: Array(16).fill(0) })[15]).toBe(sign * 127 * (62 * 16 + last));
  }
});

const hasRelaxed = WebAssembly.validate(readFileSync('build/relaxed.wasm'));

test.runIf(hasRelaxed).each(['relaxed', 'wide'])('the %s build gives the same bits', (name) => {
  const { memory } = createRuntime();
  const [plain, other] = [['kernels'], ['kernels', name]].map((names) =>
    Arena.create({ modules: names.map(compileModule), memory }),
  );
  forAll([size(1, 23), size(1, 24)], (random, rows, sixteens) => {
    const given = denseCase(random, rows, 16 * sixteens, 48);
    expect([...run(other, given)]).toEqual([...run(plain, given)]);
  });
});

test('the depthwise layer, the centring and the moments match plain loops', () => {
  forAll([size(1, 12), size(1, 6), size(1, 4)], (random, rows, fours, dilation) => {
    const cols = 4 * fours;
    const [x, taps] = [rows, 3].map((count) => arena.matrix(count, cols, normals(random, count * cols)));
    const [plain, weights] = [toRows(x), toRows(taps)];
    const mixed = toRows(depthwise(arena, x, taps.data, dilation));
    const [centred, moments] = [arena.matrix(rows, cols), arena.matrix(Math.ceil(rows / dilation), 4 + 2 * cols)];
    centreAndClamp(arena, centred, x, taps.data, [-1, 0.5], 2);
    sumMoments(arena, moments, 4, x, dilation);
    for (let j = 0; j < cols; j++) {
      for (let i = 0; i < rows; i++) {
        const terms = weights.map((tap, k) => tap[j] * (plain[i + (k - 1) * dilation]?.[j] ?? 0));
        expect(mixed[i][j]).toBeCloseTo(sum(terms), 4);
        expect(centred.data[i * cols + j]).toBeCloseTo(2 * Math.max(-1, Math.min(0.5, plain[i][j] - weights[0][j])), 4);
      }
      for (const [i, sums] of toRows(moments).entries()) {
        const run = plain.slice(i * dilation, (i + 1) * dilation);
        expect(sums[4 + j]).toBeCloseTo(sum(run.map((row) => row[j])), 4);
        expect(sums[4 + cols + j]).toBeCloseTo(sum(run.map((row) => row[j] ** 2)), 3);
      }
    }
  });
});
