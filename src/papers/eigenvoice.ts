// Tsai, Cheng, Chao and Wang, "Clustering speech utterances by speaker using eigenvoice-motivated vector space
// models" (2005). docs/papers.md lists the choices made where the paper is silent.

import type { Clip, Embedded } from '../clip.js';
import { sigmoid } from '../numeric/logistic.js';
import type { Matrix } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import type { Engine } from '../runtime/engine.js';
import { cosineLinkage } from './clustering/linkage.js';
import { rankFeedback } from './clustering/rank-feedback.js';
import { cepstralSettings } from './models/clip-cepstra.js';
import { type Eigenspace, eigenspace } from './models/eigenspace.js';
import { ownSupervectors } from './models/supervectors.js';
import { checkRun, cutting, type Grown, type PaperOptions, ubmSize } from './papers.js';

export interface EigenvoiceOptions extends PaperOptions {
  /** The slope and offset of the idf (eq. 6): 0.5 and 0 by default. */
  alpha?: number;
  beta?: number;
  /** The strength of the relevance feedback (eq. 7): 0.3 by default, and 0 for none. */
  theta?: number;
}

/** Each clip's tf-idf vector, before the feedback. */
export async function eigenvoiceVectors(
  engine: Engine,
  inputs: readonly Clip[],
  options: EigenvoiceOptions,
): Promise<Embedded> {
  const { cepstra = 24, relevance = 16, alpha = 0.5, beta = 0 } = options;
  const admit = checkRun('eigenvoice', inputs);
  const { arena } = engine;

  return arena.scopeAsync(async (scratch) => {
    const settings = { ...cepstralSettings(cepstra, false), relevance };
    const { clips, vectors } = await ownSupervectors(engine, scratch, inputs, settings, {
      ...options,
      sizeFor: ubmSize(options, 128),
      admit,
    });
    centreRows(scratch, vectors);
    const space = await engine.stage('eigenspace', () => eigenspace(engine, arena, vectors));
    return { clips, vectors: tfIdf(space, alpha, beta) };
  });
}

export async function eigenvoiceTree(
  engine: Engine,
  inputs: readonly Clip[],
  options: EigenvoiceOptions,
): Promise<Grown> {
  const { theta = 0.3 } = options;
  const { clips, vectors } = await eigenvoiceVectors(engine, inputs, options);
  const tree = await engine.arena.scopeAsync(async (scratch) => {
    const rectified = await engine.stage('feedback', () => rankFeedback(engine, scratch, vectors, theta));
    return engine.stage('linkage', () => cosineLinkage(engine, rectified));
  });
  return { clips, vectors, tree };
}

export const eigenvoice = cutting(eigenvoiceTree);

/** Eq. 5–6, in place: a term's frequency is the coordinate, and its idf a sigmoid of the variance along its axis. */
function tfIdf({ coordinates, variances }: Eigenspace, alpha: number, beta: number): Matrix {
  const { rows, cols, data } = coordinates;
  const idf = variances.map((variance) => sigmoid(alpha * (variance + beta)));
  for (let i = 0, at = 0; i < rows; i++) for (let axis = 0; axis < cols; axis++) data[at++] *= idf[axis];
  return coordinates;
}
