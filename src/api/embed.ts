import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { type EmbedOptions, type EmbedResult, runEmbed } from '../pipeline/embed.js';
import { checkMethodOptions, EMBEDDING_OPTIONS, PAPER_RULES, UBM_RULES } from './methods.js';
import { AUDIO_RULES, checkOptions, oneOf, SWITCH, UNCHECKED, whole } from './options.js';

export type { EmbedOptions, EmbedResult };

const NPY = { expected: 'a name that ends in .npy', accepts: (value: unknown) => /\.npy$/i.test(String(value)) };

const RULES = {
  ...AUDIO_RULES,
  ...UBM_RULES,
  method: oneOf(...Object.keys(EMBEDDING_OPTIONS)),
  alpha: PAPER_RULES.alpha,
  beta: PAPER_RULES.beta,
  output: NPY,
  shard: UNCHECKED,
  turns: SWITCH,
  speakersPerFile: whole(1),
};

/** Turns clips into vectors. With the default method, a clip's vector depends on that clip and the model alone. */
export async function embed(input: Input | readonly Input[], options: EmbedOptions = {}): Promise<EmbedResult> {
  checkOptions(options, RULES);
  checkMethodOptions(EMBEDDING_OPTIONS, options.method ?? 'auto', options);
  if (options.turns && options.segment) throw new UsageError('give either --turns or --segment');
  if (options.speakersPerFile && !options.turns) throw new UsageError('--speakers-per-file needs --turns');
  return runEmbed([input].flat(), options);
}
