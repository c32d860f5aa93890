export { type AuditOptions, type AuditResult, audit } from './api/audit.js';
export { type ClusterOptions, type ClusterResult, cluster } from './api/cluster.js';
export { type CompareOptions, type Comparison, compare } from './api/compare.js';
export { type DiarizeOptions, diarize } from './api/diarize.js';
export { type EmbedOptions, type EmbedResult, embed } from './api/embed.js';
export {
  type DiarizationEvaluation,
  type EvaluateOptions,
  type Evaluation,
  evaluate,
  evaluateDiarization,
} from './api/evaluate.js';
export { type ExportOptions, type ExportResult, exportClips } from './api/export.js';
export type { MethodName } from './api/methods.js';
export { type ClassifiedClip, classify, type Gmm, trainMixture } from './api/mixtures.js';
export { type SearchOptions, type SearchResult, search } from './api/search.js';
export { openSession, type Session, type SessionOptions } from './api/session.js';
export { type SplitOptions, type SplitPart, type SplitResult, split } from './api/split.js';
export { type TrainOptions, train } from './api/train.js';
export { runWorker, type WorkerOptions } from './api/worker.js';
export type { ResultRow, Samples, ScannedClip } from './clip.js';
export type { DatasetFormat } from './datasets/formats.js';
export { UsageError, VoicesortError } from './errors.js';
export type { LabelledClip } from './files/identity.js';
export type { Input } from './inputs/inputs.js';
export type { LabelTable } from './inputs/labels.js';
export { readLabels, readResult } from './inputs/speaker-tables.js';
export { type Scores, scoreLabels } from './metrics/scores.js';
export type { LinkageMatrix } from './papers/clustering/linkage-matrix.js';
export type { AuditRow } from './pipeline/audit.js';
export type { KnownTable } from './pipeline/known.js';
export type { SearchRow } from './pipeline/search.js';
export type { Summary } from './pipeline/summary.js';
export type { Progress } from './runtime/engine.js';
export { type Format, writeResult } from './store/write-results.js';
