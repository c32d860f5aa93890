// Every clip's probability of being the samples' speaker. Only the samples' neighbourhood is clustered, so a large
// collection costs little more than a pass over its vectors.

import type { ScannedClip } from '../clip.js';
import type { Calibration } from '../embedding/embedder.js';
import { sigmoid } from '../numeric/logistic.js';
import { type Matrix, row } from '../numeric/matrix.js';
import { addToRow, dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { contextOf } from './context.js';
import { searchFeatures, withGraph } from './evidence.js';
import { logOddsOf, pairLogOdds, scoringOf, type Voices } from './scoring.js';

/**
 * A round takes the nearest clips that have no score yet, and a cohort from all over the collection. In a larger one,
 * the strangers from the sample's own source would stand out less from its speaker.
 */
const ROUND = { nearest: 1024, cohort: 256 };
/** Another round follows while this share of a round's clips are likely matches. */
const FRUITFUL = 0.01;

type Collection = Voices<ScannedClip>;

function addUnit(arena: Arena, sum: Matrix, vectors: Matrix, i: number): void {
  addToRow(arena, sum, 0, vectors, i, 1 / Math.sqrt(dotOfRows(arena, vectors, i, vectors, i)));
}

/** The rows with no score yet that are nearest to `centre`. */
function nearestOpen(arena: Arena, vectors: Matrix, centre: Matrix, logOdds: Float32Array, count: number): number[] {
  const cosines = logOdds.map((score, i) =>
    Number.isNaN(score)
      ? dotOfRows(arena, vectors, i, centre, 0) / Math.sqrt(dotOfRows(arena, vectors, i, vectors, i))
      : -Infinity,
  );
  const least = cosines.toSorted()[Math.max(0, cosines.length - count)];
  const [above, tied]: number[][] = [[], []];
  for (let i = 0; i < cosines.length; i++) {
    if (cosines[i] > least) above.push(i);
    else if (cosines[i] === least && least > -Infinity) tied.push(i);
  }
  return above.concat(tied).slice(0, count);
}

/** The log-odds of some rows, which are looked at together with the samples and nothing else. */
function scoreRows(engine: Engine, all: Collection, rows: number[], samples: Collection, calibration: Calibration) {
  return engine.arena.scopeAsync(async (scratch) => {
    const clips = [...rows.map((i) => all.clips[i]), ...samples.clips];
    const vectors = scratch.matrix(clips.length, all.vectors.cols);
    for (const [to, from] of rows.entries()) row(vectors, to).set(row(all.vectors, from));
    vectors.data.set(samples.vectors.data, rows.length * vectors.cols);
    const graph = await withGraph(engine, await contextOf(engine, scratch, { vectors, clips }, calibration));
    const [places, weights] = [samples.clips.map((_, i) => rows.length + i), scoringOf(calibration).search];
    return { scores: rows.map((_, i) => logOddsOf(weights, searchFeatures(graph, places, i))), offset: graph.offset };
  });
}

/** The log-odds of each row of `all`. */
export async function rankClips(
  engine: Engine,
  all: Collection,
  samples: Collection,
  calibration: Calibration,
  round = ROUND,
): Promise<Float32Array> {
  const { arena } = engine;
  const { rows, cols } = all.vectors;
  const logOdds = new Float32Array(rows).fill(Number.NaN);
  const centre = arena.matrix(1, cols);
  for (const i of samples.clips.keys()) addUnit(arena, centre, samples.vectors, i);
  const spread = Math.min(rows, round.cohort);
  const cohort = Array.from({ length: spread }, (_, i) => Math.floor((i * rows) / spread));
  const size = rows <= round.nearest + round.cohort ? rows : round.nearest;
  let offset = 0;
  for (let open = rows, found = Infinity; open > 0 && found >= FRUITFUL * size; await engine.pause()) {
    const fresh = new Set(nearestOpen(arena, all.vectors, centre, logOdds, size));
    const members = [...new Set([...fresh, ...cohort])].sort((a, b) => a - b);
    const scored = await scoreRows(engine, all, members, samples, calibration);
    [offset, found] = [scored.offset, 0];
    for (const [at, i] of members.entries()) {
      if (!fresh.has(i)) continue;
      logOdds[i] = scored.scores[at];
      if (sigmoid(logOdds[i]) < 0.5) continue;
      addUnit(arena, centre, all.vectors, i);
      found++;
    }
    open -= fresh.size;
  }
  // So many nearer clips were no match, so the rest are judged as pairs, against long odds.
  const prior = -Math.log(rows);
  for (let i = 0; i < rows; i++) {
    if (Number.isNaN(logOdds[i]))
      logOdds[i] = Math.min(0, prior + pairLogOdds(arena, calibration, [samples, 0], [all, i], offset));
  }
  return logOdds;
}
