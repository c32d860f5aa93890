// Tsai et al., fig. 2: purity and Rand index against the number of clusters.

import { scoreLabels } from '#dist/metrics/scores.js';
import { cutTree, type Tree } from '#dist/papers/clustering/linkage.js';
import { type EigenvoiceOptions, eigenvoiceTree } from '#dist/papers/eigenvoice.js';
import { glrTree } from '#dist/papers/glr.js';
import { utteranceGmmTree } from '#dist/papers/utterance-gmm.js';
import { withEngine } from '#dist/runtime/engine.js';
import { mean, type Recording, requireAllUsable } from '../corpus.js';

export interface Curve {
  name: string;
  /** Entry i is for i + 1 clusters, averaged over the seeds. */
  purity: number[];
  randIndex: number[];
}

const SYSTEMS: [name: string, grow: typeof eigenvoiceTree, options: EigenvoiceOptions][] = [
  ['GLR', glrTree, {}],
  ['Utterance GMMs', utteranceGmmTree, {}],
  ['Eigenvoice', eigenvoiceTree, { theta: 0 }],
  ['Eigenvoice + feedback', eigenvoiceTree, {}],
];

export async function tsaiCurves(corpus: Recording[], seeds: number[], mostClusters: number): Promise<Curve[]> {
  const truth = corpus.map(({ speaker }) => speaker);
  const curves: Curve[] = [];
  for (const [name, grow, options] of SYSTEMS) {
    const trees: Tree[] = [];
    for (const seed of seeds) {
      const { clips, tree } = await withEngine({}, (engine) => grow(engine, corpus, { ...options, seed }));
      requireAllUsable(clips);
      trees.push(tree);
    }
    const scores = Array.from({ length: mostClusters }, (_, i) =>
      trees.map((tree) => scoreLabels(cutTree(tree, i + 1), truth)),
    );
    const averaged = (measure: 'purity' | 'randIndex'): number[] =>
      scores.map((runs) => mean(runs.map((run) => run[measure])));
    curves.push({ name, purity: averaged('purity'), randIndex: averaged('randIndex') });
  }
  return curves;
}
