// The default method: i-vectors per clip, PLDA projections, then merging and refinement fitted to the collection.
import type { Clip, ScanOptions } from '../clip.js';
import { type GroupOptions, groupByVoice, type Pass } from '../clustering/group.js';
import type { Grouping } from '../clustering/grouping.js';
import { identity } from '../clustering/members.js';
import { loadVoiceModel, type VoiceModel } from '../embedding/ivector/model.js';
import { VALUES, VIEWS } from '../embedding/ivector/views.js';
import { type Matrix, row } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { type Scanned, streamClips } from '../speech/scan/scan.js';

export { loadVoiceModel, VALUES, type VoiceModel };

/** Up to here, grouping is quickest on one thread. */
const FEW_ROWS = 2000;

/** Hands over each batch of vectors as it is done. A clip's vector depends on that clip and the model alone. */
export function streamVectors(
  engine: Engine,
  clips: readonly Clip[],
  model: VoiceModel,
  options: ScanOptions,
  onBatch: (batch: Scanned<Float32Array>[]) => void | Promise<void>,
): Promise<void> {
  return streamClips(engine, clips, options, { id: 'ivectorExtractor', settings: model }, onBatch);
}

/** Wide-band clips are grouped on the whole spectrum. The others then join them, or not, on the telephone band. */
function ownPasses(vectors: Matrix): Pass[] {
  const all = identity(vectors.rows);
  const wide = all.filter((i) => row(vectors, i).subarray(VIEWS.wide.from).some(Boolean));
  const passes: Pass[] = [{ rows: wide, view: VIEWS.wide, steady: VIEWS.steady }];
  return wide.length < all.length ? [...passes, { rows: all, view: VIEWS.narrow }] : passes;
}

/** `own` says that a voicesort model made the vectors. */
export function groupVectors(
  engine: Engine,
  vectors: Matrix,
  options: GroupOptions & { own: boolean },
): Promise<Grouping> {
  const passes = options.own
    ? ownPasses(vectors)
    : [{ rows: identity(vectors.rows), view: { from: 0, to: vectors.cols } }];
  const used = passes.filter(({ rows }) => rows.length > 0);
  const group = (): Promise<Grouping> => groupByVoice(engine, vectors, used, options);
  return vectors.rows <= FEW_ROWS ? engine.locally(group) : group();
}
