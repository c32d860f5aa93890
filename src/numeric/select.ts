import { type Arena, pointer } from '../runtime/arena.js';
import type { Matrix } from './matrix.js';

/** For each query, `count` places in falling order of score. An empty place has the id −1. */
export interface Ranking {
  count: number;
  ids: Int32Array;
  scores: Float32Array;
}

/** Only scores above `least` will enter it. */
export function emptyRanking(arena: Arena, queries: number, count: number, least = -Infinity): Ranking {
  return { count, ids: arena.i32(queries * count).fill(-1), scores: arena.f32(queries * count).fill(least) };
}

/** Enters scores[i][j] in the ranking of queries[i], under ids[j]. */
export function offer(arena: Arena, ranking: Ranking, scores: Matrix, queries: Int32Array, ids: Int32Array): void {
  arena.kernels.select_f32_x8(
    pointer(scores.data),
    scores.rows,
    scores.cols,
    pointer(queries),
    pointer(ids),
    ranking.count,
    pointer(ranking.scores),
    pointer(ranking.ids),
  );
}
