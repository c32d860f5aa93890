// Tsai et al.'s UU-GMM-ADA baseline: every clip's adapted GMM is a term, and a clip's vector is its likelihood under
// each.
import type { Clip } from '../clip.js';
import { row } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { cosineLinkage } from './clustering/linkage.js';
import { cepstralSettings } from './models/clip-cepstra.js';
import { crossLikelihoods } from './models/likelihood-ratios.js';
import { adaptAll, learnUbm } from './models/supervectors.js';
import { checkRun, cutting, type Grown, type PaperOptions, ubmSize } from './papers.js';

export async function utteranceGmmTree(engine: Engine, inputs: readonly Clip[], options: PaperOptions): Promise<Grown> {
  const { cepstra = 24, relevance = 16 } = options;
  const admit = checkRun('utterance-gmm', inputs);
  const { arena } = engine;

  const { sample, ubm } = await learnUbm(engine, inputs, cepstralSettings(cepstra, false), {
    ...options,
    sizeFor: ubmSize(options, 128),
    admit,
  });
  const { clips, frames } = sample;
  if (!ubm) return { clips, vectors: arena.matrix(0, 0), tree: [] };
  const supervectors = await adaptAll(engine, arena, frames, ubm, relevance);
  const vectors = await engine.stage('likelihoods', () => crossLikelihoods(engine, arena, frames, ubm, supervectors));
  sample.release();
  for (let clip = 0; clip < vectors.rows; clip++) toTerms(row(vectors, clip), clip);
  return { clips, vectors, tree: await engine.stage('linkage', () => cosineLinkage(engine, vectors)) };
}

export const utteranceGmm = cutting(utteranceGmmTree);

/** Turns a clip's mean log-likelihoods into likelihoods per frame, as shares of the best and less their mean. */
function toTerms(scores: Float32Array, own: number): void {
  // Its own model was fitted to these very frames and would drown the rest, so it counts as the best of the others.
  if (scores.length > 2) scores[own] = Math.max(...scores.filter((_, model) => model !== own));
  const best = Math.max(...scores);
  const likelihoods = scores.map((score) => Math.exp(score - best));
  const mean = likelihoods.reduce((sum, likelihood) => sum + likelihood) / scores.length;
  scores.set(likelihoods.map((likelihood) => likelihood - mean));
}
