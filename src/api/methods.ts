import { UsageError } from '../errors.js';
import { flagOf } from './options.js';

const UBM = ['cepstra', 'components', 'relevance'];

/** The options that only some methods of `cluster` use. */
export const METHOD_OPTIONS = {
  auto: ['model', 'known', 'queue'],
  eigenvoice: [...UBM, 'alpha', 'beta', 'theta'],
  supervector: [...UBM, 'model', 'firstStage', 'refine'],
  glr: ['cepstra'],
  'utterance-gmm': UBM,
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
