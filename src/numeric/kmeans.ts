// k-means from a k-means++ start. A point is compared with its own cluster as if it had left it, and with the others as
// if it had joined them (Hartigan's rule). In many dimensions plain k-means sticks, as each point holds its own centre.
import type { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import { blocks } from '../runtime/task.js';
import { argminOfRow } from './argmin.js';
import { type Matrix, multiply, multiplyInto, pack, row, rowRange, transposed } from './matrix.js';
import { addScaled, dot, meanRow, scale } from './vector.js';

export interface KMeansOptions {
  /** At most; it stops once the error no longer falls. */
  iterations?: number;
  /** The start with the least squared error wins. */
  starts?: number;
}

interface Partition {
  labels: Int32Array;
  /** What each point adds to the squared error. */
  errors: Float64Array;
}

const BLOCK = 256;

/** Labels from 0 to `count` − 1, all in use, for the rows of `points`. `count` is at most the number of rows. */
export function kMeans(
  arena: Arena,
  points: Matrix,
  count: number,
  random: Random,
  { iterations = 100, starts = 1 }: KMeansOptions = {},
): Int32Array {
  return arena.scope((scratch) => {
    const lifted = lift(scratch, points);
    const runs = Array.from({ length: starts }, () => {
      let best = { labels: seed(scratch, lifted, count, random).labels, error: Number.POSITIVE_INFINITY };
      for (let i = 0; i < iterations; i++) {
        const { labels, errors } = improve(scratch, lifted, best.labels, count);
        if (total(errors) >= best.error) break;
        best = { labels, error: total(errors) };
      }
      return best;
    });
    return runs.reduce((best, run) => (run.error < best.error ? run : best)).labels;
  });
}

/** Centred points as [x, 1, |x|²]. Against a centre written as [−2c, |c|², 1], one product gives |x − c|². */
function lift(arena: Arena, points: Matrix): Matrix {
  const { rows, cols } = points;
  const mean = meanRow(arena, points);
  const lifted = arena.matrix(rows, cols + 2);
  for (let i = 0; i < rows; i++) {
    const x = lifted.data.subarray(i * lifted.cols, i * lifted.cols + cols);
    x.set(row(points, i));
    addScaled(arena, x, mean, -1);
    lifted.data[i * lifted.cols + cols] = 1;
    lifted.data[i * lifted.cols + cols + 1] = dot(arena, x, x);
  }
  return lifted;
}

/** Turns a sum of lifted points into their centre. */
function toCentre(arena: Arena, sum: Float32Array): void {
  const c = sum.subarray(0, -2);
  scale(arena, c, -2 / sum[c.length]);
  sum.set([dot(arena, c, c) / 4, 1], c.length);
}

/** Draws each next centre with a chance proportional to its squared distance from those before. */
function seed(arena: Arena, lifted: Matrix, count: number, random: Random): Partition {
  return arena.scope((scratch) => {
    const labels = new Int32Array(lifted.rows);
    const errors = new Float64Array(lifted.rows).fill(Number.POSITIVE_INFINITY);
    const packed = pack(scratch, transposed(lifted));
    const centre = scratch.matrix(1, lifted.cols);
    const distances = scratch.matrix(1, lifted.rows);
    for (let label = 0; label < count; label++) {
      centre.data.set(row(lifted, label === 0 ? random.below(lifted.rows) : draw(errors, random)));
      toCentre(scratch, centre.data);
      multiplyInto(scratch, distances, centre, packed);
      claimNearer({ labels, errors }, distances.data, label);
    }
    return fillEmpty({ labels, errors }, count);
  });
}

function claimNearer({ labels, errors }: Partition, distances: Float32Array, label: number): void {
  for (let i = 0; i < labels.length; i++) {
    if (distances[i] >= errors[i]) continue;
    errors[i] = Math.max(distances[i], 0);
    labels[i] = label;
  }
}

function draw(weights: Float64Array, random: Random): number {
  let left = random.next() * total(weights);
  let index = 0;
  for (; index < weights.length - 1 && left >= weights[index]; index++) left -= weights[index];
  return index;
}

function improve(arena: Arena, lifted: Matrix, previous: Int32Array, count: number): Partition {
  const labels = new Int32Array(lifted.rows);
  const errors = new Float64Array(lifted.rows);
  arena.scope((scratch) => {
    const centres = scratch.matrix(count, lifted.cols);
    const sums = Array.from({ length: count }, (_, label) => row(centres, label));
    for (let i = 0; i < lifted.rows; i++) addScaled(scratch, sums[previous[i]], row(lifted, i));
    const sizes = sums.map((sum) => sum[lifted.cols - 2]);
    for (const [label, sum] of sums.entries()) {
      toCentre(scratch, sum);
      scale(scratch, sum, sizes[label] / (sizes[label] + 1));
    }
    const packed = pack(scratch, transposed(centres));
    for (const { from, to } of blocks(lifted.rows, BLOCK)) {
      scratch.scope((inner) => {
        const distances = multiply(inner, rowRange(lifted, from, to), packed);
        for (let i = from; i < to; i++) {
          const size = sizes[previous[i]];
          distances.data[(i - from) * count + previous[i]] *= size > 1 ? (size + 1) / (size - 1) : 0;
          labels[i] = argminOfRow(inner, distances, i - from);
          errors[i] = distances.data[(i - from) * count + labels[i]];
        }
      });
    }
  });
  return fillEmpty({ labels, errors }, count);
}

/** Gives each empty cluster the worst-fitting point of a cluster that can spare one. */
function fillEmpty({ labels, errors }: Partition, count: number): Partition {
  const sizes = new Int32Array(count);
  for (let i = 0; i < labels.length; i++) sizes[labels[i]]++;
  for (let label = sizes.indexOf(0); label >= 0; label = sizes.indexOf(0, label + 1)) {
    let worst = -1;
    for (let i = 0; i < labels.length; i++)
      if (sizes[labels[i]] > 1 && (worst < 0 || errors[i] > errors[worst])) worst = i;
    sizes[labels[worst]]--;
    labels[worst] = label;
    errors[worst] = 0;
  }
  return { labels, errors };
}

function total(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
