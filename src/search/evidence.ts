// The evidence that a clip of a collection is the samples' speaker. A sample is seldom near all of a person's sittings,
// but their clips lead from one to the next, so each point is first smoothed over the graph of mutual neighbours.
import { sigmoid } from '../numeric/logistic.js';
import type { Matrix } from '../numeric/matrix.js';
import { addToRow, dotOfRows, normaliseRows } from '../numeric/vector.js';
import type { Engine } from '../runtime/engine.js';
import { type Context, nearest, pairIn } from './context.js';

const NEIGHBOURS = 12;
/** The weight of a link that only one end asks for, and of a point's own vector, where a mutual link has up to 1. */
const ONE_WAY = 0.08;
const OWN = 0.12;
const STEPS = 20;
/** What the unsmoothed cosine counts for, beside the smoothed one. */
const DIRECT = 0.6;
const SMALL = 100;

/** From 0 to 1. The smaller the collection, the less it can say, and the more rests on each pair alone. */
const smallness = ({ rows }: Matrix): number => 1 / (1 + (rows / SMALL) ** 2);

export interface Graph extends Context {
  smoothed: Matrix;
}

export async function withGraph(engine: Engine, context: Context): Promise<Graph> {
  const { arena, points } = context;
  const lists = await nearest(engine, points, points, NEIGHBOURS + 1);
  // Among few clips even a stranger is a near neighbour, so a link needs more likeness.
  const strictness = 1 + 2 * smallness(points);
  const links = lists.map(() => new Map<number, number>());
  for (const [i, others] of lists.entries()) {
    for (const j of others.filter((other) => other !== i)) {
      const likeness = Math.max(0, dotOfRows(arena, points, i, points, j)) * sigmoid(pairIn(context, i, j));
      const weight = likeness ** strictness * (lists[j].includes(i) ? 1 : ONE_WAY);
      links[i].set(j, weight);
      links[j].set(i, weight);
    }
  }
  let [smoothed, next] = [0, 1].map(() => arena.matrix(points.rows, points.cols, points.data));
  for (let step = 0; step < STEPS; step++, [smoothed, next] = [next, smoothed]) {
    for (const [i, own] of links.entries()) {
      let total = OWN;
      addToRow(arena, next, i, points, i, OWN, 0);
      own.forEach((weight, j) => {
        addToRow(arena, next, i, smoothed, j, weight);
        total += weight;
      });
      addToRow(arena, next, i, next, i, 1 / total, 0);
    }
  }
  normaliseRows(arena, smoothed);
  return { ...context, smoothed };
}

/** What `Scoring.search` weighs. The sample that is nearest after smoothing speaks for the clip's sitting. */
export function searchFeatures(graph: Graph, samples: readonly number[], clip: number): number[] {
  const { arena, points, smoothed, groups, confidence } = graph;
  let [pair, adapted, likeness, closest] = [0, 0, -1, samples[0]];
  for (const sample of samples) {
    pair += pairIn(graph, sample, clip) / samples.length;
    adapted += dotOfRows(arena, points, sample, points, clip) / samples.length;
    const cosine = dotOfRows(arena, smoothed, sample, smoothed, clip);
    if (cosine > likeness) [likeness, closest] = [cosine, sample];
  }
  const together = Number(groups[closest] === groups[clip]);
  const surely = together * confidence[closest] * confidence[clip];
  const small = smallness(points);
  const score = likeness + DIRECT * adapted;
  return [1, (1 - small) * score, together, small, small * score, small * pair, surely];
}
