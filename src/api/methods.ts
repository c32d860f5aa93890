import { UsageError } from '../errors.js';
import { between, flagOf, oneOf, whole } from './options.js';

/** The papers' cepstra come from 40 filters, and leave out the first coefficient. */
export const UBM_RULES = { cepstra: whole(1, 39), components: whole(1, 1024), relevance: between(0.01, 10_000) };

export const PAPER_RULES = {
  ...UBM_RULES,
  alpha: between(0, 1000),
  beta: between(-1000, 1000),
  theta: between(0, 0.99),
  firstStage: oneOf('kmeans', 'ward', 'llr'),
  refine: whole(0, 1000),
};

const UBM = Object.keys(UBM_RULES);
const TREE = ['tree', 'dendrogram'];

/** The options that only some methods of `cluster` use. */
export const METHOD_OPTIONS = {
  auto: ['model', 'known', 'queue'],
  eigenvoice: [...UBM, 'alpha', 'beta', 'theta', ...TREE],
  supervector: [...UBM, 'model', 'firstStage', 'refine', ...TREE],
  glr: ['cepstra', ...TREE],
  'utterance-gmm': [...UBM, ...TREE],
};

/** The same for `embed`. */
export const EMBEDDING_OPTIONS = {
  auto: ['model', 'queue', 'shard', 'turns'],
  eigenvoice: [...UBM, 'alpha', 'beta'],
  supervector: [...UBM, 'model'],
};

/** The same for `train`. */
export const TRAINING_OPTIONS = {
  auto: [],
  supervector: [...UBM, 'segment', 'channel', 'ubm', 'speakerDirections', 'withinDirections'],
};

export type MethodName = keyof typeof METHOD_OPTIONS;

/** Refuses an option that the chosen method would ignore. */
export function checkMethodOptions(table: Record<string, string[]>, method: string, options: object): void {
  for (const [option, value] of Object.entries(options)) {
    const users = Object.keys(table).filter((name) => table[name].includes(option));
    if (value !== undefined && users.length > 0 && !users.includes(method)) {
      throw new UsageError(`${flagOf(option)} is for --method ${users.join(' or ')}, not for ${method}`);
    }
  }
}
