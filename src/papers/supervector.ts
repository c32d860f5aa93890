// Mehrabani and Hansen, "Speaker clustering for a mixture of singing and reading" (2012): cluster GMM mean
// supervectors, then refine the clusters in a PLDA subspace. docs/papers.md lists the choices made where the paper is
// silent.

import type { Clip, Embedded } from '../clip.js';
import { UsageError } from '../errors.js';
import { kMeans } from '../numeric/kmeans.js';
import type { Matrix } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { defineTask } from '../runtime/task.js';
import { cutTree, linkage, type Tree, wardLinkage } from './clustering/linkage.js';
import { refineByMedians } from './clustering/median-refinement.js';
import { withSilhouettes } from './clustering/silhouette.js';
import { chooseCount } from './clustering/tree-cut.js';
import type { Method, MethodResult } from './method.js';
import { cepstralSettings } from './models/clip-cepstra.js';
import { type Plda, scorePairs } from './models/plda.js';
import { readSupervectorModel } from './models/supervector-model.js';
import { ownSupervectors, readSupervectors, type SupervectorSettings } from './models/supervectors.js';
import { checkRun, type PaperOptions, ubmSize } from './papers.js';

export interface SupervectorOptions extends PaperOptions {
  /** k-means (the default), Ward linkage, or linkage on −LLR, which needs a model. */
  firstStage?: 'kmeans' | 'ward' | 'llr';
  /** Rounds of refinement, which need a model: 3 by default with one, and 0 for none. */
  refine?: number;
}

export const COMPONENTS = 64;
const KMEANS_STARTS = 10;

export function supervectorSettings(
  { cepstra = 19, relevance = 16 }: PaperOptions,
  removeMean: boolean,
): SupervectorSettings {
  return { ...cepstralSettings(cepstra, removeMean), relevance };
}

/** Each clip's supervector, and the PLDA of the model if one is given. */
export async function clipSupervectors(
  engine: Engine,
  inputs: readonly Clip[],
  options: SupervectorOptions,
): Promise<Embedded & { plda?: Plda }> {
  const admit = checkRun('supervector', inputs);
  checkStages(options);
  const { arena } = engine;
  const model = options.model === undefined ? undefined : await readSupervectorModel(options.model);
  const { clips, vectors } = model
    ? await readSupervectors(engine, arena, inputs, model.settings, model.ubm, { ...options, admit })
    : await ownSupervectors(engine, arena, inputs, supervectorSettings(options, false), {
        ...options,
        sizeFor: ubmSize(options, COMPONENTS),
        admit,
      });
  return { clips, vectors, plda: model?.plda };
}

export const supervector: Method<SupervectorOptions> = async (engine, inputs, options) => {
  const { arena } = engine;
  const { clips, vectors, plda } = await clipSupervectors(engine, inputs, options);
  if (vectors.rows === 0)
    return { clips, vectors, tree: [], grouping: withSilhouettes(arena, vectors, new Int32Array()) };
  return { clips, ...(await groupSupervectors(engine, arena, vectors, plda, options)) };
};

/** Both stages. It centres `supervectors` in place. The result's vectors are those of the last stage that ran. */
export async function groupSupervectors(
  engine: Engine,
  arena: Arena,
  supervectors: Matrix,
  plda: Plda | undefined,
  options: SupervectorOptions,
): Promise<Omit<MethodResult, 'clips'>> {
  const { firstStage = 'kmeans', refine = 3, seed = 0 } = options;
  const needsRatios = firstStage === 'llr' || refine > 0;
  const scores =
    plda && needsRatios ? await engine.stage('plda', () => scorePairs(arena, plda, supervectors)) : undefined;
  const vectors = scores?.points ?? supervectors;
  centreRows(arena, supervectors);
  centreRows(arena, vectors);

  const growTree = (): Promise<Tree> | Tree =>
    scores && firstStage === 'llr' ? ratioLinkage(arena, scores.ratios) : wardLinkage(engine, supervectors);
  const { labels, count, tree } = await engine.stage('first stage', async () => {
    // k-means needs the tree only to estimate the number of speakers.
    const tree = firstStage === 'kmeans' && options.speakers !== undefined ? [] : await growTree();
    const count = chooseCount(arena, tree, supervectors, options);
    if (firstStage !== 'kmeans') return { count, tree, labels: cutTree(tree, count) };
    return { count, labels: await engine.run(bestKMeans, { supervectors, count, seed }) };
  });
  for (let round = 0; scores && round < refine; round++) {
    if (!(await engine.stage('refine', () => refineByMedians(scores.ratios, labels, count)))) break;
  }
  // Ward's rule worked on squared distances, and SciPy gives their roots.
  const rooted =
    firstStage === 'ward' ? tree?.map((merge) => ({ ...merge, height: Math.sqrt(Math.max(0, merge.height)) })) : tree;
  return { vectors, tree: rooted, grouping: withSilhouettes(arena, vectors, labels) };
}

/** On a worker, so that a long search can be aborted. */
export const bestKMeans = defineTask<{ supervectors: Matrix; count: number; seed: number }, Int32Array>(
  'bestKMeans',
  ({ scratch }, { supervectors, count, seed }) =>
    kMeans(scratch, supervectors, count, new Random(seed), { starts: KMEANS_STARTS }),
);

/** Ward's recurrence gives the same merges if a constant is added to all distances, so negative ones do no harm. */
function ratioLinkage(arena: Arena, ratios: Matrix): Tree {
  return linkage(arena, { ...ratios, data: ratios.data.map((ratio) => -ratio) }, 'ward');
}

function checkStages(options: SupervectorOptions): void {
  const { model, firstStage = 'kmeans', refine, cepstra, components, relevance } = options;
  if (model === undefined && (refine || firstStage === 'llr')) {
    const what = refine ? '--refine' : 'linkage on the LLR';
    throw new UsageError(
      `${what} needs a PLDA model: make one with \`voicesort train --method supervector\` and pass it as --model`,
    );
  }
  if (model !== undefined && (cepstra ?? components ?? relevance) !== undefined) {
    throw new UsageError('the model fixes cepstra, components and relevance; set them when you train it');
  }
}
