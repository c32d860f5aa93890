import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { type EmbedOptions, type EmbedResult, runEmbed } from '../pipeline/embed.js';
import { AUDIO_RULES, checkOptions, SWITCH, UNCHECKED, whole } from './options.js';

export type { EmbedOptions, EmbedResult };

const NPY = { expected: 'a name that ends in .npy', accepts: (value: unknown) => /\.npy$/i.test(String(value)) };

/** Turns clips into the default method's vectors. A clip's vector depends on that clip and the model alone. */
export async function embed(input: Input | readonly Input[], options: EmbedOptions = {}): Promise<EmbedResult> {
  checkOptions(options, { ...AUDIO_RULES, output: NPY, shard: UNCHECKED, turns: SWITCH, speakersPerFile: whole(1) });
  if (options.turns && options.segment) throw new UsageError('give either --turns or --segment');
  if (options.speakersPerFile && !options.turns) throw new UsageError('--speakers-per-file needs --turns');
  return runEmbed([input].flat(), options);
}
