import { argminOfRow } from '#dist/numeric/argmin.js';
import { type Matrix, multiply, transposed } from '#dist/numeric/matrix.js';
import { normaliseRows } from '#dist/numeric/vector.js';
import { cosineLinkage, linkage } from '#dist/papers/clustering/linkage.js';
import { withEngine } from '#dist/runtime/engine.js';
import { type Case, noise } from './case.js';
import { pythonPeer } from './measure.js';

const [FEW, MANY, DIMS] = [1000, 20_000, 192];

function plainArgmin(x: Float32Array, from: number, length: number): number {
  let best = from;
  for (let i = from + 1; i < from + length; i++) if (x[i] < x[best]) best = i;
  return best - from;
}

/** The nearest-neighbour chain, rewriting a row and a column at each merge. */
function plainLinkage({ rows: size, data }: Matrix, rule: 'complete' | 'ward'): void {
  const d = data.slice();
  const sizes = new Float32Array(size).fill(1);
  for (let i = 0; i < size; i++) d[i * size + i] = Number.POSITIVE_INFINITY;
  const chain: number[] = [];
  for (let left = size; left > 1; ) {
    if (chain.length === 0) chain.push(0);
    const next = plainArgmin(d, chain[chain.length - 1] * size, size);
    if (next !== chain.at(-2)) {
      chain.push(next);
      continue;
    }
    const [a, b] = chain.splice(-2).sort((x, y) => x - y);
    const height = d[a * size + b];
    for (let k = 0; k < size; k++) {
      const [x, y, w] = [d[a * size + k], d[b * size + k], sizes[k]];
      d[a * size + k] =
        rule === 'complete'
          ? Math.max(x, y)
          : ((sizes[a] + w) * x + (sizes[b] + w) * y - w * height) / (sizes[a] + sizes[b] + w);
      d[k * size + a] = d[a * size + k];
      d[k * size + b] = Number.POSITIVE_INFINITY;
    }
    sizes[a] += sizes[b];
    left--;
  }
}

const merging = (rule: 'complete' | 'ward'): Case => ({
  name: `merge-${rule}`,
  operations: 4 * FEW ** 2,
  items: [FEW - 1, 'merges'],
  prepare(arena) {
    const points = noise(arena, FEW, DIMS);
    normaliseRows(arena, points);
    const distances = multiply(arena, points, transposed(points));
    distances.data.set(distances.data.map((cosine) => 1 - cosine));
    return { kernel: () => linkage(arena, distances, rule), plain: () => plainLinkage(distances, rule) };
  },
});

export const CLUSTERING: Case[] = [
  {
    name: 'argmin',
    operations: FEW,
    items: [FEW, 'values'],
    prepare(arena) {
      const values = noise(arena, 1, FEW);
      return { kernel: () => argminOfRow(arena, values, 0), plain: () => plainArgmin(values.data, 0, FEW) };
    },
  },
  merging('complete'),
  merging('ward'),
  {
    name: 'linkage-20000',
    operations: MANY ** 2 * DIMS,
    prepare(arena) {
      const { data } = noise(arena, MANY, DIMS);
      return {
        kernel: () =>
          withEngine({ threads: 1 }, (engine) => cosineLinkage(engine, engine.arena.matrix(MANY, DIMS, data))),
        peer: pythonPeer('fastcluster', MANY, DIMS),
      };
    },
    once: true,
  },
];
