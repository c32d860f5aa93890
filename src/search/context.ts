// What a collection says about its own clips: its groups, the directions in which one voice varies, and who is near whom.
import type { ScannedClip } from '../clip.js';
import { sumsOf } from '../clustering/groups.js';
import { identity, renumber, sizesOf } from '../clustering/members.js';
import { findNeighbours } from '../clustering/neighbours.js';
import { groupVectors } from '../clustering/passes.js';
import { unitRows } from '../clustering/rows.js';
import { linkTurns } from '../diarization/link.js';
import type { Calibration } from '../embedding/embedder.js';
import { factorise, packTriangle, solveForward } from '../numeric/cholesky.js';
import { type Matrix, multiply, row, transposed } from '../numeric/matrix.js';
import { addToRow, dotOfRows, normaliseRows } from '../numeric/vector.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { pairLogOdds, type Voices } from './scoring.js';

export interface Context extends Voices<ScannedClip> {
  arena: Arena;
  calibration: Calibration;
  /** Each clip's group, and the confidence of that. */
  groups: Int32Array;
  confidence: Float32Array;
  /** Unit rows, less what all voices here share, and whitened by how neighbours differ. */
  points: Matrix;
  /** For a model with no card: how much more alike strangers are than the generic scoring expects. */
  offset: number;
}

/** With this many groups, half of their mean is taken for the channel. The mean of a few is mostly their voices. */
const HALF_CENTRED = 3;
/** The cosine between strangers that the generic scoring was fitted to. */
const STRANGERS = 0.12;
const WHITENING = { neighbours: 5, rows: 2048, widest: 1024, halfTrusted: 100 };
/** Up to this share of narrow-band clips, the others are still compared on the whole spectrum. */
const FEW_NARROW = 0.02;
const BUDGET = 8192;

/** For each query, the targets with the largest dot products. A row of `targets` may find itself. */
export async function nearest(engine: Engine, queries: Matrix, targets: Matrix, count: number): Promise<number[][]> {
  return engine.arena.scopeAsync(async (scratch) => {
    const search = { count, budget: BUDGET, random: new Random(0) };
    const { ids } = await findNeighbours(engine, scratch, queries, targets, search);
    return Array.from({ length: queries.rows }, (_, i) =>
      [...ids.subarray(i * count, (i + 1) * count)].filter((id) => id >= 0),
    );
  });
}

/** Takes off the mean of the groups, each counting once. Returns the context's `offset`. */
function centre(arena: Arena, points: Matrix, groups: Int32Array, count: number, isCalibrated: boolean): number {
  const [sums, total] = [sumsOf(arena, points, groups, count), arena.matrix(1, points.cols)];
  let own = 0;
  for (const [group, size] of sizesOf(groups).entries()) {
    addToRow(arena, total, 0, sums, group, 1 / size);
    own += dotOfRows(arena, sums, group, sums, group) / size ** 2;
  }
  const strangers = count < 2 ? 0 : (dotOfRows(arena, total, 0, total, 0) - own) / (count * (count - 1));
  const offset = isCalibrated ? 0 : Math.min(0.99, Math.max(0, (strangers - STRANGERS) / (1 - STRANGERS)));
  const share = Math.max(count / (count + HALF_CENTRED), Math.sqrt(offset));
  for (let i = 0; i < points.rows; i++) addToRow(arena, points, i, total, 0, -share / count);
  normaliseRows(arena, points);
  return offset;
}

/** Within-class covariance normalisation, with a clip's nearest neighbours standing in for its class. */
async function whiten(engine: Engine, arena: Arena, points: Matrix): Promise<void> {
  const { rows, cols } = points;
  if (cols > WHITENING.widest || rows < 2) return;
  const count = Math.min(rows, WHITENING.rows);
  const probes = arena.matrix(count, cols);
  for (let i = 0; i < count; i++) addToRow(arena, probes, i, points, Math.floor((i * rows) / count));
  const differences = arena.matrix(count * (WHITENING.neighbours + 1), cols);
  let next = 0;
  for (const [i, others] of (await nearest(engine, probes, points, WHITENING.neighbours + 1)).entries()) {
    for (const other of others) {
      addToRow(arena, differences, next, probes, i);
      addToRow(arena, differences, next++, points, other, -1);
    }
  }
  const scatter = multiply(arena, transposed(differences), differences);
  let trace = 0;
  for (let j = 0; j < cols; j++) trace += scatter.data[j * cols + j];
  // In a small collection the nearest clips are other people's.
  const ridge = (trace / cols) * (1 + (WHITENING.halfTrusted / rows) ** 2) + 1e-6;
  const factor = factorise(arena, packTriangle(arena, scatter), cols, ridge);
  for (let i = 0; i < rows; i++) solveForward(arena, factor, row(points, i));
  normaliseRows(arena, points);
}

/** The result lives in `arena`. */
export async function contextOf(
  engine: Engine,
  arena: Arena,
  { vectors, clips }: Voices<ScannedClip>,
  calibration: Calibration,
): Promise<Context> {
  const link = clips.some(({ local }) => local) ? linkTurns : groupVectors;
  const { labels: groups, confidence } = await link(engine, vectors, { calibration, clips });
  const groupCount = renumber(groups);
  const isNarrow = clips.filter(({ bandwidth }) => bandwidth === 'narrow').length > FEW_NARROW * clips.length;
  const view = (isNarrow && calibration.views?.narrow) || { from: 0, to: vectors.cols };
  const points = unitRows(arena, vectors, identity(vectors.rows), view);
  const offset = arena.scope((scratch) => centre(scratch, points, groups, groupCount, !!calibration.scoring));
  await arena.scopeAsync((scratch) => whiten(engine, scratch, points));
  return { arena, calibration, vectors, clips, groups, confidence, points, offset };
}

/** The log-odds of two clips of a collection, by themselves. */
export function pairIn(context: Context, i: number, j: number): number {
  return pairLogOdds(context.arena, context.calibration, [context, i], [context, j], context.offset);
}
