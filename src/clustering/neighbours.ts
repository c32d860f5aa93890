// The targets with the largest dot product with each query, found in blocks. With many targets, they are first sorted
// into cells by k-means, and a query searches only the cells nearest to it (an inverted-file index).

import type { Matrix } from '../numeric/matrix.js';
import { dotRows, type PackedRows, packedRowRange, packRows, quantise } from '../numeric/quantised.js';
import { gatherRows } from '../numeric/rows.js';
import { emptyRanking, offer, type Ranking } from '../numeric/select.js';
import { addToRow, normaliseRows } from '../numeric/vector.js';
import type { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { blocks, defineTask } from '../runtime/task.js';
import { identity, membersIn, membersOf } from './members.js';

export interface Search {
  count: number;
  /** Only scores above this are wanted. */
  least?: number;
  /** How many targets a query may be compared with. Up to this many the search is exact. */
  budget: number;
  random: Random;
}

const QUERY_BLOCK = 128;
const TARGET_BLOCK = 512;
/** Comparisons that are worth a message to another thread. */
const JOB_SIZE = 1 << 22;
const CELL_SIZE = 1024;
const SAMPLES_PER_CELL = 64;
const CELL_ROUNDS = 3;

/** Some rows of `queries` against some targets. */
interface Comparison {
  queries: Matrix;
  rows: Int32Array;
  targets: PackedRows;
  ids: Int32Array;
  ranking: Ranking;
}

function picked(arena: Arena, matrix: Matrix, rows: Int32Array): Matrix {
  const out = arena.matrix(rows.length, matrix.cols);
  gatherRows(arena, out, matrix, rows);
  return out;
}

export const compare = defineTask<Comparison[], void>('compare', (context, comparisons) => {
  for (const { queries, rows, targets, ids, ranking } of comparisons) {
    for (const block of blocks(rows.length, QUERY_BLOCK)) {
      context.scratch.scope((scratch) => {
        const some = rows.subarray(block.from, block.to);
        const left = quantise(scratch, picked(scratch, queries, some));
        for (const { from, to } of blocks(targets.rows, TARGET_BLOCK)) {
          scratch.scope((inner) => {
            offer(inner, ranking, dotRows(inner, left, packedRowRange(targets, from, to)), some, ids.subarray(from));
          });
        }
      });
    }
  }
});

/** Cuts and bundles comparisons into jobs of a fair size. No query may be in two of them. */
async function run(engine: Engine, comparisons: Comparison[]): Promise<void> {
  const jobs: Comparison[][] = [];
  let size = Infinity;
  for (const whole of comparisons) {
    const step = QUERY_BLOCK * Math.ceil(JOB_SIZE / QUERY_BLOCK / Math.max(1, whole.targets.rows));
    for (const { from, to } of blocks(whole.rows.length, step)) {
      if (size >= JOB_SIZE) {
        jobs.push([]);
        size = 0;
      }
      jobs[jobs.length - 1].push({ ...whole, rows: whole.rows.subarray(from, to) });
      size += (to - from) * whole.targets.rows;
    }
  }
  await engine.map(compare, jobs);
}

function searchAll(engine: Engine, queries: Matrix, targets: Matrix, ranking: Ranking): Promise<void> {
  return engine.arena.scopeAsync((scratch) => {
    const [rows, ids] = [queries, targets].map(({ rows }) => identity(rows, scratch.i32(rows)));
    return run(engine, [{ queries, rows, targets: packRows(scratch, targets), ids, ranking }]);
  });
}

async function nearestCells(
  engine: Engine,
  arena: Arena,
  points: Matrix,
  centres: Matrix,
  count: number,
): Promise<Int32Array> {
  const ranking = emptyRanking(arena, points.rows, count);
  await searchAll(engine, points, centres, ranking);
  return ranking.ids;
}

/** Spherical k-means on a sample. */
async function findCentres(engine: Engine, arena: Arena, targets: Matrix, random: Random): Promise<Matrix> {
  const centres = arena.matrix(Math.ceil(targets.rows / CELL_SIZE), targets.cols);
  await arena.scopeAsync(async (scratch) => {
    const sample = picked(
      scratch,
      targets,
      random.permutation(targets.rows).subarray(0, SAMPLES_PER_CELL * centres.rows),
    );
    let cells = identity(centres.rows);
    for (let round = 0; round <= CELL_ROUNDS; round++) {
      if (round > 0) cells = await nearestCells(engine, scratch, sample, centres, 1);
      for (let i = 0; i < cells.length; i++) addToRow(scratch, centres, cells[i], sample, i);
      normaliseRows(scratch, centres);
    }
  });
  return centres;
}

async function searchCells(
  engine: Engine,
  arena: Arena,
  queries: Matrix,
  targets: Matrix,
  ranking: Ranking,
  { budget, random }: Search,
): Promise<void> {
  const centres = await findCentres(engine, arena, targets, random);
  const probes = Math.min(centres.rows, Math.ceil(budget / CELL_SIZE));
  const wanted = await nearestCells(engine, arena, queries, centres, probes);
  const probe = (rank: number): Int32Array => identity(queries.rows).map((i) => wanted[i * probes + rank]);
  const homes = queries === targets ? probe(0) : await nearestCells(engine, arena, targets, centres, 1);
  const residents = membersOf(homes, centres.rows, arena.i32(targets.rows));
  const cells = Array.from({ length: centres.rows }, (_, cell) => {
    const ids = membersIn(residents, cell);
    return {
      ids,
      targets: arena.scope((scratch) => packRows(arena, quantise(scratch, picked(scratch, targets, ids)))),
    };
  });
  const order = arena.i32(queries.rows);
  for (let rank = 0; rank < probes; rank++) {
    const visitors = membersOf(probe(rank), centres.rows, order);
    await run(
      engine,
      cells.map((cell, c) => ({ ...cell, queries, rows: membersIn(visitors, c), ranking })),
    );
  }
}

/** When `queries` and `targets` are the same rows, a row may find itself. */
export async function findNeighbours(
  engine: Engine,
  arena: Arena,
  queries: Matrix,
  targets: Matrix,
  search: Search,
): Promise<Ranking> {
  const ranking = emptyRanking(arena, queries.rows, search.count, search.least);
  if (targets.rows <= search.budget) await searchAll(engine, queries, targets, ranking);
  else await arena.scopeAsync((scratch) => searchCells(engine, scratch, queries, targets, ranking, search));
  return ranking;
}
