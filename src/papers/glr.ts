// Tsai et al.'s conventional baseline: linkage on the generalised likelihood ratio, with one Gaussian per clip.
import type { Clip } from '../clip.js';
import { type Matrix, row } from '../numeric/matrix.js';
import { centreRows } from '../numeric/rows.js';
import { scale } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { linkage } from './clustering/linkage.js';
import { cepstralSettings } from './models/clip-cepstra.js';
import { readVectors } from './models/clip-vectors.js';
import { glrDistances } from './models/likelihood-ratios.js';
import { checkRun, cutting, type Grown, type PaperOptions } from './papers.js';

export async function glrTree(engine: Engine, inputs: readonly Clip[], options: PaperOptions): Promise<Grown> {
  const { cepstra = 24 } = options;
  const admit = checkRun('glr', inputs);
  const { arena } = engine;

  const request = {
    id: 'momentExtractor' as const,
    settings: cepstralSettings(cepstra, false),
  };
  const { clips, vectors: moments } = await readVectors(engine, arena, inputs, { ...options, admit }, request);
  const distances = await engine.stage('likelihoods', () => glrDistances(engine, arena, moments, cepstra));
  const tree = await engine.stage('linkage', () => linkage(arena, distances, 'complete'));
  return { clips, vectors: standardised(arena, moments), tree };
}

export const glr = cutting(glrTree);

/**
 * The ratio gives no vectors. Each clip's moments per frame stand in, every one scaled to the same spread over the set.
 */
function standardised(arena: Arena, moments: Matrix): Matrix {
  const { rows, cols, data } = moments;
  for (let i = 0; i < rows; i++) scale(arena, row(moments, i), 1 / data[i * cols]);
  centreRows(arena, moments);
  const squares = new Float64Array(cols).fill(1e-6);
  for (let at = 0; at < data.length; at++) squares[at % cols] += data[at] ** 2;
  for (let at = 0; at < data.length; at++) data[at] /= Math.sqrt(squares[at % cols]);
  return moments;
}
