import type { ClusteringCalibration } from '../embedding/embedder.js';
import type { Matrix } from '../numeric/matrix.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import type { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Runner } from '../runtime/runner.js';
import { renumber } from './members.js';
import { shapeOf, type Threshold, thresholdBetween } from './threshold.js';

/** A collection of more clips is large: it is measured on a sample and merged in instalments. */
export const MANY_ROWS = 32768;

/** Clips on their way into groups. The steps change `labels` in place. */
export interface Partition {
  engine: Runner;
  /** Unit rows. */
  points: Matrix;
  labels: Int32Array;
  /** Per clip; see `reliabilityOf`. */
  reliability: Float32Array;
  /** Per clip, the index of the name that the user gave it, or −1. Groups with different names never merge. */
  names: Int32Array;
  /** 1 for a clip that stays in its group, because it is named or was placed on better evidence. */
  pinned: Int32Array;
  /** The user expects at least this many groups. */
  fewest: number;
  calibration: ClusteringCalibration;
  /** For `findNeighbours`. */
  budget: number;
  random: Random;
}

/** One entry per group. However many clips a group has, this is all that is kept of it. */
export interface Groups {
  /** The sum of its points, times `scales`. The dot product of two keys is close to their score, and never above it. */
  keys: Matrix;
  scales: Float32Array;
  /** The squared length of the sum. */
  squares: Float32Array;
  sizes: Int32Array;
  /** The sum over its clips. */
  reliability: Float32Array;
  names: Int32Array;
  pinned: Int32Array;
}

export function sumsOf(arena: Arena, vectors: Matrix, labels: Int32Array, count: number): Matrix {
  const sums = arena.matrix(count, vectors.cols);
  for (let i = 0; i < labels.length; i++) addToRow(arena, sums, labels[i], vectors, i);
  return sums;
}

/** Renumbers the labels from 0, and sums each group. A clip whose label is −1 is in none. */
export function groupsOf(
  arena: Arena,
  {
    points,
    labels,
    reliability,
    names,
    pinned,
  }: Pick<Partition, 'points' | 'labels' | 'reliability' | 'names' | 'pinned'>,
  threshold: Threshold,
): Groups {
  const count = renumber(labels);
  const groups: Groups = {
    keys: arena.matrix(count, points.cols),
    scales: arena.f32(count),
    squares: arena.f32(count),
    sizes: arena.i32(count),
    reliability: arena.f32(count),
    names: arena.i32(count).fill(-1),
    pinned: arena.i32(count),
  };
  const { keys, scales, squares, sizes } = groups;
  for (let i = 0; i < labels.length; i++) {
    const group = labels[i];
    if (group < 0) continue;
    addToRow(arena, keys, group, points, i);
    sizes[group]++;
    groups.reliability[group] += reliability[i];
    groups.pinned[group] += pinned[i];
    groups.names[group] = Math.max(groups.names[group], names[i]);
  }
  for (let group = 0; group < count; group++) {
    squares[group] = dotOfRows(arena, keys, group, keys, group);
    const shape = shapeOf(threshold, sizes[group], squares[group]);
    scales[group] = 1 / (sizes[group] * Math.sqrt(thresholdBetween(threshold, shape, shape)));
    addToRow(arena, keys, group, keys, group, scales[group], 0);
  }
  return groups;
}

/** Two groups that each hold pinned clips merge only when free clips outnumber those. */
export function mayMerge(
  { names, pinned, sizes }: Pick<Groups, 'names' | 'pinned' | 'sizes'>,
  a: number,
  b: number,
): boolean {
  if (names[a] >= 0 && names[b] >= 0) return false;
  return pinned[a] === 0 || pinned[b] === 0 || 2 * (pinned[a] + pinned[b]) < sizes[a] + sizes[b];
}
