// Everything that a worker thread can be asked to run: each export's name, and its module, loaded on first use.
// This is the one file that imports from the folders above its own.
import type { Task } from './task.js';

const TASKS = {
  probeOnnx: () => import('../embedding/onnx/probe.js'),
  copyUnitRows: () => import('../clustering/rows.js'),
  adaptRows: () => import('../clustering/adapt.js'),
  agglomerate: () => import('../clustering/agglomerate.js'),
  clusterAlone: () => import('../clustering/subdivide.js'),
  compare: () => import('../clustering/neighbours.js'),
  cutRecording: () => import('../datasets/cut.js'),
  findCuts: () => import('../datasets/find-cuts.js'),
  diarizeRecording: () => import('../diarization/recording.js'),
  gatherIvectors: () => import('../embedding/ivector/training/fit.js'),
  gatherStatistics: () => import('../embedding/ivector/training/fit.js'),
  subspaceExpectation: () => import('../embedding/ivector/training/subspace.js'),
  subspaceMaximisation: () => import('../embedding/ivector/training/subspace.js'),
  gmmExpectation: () => import('../numeric/gmm-training.js'),
  productBand: () => import('../numeric/products.js'),
  fillBand: () => import('../papers/clustering/linkage.js'),
  feedBand: () => import('../papers/clustering/rank-feedback.js'),
  diagonalise: () => import('../papers/models/eigenspace.js'),
  poolBand: () => import('../papers/models/likelihood-ratios.js'),
  scoreClips: () => import('../papers/models/likelihood-ratios.js'),
  adaptClips: () => import('../papers/models/supervectors.js'),
  bestKMeans: () => import('../papers/supervector.js'),
  scanBatch: () => import('../speech/scan/batch.js'),
};

export const EXTRACTORS = {
  stepExtractor: () => import('../diarization/steps.js'),
  neuralExtractor: () => import('../embedding/neural/extractor.js'),
  ivectorExtractor: () => import('../embedding/ivector/extractor.js'),
  onnxExtractor: () => import('../embedding/onnx/extractor.js'),
  openingExtractor: () => import('../embedding/ivector/train.js'),
  likelihoodExtractor: () => import('../papers/mixtures.js'),
  frameExtractor: () => import('../papers/models/clip-cepstra.js'),
  momentExtractor: () => import('../papers/models/likelihood-ratios.js'),
  supervectorExtractor: () => import('../papers/models/supervectors.js'),
};

export type TaskName = keyof typeof TASKS;
export type ExtractorName = keyof typeof EXTRACTORS;

/** A table fits this type only if each of its modules exports a `Value` under the name that leads to it. */
export type Table<Name extends string, Value> = { [Key in Name]: () => Promise<Record<Key, Value>> };

export async function load<Name extends string, Value>(table: Table<Name, Value>, name: Name): Promise<Value> {
  return (await table[name]())[name];
}

export function loadTask(name: TaskName): Promise<Task<unknown, unknown>> {
  return load<TaskName, Task<unknown, unknown>>(TASKS, name);
}
