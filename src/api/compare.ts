import type { Input } from '../inputs/inputs.js';
import { type CompareOptions, type Comparison, runCompare } from '../pipeline/compare.js';
import { checkOptions, PATH } from './options.js';

export type { CompareOptions, Comparison };

/** The probability that two clips are one person, given even odds beforehand. */
export async function compare(a: Input, b: Input, options: CompareOptions = {}): Promise<Comparison> {
  checkOptions(options, { model: PATH });
  return runCompare(a, b, options);
}
