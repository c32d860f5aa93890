// The steady view has fewer dimensions, so the closest clips are usually closer in it than in the main view. Where it is the
// other way round, what draws clips together is the pitch or the room, as when people sing the same notes.

import { type Matrix, row } from '../numeric/matrix.js';
import { dotRows, packRows } from '../numeric/quantised.js';
import { emptyRanking, offer } from '../numeric/select.js';
import { mean } from '../numeric/signal.js';
import type { Arena } from '../runtime/arena.js';
import { identity } from './members.js';
import { TUNING } from './tuning.js';

/** Rows beyond these tell nothing more. */
export const VIEW_SAMPLE = 256;

/** The mean cosine of the closest pairs of unit rows, of which it takes as many as there are rows. */
function nearness(arena: Arena, points: Matrix): number {
  const { rows } = points;
  const cosines = dotRows(arena, points, packRows(arena, points));
  for (let i = 0; i < rows; i++) row(cosines, i).fill(0, i);
  const closest = emptyRanking(arena, 1, rows, 0);
  offer(arena, closest, cosines, arena.i32(rows), identity(rows, arena.i32(rows)));
  return mean(arena, closest.scores);
}

/** Whether the main view is led by what the steady view ignores. Both hold the same clips. */
export function isLedByPitch(arena: Arena, main: Matrix, steady: Matrix): boolean {
  return nearness(arena, main) - nearness(arena, steady) > TUNING.viewMargin / Math.sqrt(main.rows);
}
