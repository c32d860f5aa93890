import type { Matrix } from '#dist/numeric/matrix.js';
import { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';

export interface Cost {
  seconds: number;
  peakBytes?: number;
}

/** One job, done by a kernel and by the things that it is compared with. */
export interface Case {
  name: string;
  /** The arithmetic operations that the job needs by the usual count; a comparison counts as one. */
  operations: number;
  /** The job's size, where a rate in its own unit says more than GFLOP/s. */
  items?: [count: number, unit: string];
  /** A job that takes seconds is timed once, in CPU time, and may return a promise. */
  once?: boolean;
  prepare(arena: Arena): {
    kernel(): unknown;
    plain?(): unknown;
    peer?: Peer;
  };
}

export interface Peer {
  name: string;
  /** Undefined if the peer is not installed. */
  measure(): Promise<Cost | undefined>;
}

export function noise(arena: Arena, rows: number, cols: number, seed = 0): Matrix {
  const random = new Random(seed);
  const matrix = arena.matrix(rows, cols);
  for (let i = 0; i < matrix.data.length; i++) matrix.data[i] = random.normal();
  return matrix;
}
