// Distances between clusters, for agglomeration. A merge rewrites one row and is logged; any other row replays the log
// when it is next read. No column is ever walked, which is what makes a condensed matrix slow.
import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** A cluster goes by the number of one of its items. */
export interface DistanceTable {
  size: number;
  /** The first of the nearest other clusters. */
  nearest(cluster: number): number;
  /** Valid after `nearest(from)`, until the next merge. */
  distance(from: number, to: number): number;
  merge(stays: number, goes: number): void;
}

/**
 * Distances from `low` to `high`, each rounded to one of 65,000 levels. That takes the room of a condensed float32
 * matrix.
 */
export interface Levels {
  size: number;
  stride: number;
  data: Int16Array;
  low: number;
  high: number;
}

const MOST_LEVEL = 32500;
const GONE = 32767;

export function emptyLevels(arena: Arena, size: number, low: number, high: number): Levels {
  const stride = 32 * Math.ceil(size / 32);
  return { size, stride, data: arena.i16(stride * stride), low, high: high > low ? high : low + 1 };
}

/** Sets the distances `base + sign × block` at row `top` and column `left` (multiples of 4), and their mirror image. */
export function setLevels(
  arena: Arena,
  levels: Levels,
  block: Matrix,
  top: number,
  left: number,
  base = 0,
  sign = 1,
): void {
  const { stride, data, low, high } = levels;
  const factor = (2 * MOST_LEVEL) / (high - low);
  arena.kernels.levels_f32_i16_4x4(
    pointer(block.data),
    block.rows,
    block.cols,
    sign * factor,
    Math.round((base - low) * factor) - MOST_LEVEL,
    pointer(data) + 2 * (top * stride + left),
    pointer(data) + 2 * (left * stride + top),
    2 * stride,
  );
}

/** Complete linkage only compares distances, so their rounding errors never add up. It uses up `levels`. */
export function completeTable(arena: Arena, { size, stride, data, low, high }: Levels): DistanceTable {
  for (let i = 0; i < size; i++) data.fill(GONE, i * stride + size, (i + 1) * stride)[i * stride + i] = GONE;
  const start = pointer(data);
  const log = new MergeLog(arena, size);
  const current = (cluster: number): number => {
    const row = start + 2 * cluster * stride;
    const first = log.catchUp(cluster);
    arena.kernels.replay_complete_i16(row, log.address + 8 * first, log.length - first);
    return row;
  };
  return {
    size,
    nearest: (cluster) => arena.kernels.argmin_i16_x32(current(cluster), stride),
    distance: (from, to) => low + ((data[from * stride + to] + MOST_LEVEL) * (high - low)) / (2 * MOST_LEVEL),
    merge(stays, goes) {
      arena.kernels.merge_complete_i16_x8(current(stays), current(goes), stride);
      log.add(stays, goes);
    },
  };
}

/** `distances` is square and symmetric, and holds squared distances. */
export function wardTable(arena: Arena, distances: Matrix): DistanceTable {
  const size = distances.rows;
  const stride = 4 * Math.ceil(size / 4);
  const data = arena.f32(size * stride);
  for (let i = 0; i < size; i++) {
    data.set(distances.data.subarray(i * size, (i + 1) * size), i * stride);
    data[i * stride + i] = Number.POSITIVE_INFINITY;
  }
  const sizes = arena.f32(stride).fill(1);
  const terms = arena.f32(3 * size);
  const log = new MergeLog(arena, size);
  const current = (cluster: number): number => {
    const row = pointer(data) + 4 * cluster * stride;
    const first = log.catchUp(cluster);
    const due = log.length - first;
    arena.kernels.replay_ward_f32(row, sizes[cluster], log.address + 8 * first, pointer(terms) + 12 * first, due);
    return row;
  };
  return {
    size,
    nearest: (cluster) => arena.kernels.argmin_f32(current(cluster), size),
    distance: (from, to) => data[from * stride + to],
    merge(stays, goes) {
      const [a, b] = [current(stays), current(goes)];
      terms.set([sizes[stays], sizes[goes], data[stays * stride + goes]], 3 * log.length);
      arena.kernels.merge_ward_f32_x4(a, b, pointer(sizes), pointer(terms) + 12 * log.length, stride);
      sizes[stays] += sizes[goes];
      log.add(stays, goes);
    },
  };
}

class MergeLog {
  length = 0;
  readonly address: number;
  private readonly pairs: Int32Array;
  /** How many merges each row knows of. */
  private readonly known: Int32Array;

  constructor(arena: Arena, size: number) {
    this.pairs = arena.i32(2 * size);
    this.address = pointer(this.pairs);
    this.known = new Int32Array(size);
  }

  add(stays: number, goes: number): void {
    this.pairs.set([stays, goes], 2 * this.length++);
    this.known[stays] = this.length;
  }

  /** The first merge that the cluster's row has missed. From now on the row counts as current. */
  catchUp(cluster: number): number {
    const first = this.known[cluster];
    this.known[cluster] = this.length;
    return first;
  }
}
