// Which clips are compared on which columns: the back end's entrance.
import type { Calibration } from '../embedding/embedder.js';
import type { Matrix } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { clusterPasses, type GroupOptions, type Pass } from './cluster.js';
import { findCopies } from './copies.js';
import type { Grouping } from './grouping.js';
import { identity } from './members.js';
import { inOwnOrder } from './rows.js';
import { TUNING } from './tuning.js';

/** Up to here, grouping is quickest on one thread. */
const FEW_ROWS = 2000;

/** Wide-band clips are grouped on the whole spectrum. The others then join them, or not, on the telephone band. */
function planPasses({ cols }: Matrix, rows: Int32Array, { calibration, clips }: GroupOptions): Pass[] {
  const { wide = { from: 0, to: cols }, narrow, steady } = calibration?.views ?? {};
  const first = narrow ? rows.filter((i) => clips?.[i].bandwidth !== 'narrow') : rows;
  const passes: Pass[] = [{ rows: first, view: wide, steady }];
  if (narrow && first.length < rows.length) passes.push({ rows, view: narrow });
  return passes.filter((pass) => pass.rows.length > 0);
}

/** Strangers are more alike in the telephone band. A model with a view for it joins no sessions there anyway. */
function forBandwidth(rows: Int32Array, { calibration, clips }: GroupOptions): Calibration | undefined {
  const narrow = rows.filter((i) => clips?.[i].bandwidth === 'narrow').length;
  if (narrow === 0 || !calibration?.clustering || calibration.views?.narrow) return calibration;
  const steady = calibration.clustering.steady * (1 + (TUNING.narrowSteady * narrow) / rows.length);
  return { ...calibration, clustering: { ...calibration.clustering, steady } };
}

async function group(engine: Engine, vectors: Matrix, options: GroupOptions): Promise<Grouping> {
  const { known = new Int32Array(vectors.rows).fill(-1), speakers, minSpeakers } = options;
  const order = inOwnOrder(vectors, identity(vectors.rows));
  let originals = await findCopies(engine, vectors, order, known, false);
  const distinct = new Set(originals.map((original) => (known[original] < 0 ? original : -1 - known[original])));
  // So many speakers can be had only by parting copies.
  if (distinct.size < (speakers ?? minSpeakers ?? 0)) originals = identity(vectors.rows);
  const rows = order.filter((row) => originals[row] === row);
  const how = { ...options, calibration: forBandwidth(rows, options) };
  const { labels, confidence, runnerUp, evidence } = await clusterPasses(
    engine,
    vectors,
    planPasses(vectors, rows, options),
    how,
  );
  return {
    labels: originals.map((original) => labels[original]),
    confidence: Float32Array.from(originals, (original) => confidence[original]),
    runnerUp: originals.map((original) => runnerUp[original]),
    ...(evidence && { evidence: Array.from(originals, (original) => evidence[original]) }),
  };
}

export function groupVectors(engine: Engine, vectors: Matrix, options: GroupOptions = {}): Promise<Grouping> {
  const run = (): Promise<Grouping> => group(engine, vectors, options);
  return vectors.rows <= FEW_ROWS ? engine.locally(run) : run();
}
