// Which clips are compared on which columns: the back end's entrance.
import type { ScannedClip } from '../clip.js';
import type { Calibration } from '../embedding/embedder.js';
import type { Matrix } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { clusterPasses, type GroupOptions, type Pass } from './cluster.js';
import type { Grouping } from './grouping.js';
import { identity } from './members.js';

/** Up to here, grouping is quickest on one thread. */
const FEW_ROWS = 2000;

export interface VectorOptions extends Omit<GroupOptions, 'speech'> {
  calibration?: Calibration;
  /** What is known of each row's clip. */
  clips?: readonly Pick<ScannedClip, 'speech' | 'bandwidth'>[];
}

/** Wide-band clips are grouped on the whole spectrum. The others then join them, or not, on the telephone band. */
function planPasses({ rows, cols }: Matrix, { calibration, clips }: VectorOptions): Pass[] {
  const all = identity(rows);
  const views = calibration?.views;
  if (!views) return [{ rows: all, view: { from: 0, to: cols } }];
  const wide = all.filter((i) => clips?.[i].bandwidth !== 'narrow');
  const passes: Pass[] = [{ rows: wide, view: views.wide, steady: views.steady }];
  return wide.length < all.length ? [...passes, { rows: all, view: views.narrow }] : passes;
}

export function groupVectors(engine: Engine, vectors: Matrix, options: VectorOptions = {}): Promise<Grouping> {
  const passes = planPasses(vectors, options).filter(({ rows }) => rows.length > 0);
  const speech = options.clips?.map((clip) => clip.speech);
  const group = (): Promise<Grouping> => clusterPasses(engine, vectors, passes, { ...options, speech });
  return vectors.rows <= FEW_ROWS ? engine.locally(group) : group();
}
