import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { runSearch, type SearchOptions, type SearchResult } from '../pipeline/search.js';
import { TABLE_FORMATS } from '../store/write-table.js';
import { AUDIO_RULES, checkOptions, oneOf, PATH, SWITCH, UNCHECKED } from './options.js';

export type { SearchOptions, SearchResult };

const RULES = {
  ...AUDIO_RULES,
  like: UNCHECKED,
  all: SWITCH,
  turns: SWITCH,
  output: PATH,
  format: oneOf(...TABLE_FORMATS),
};

/** Finds the clips, or turns, of the person who speaks in the samples. */
export async function search(input: Input | readonly Input[], options: SearchOptions): Promise<SearchResult> {
  const like = [options?.like ?? []].flat();
  if (like.length === 0) throw new UsageError('give --like with at least one sample of the voice');
  checkOptions(options, RULES);
  if (options.turns && options.segment) throw new UsageError('give either --turns or --segment');
  return runSearch([input].flat(), like, options);
}
