import type { Clip, ScanOptions } from '../clip.js';
import { UsageError } from '../errors.js';
import { type Input, readInputs } from '../inputs/inputs.js';
import type { Gmm } from '../numeric/gmm.js';
import type { ClassifiedClip, MixtureOptions } from '../papers/mixtures.js';
import { type EngineOptions, withEngine } from '../runtime/engine.js';
import { checkOptions } from './options.js';

export type { ClassifiedClip, Gmm };

/** Fits a Gaussian mixture to the speech in `input`, as 19 MFCCs per frame. */
export async function trainMixture(
  input: Input | readonly Input[],
  options: MixtureOptions & EngineOptions = {},
): Promise<Gmm> {
  const clips = await listAudio(input, options);
  const { fitMixture } = await import('../papers/mixtures.js');
  return withEngine(options, (engine) => fitMixture(engine, clips, options));
}

/** Gives each clip the label of the mixture under which it is likeliest. */
export async function classify(
  input: Input | readonly Input[],
  mixtures: Record<string, Gmm>,
  options: ScanOptions & EngineOptions = {},
): Promise<ClassifiedClip[]> {
  const clips = await listAudio(input, options);
  const { classifyClips } = await import('../papers/mixtures.js');
  return withEngine(options, (engine) => classifyClips(engine, clips, mixtures, options));
}

async function listAudio(input: Input | readonly Input[], options: EngineOptions): Promise<Clip[]> {
  checkOptions(options);
  const { clips, vectorFiles } = await readInputs([input].flat(), options);
  if (vectorFiles.length > 0) throw new UsageError(`a mixture needs audio, and ${vectorFiles[0]} holds vectors`);
  return clips;
}
