import { dense, packDense } from '#dist/numeric/layers.js';
import { type Case, noise } from './case.js';
import { pythonPeer } from './measure.js';

/** Ours rounds its input, and adds a bias and a ReLU. The peer only multiplies. */
function denseLayer(name: string, rows: number, depth: number, cols: number): Case {
  return {
    name,
    operations: 2 * rows * depth * cols,
    prepare(arena) {
      const [x, out] = [noise(arena, rows, depth), arena.matrix(rows, cols)];
      // Within the limit that the bundled network's weights keep; see `run_i8`.
      const weights = Int8Array.from(noise(arena, cols, depth, 1).data, (value) => 12 * value);
      const layer = packDense(arena, weights, new Float32Array(cols).fill(0.01), new Float32Array(cols));
      return { kernel: () => dense(arena, out, x, layer), peer: pythonPeer('OpenBLAS', rows, depth, cols) };
    },
  };
}

export const LAYERS: Case[] = [denseLayer('product-i8', 250, 512, 256)];
