import type { Clip, ScanOptions } from '../clip.js';
import { UsageError } from '../errors.js';
import { type Input, readInputs } from '../inputs/inputs.js';
import type { Gmm } from '../numeric/gmm.js';
import type { ClassifiedClip, MixtureOptions } from '../papers/mixtures.js';
import type { RunOptions } from '../pipeline/options.js';
import { withEngine } from '../runtime/engine.js';
import { UBM_RULES } from './methods.js';
import { checkOptions, SCAN_RULES, SEED } from './options.js';

export type { ClassifiedClip, Gmm };

/** Fits a Gaussian mixture to the speech in `input`, as 19 MFCCs per frame. */
export async function trainMixture(
  input: Input | readonly Input[],
  options: MixtureOptions & RunOptions = {},
): Promise<Gmm> {
  checkOptions(options, { ...SCAN_RULES, components: UBM_RULES.components, seed: SEED });
  const clips = await listAudio(input, options);
  const { fitMixture } = await import('../papers/mixtures.js');
  return withEngine(options, (engine) => fitMixture(engine, clips, options));
}

/** Gives each clip the label of the mixture under which it is likeliest. */
export async function classify(
  input: Input | readonly Input[],
  mixtures: Record<string, Gmm>,
  options: ScanOptions & RunOptions = {},
): Promise<ClassifiedClip[]> {
  checkOptions(options, SCAN_RULES);
  const clips = await listAudio(input, options);
  const { classifyClips } = await import('../papers/mixtures.js');
  return withEngine(options, (engine) => classifyClips(engine, clips, mixtures, options));
}

async function listAudio(input: Input | readonly Input[], options: RunOptions): Promise<Clip[]> {
  const { clips, vectorFiles } = await readInputs([input].flat(), options);
  if (vectorFiles.length > 0) throw new UsageError(`a mixture needs audio, and ${vectorFiles[0]} holds vectors`);
  return clips;
}
