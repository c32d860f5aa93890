// The targets with the largest dot product with each query, found in blocks. With many targets, they are first sorted
// into cells by k-means, and a query searches only the cells nearest to it (an inverted-file index).

import type { Matrix } from '../numeric/matrix.js';
import { dotRows, type PackedRows, packedRowRange, packRows, quantise } from '../numeric/quantised.js';
import { gatherRows } from '../numeric/rows.js';
import { emptyRanking, offer, type Ranking } from '../numeric/select.js';
import { addToRow, normaliseRows } from '../numeric/vector.js';
import type { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Runner } from '../runtime/runner.js';
import { blocks, defineTask } from '../runtime/task.js';
import { identity, membersIn, membersOf } from './members.js';

export interface Search {
  count: number;
  /** Only scores above this are wanted. */
  least?: number;
  /** How many targets a query may be compared with. Up to this many the search is exact. */
  budget: number;
  random: Random;
  /** The only queries to search for. The others find nothing. */
  rows?: Int32Array;
}

const QUERY_BLOCK = 128;
const TARGET_BLOCK = 512;
/** Comparisons that are worth a message to another thread. */
const JOB_SIZE = 1 << 22;
/** Small cells find more for the budget, and take longer to choose from. Their size is this times √targets. */
const CELL_GROWTH = 2.5;
const LARGEST_CELL = 1024;
/** Queries that are sent to their cells together. */
const WAVE = 65536;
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
async function run(engine: Runner, comparisons: Comparison[]): Promise<void> {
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

function searchAll(
  engine: Runner,
  queries: Matrix,
  targets: Matrix,
  ranking: Ranking,
  some?: Int32Array,
): Promise<void> {
  return engine.arena.scopeAsync((scratch) => {
    const [rows, ids] = [some?.length ?? queries.rows, targets.rows].map((count) =>
      identity(count, scratch.i32(count)),
    );
    if (some) rows.set(some);
    return run(engine, [{ queries, rows, targets: packRows(scratch, targets), ids, ranking }]);
  });
}

async function nearestCells(
  engine: Runner,
  arena: Arena,
  points: Matrix,
  centres: Matrix,
  count: number,
): Promise<Int32Array> {
  const ranking = emptyRanking(arena, points.rows, count);
  await searchAll(engine, points, centres, ranking);
  return ranking.ids;
}

const cellSize = ({ rows }: Matrix): number => Math.min(LARGEST_CELL, CELL_GROWTH * Math.sqrt(rows));

/** Spherical k-means on a sample. */
async function findCentres(engine: Runner, arena: Arena, targets: Matrix, random: Random): Promise<Matrix> {
  const centres = arena.matrix(Math.ceil(targets.rows / cellSize(targets)), targets.cols);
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
  engine: Runner,
  arena: Arena,
  queries: Matrix,
  targets: Matrix,
  ranking: Ranking,
  { budget, random, rows = identity(queries.rows) }: Search,
): Promise<void> {
  const centres = await findCentres(engine, arena, targets, random);
  const probes = Math.min(centres.rows, Math.ceil(budget / cellSize(targets)));
  const homes = await nearestCells(engine, arena, targets, centres, 1);
  const residents = membersOf(homes, centres.rows, arena.i32(targets.rows));
  const cells = Array.from({ length: centres.rows }, (_, cell) => {
    const ids = membersIn(residents, cell);
    return {
      ids,
      targets: arena.scope((scratch) => packRows(arena, quantise(scratch, picked(scratch, targets, ids)))),
    };
  });
  for (const { from, to } of blocks(rows.length, Math.max(WAVE, QUERY_BLOCK * centres.rows))) {
    await arena.scopeAsync(async (scratch) => {
      const some = rows.subarray(from, to);
      const wanted = await nearestCells(engine, scratch, picked(scratch, queries, some), centres, probes);
      const [probe, order] = [new Int32Array(some.length), scratch.i32(some.length)];
      for (let rank = 0; rank < probes; rank++) {
        for (let i = 0; i < some.length; i++) probe[i] = wanted[i * probes + rank];
        const visitors = membersOf(probe, centres.rows, order);
        for (let i = 0; i < some.length; i++) order[i] = some[order[i]];
        await run(
          engine,
          cells.map((cell, c) => ({ ...cell, queries, rows: membersIn(visitors, c), ranking })),
        );
      }
    });
  }
}

/** When `queries` and `targets` are the same rows, a row may find itself. */
export async function findNeighbours(
  engine: Runner,
  arena: Arena,
  queries: Matrix,
  targets: Matrix,
  search: Search,
): Promise<Ranking> {
  const ranking = emptyRanking(arena, queries.rows, search.count, search.least);
  if (targets.rows <= search.budget) await searchAll(engine, queries, targets, ranking, search.rows);
  else await arena.scopeAsync((scratch) => searchCells(engine, scratch, queries, targets, ranking, search));
  return ranking;
}
