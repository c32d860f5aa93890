import type { Input } from '../inputs/inputs.js';
import { type EmbedOptions, type EmbedResult, runEmbed } from '../pipeline/embed.js';
import { AUDIO_RULES, checkOptions, UNCHECKED } from './options.js';

export type { EmbedOptions, EmbedResult };

const NPY = { expected: 'a name that ends in .npy', accepts: (value: unknown) => /\.npy$/i.test(String(value)) };

/** Turns clips into the default method's vectors. A clip's vector depends on that clip and the model alone. */
export async function embed(input: Input | readonly Input[], options: EmbedOptions = {}): Promise<EmbedResult> {
  checkOptions(options, { ...AUDIO_RULES, output: NPY, shard: UNCHECKED });
  return runEmbed([input].flat(), options);
}
