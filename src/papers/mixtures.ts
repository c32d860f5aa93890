// Maximum-likelihood classification with one GMM per label: Mehrabani and Hansen's vocal-effort experiment (fig. 1).
import { type Clip, OK, type ScannedClip, type ScanOptions } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { createScorer, type Gmm, type GmmScorer, meanLogLikelihood } from '../numeric/gmm.js';
import type { Engine } from '../runtime/engine.js';
import type { ExtractorFactory } from '../speech/scan/extractor.js';
import { scanClips } from '../speech/scan/scan.js';
import { cepstralExtractor, cepstralSettings } from './models/clip-cepstra.js';
import { learnUbm } from './models/supervectors.js';

export interface MixtureOptions extends ScanOptions {
  /** 64 by default. */
  components?: number;
  seed?: number;
}

export interface ClassifiedClip extends ScannedClip {
  /** The label of the likeliest mixture. Empty unless the status is `ok`. */
  label: string;
  /** Per label, the mean log-likelihood of a frame. */
  logLikelihoods: Record<string, number>;
}

const FEATURES = cepstralSettings(19, false);

export async function fitMixture(engine: Engine, clips: readonly Clip[], options: MixtureOptions): Promise<Gmm> {
  const { sample, ubm } = await learnUbm(engine, clips, FEATURES, {
    ...options,
    sizeFor: () => options.components ?? 64,
  });
  if (!ubm)
    throw new VoicesortError(`none of the clips is usable (${sample.clips[0].path}: ${sample.clips[0].status})`);
  return ubm;
}

export async function classifyClips(
  engine: Engine,
  inputs: readonly Clip[],
  mixtures: Record<string, Gmm>,
  options: ScanOptions,
): Promise<ClassifiedClip[]> {
  const labels = Object.keys(mixtures);
  const scorers = labels.map((label) => createScorer(engine.arena, mixtures[label]));
  const request = { id: 'likelihoodExtractor' as const, settings: scorers };
  const { clips, outputs } = await engine.stage('read', () => scanClips<number[]>(engine, inputs, options, request));
  let next = 0;
  return clips.map((clip) => {
    const scores = clip.status === OK ? outputs[next++] : [];
    const logLikelihoods = Object.fromEntries(scores.map((score, i) => [labels[i], score]));
    return { ...clip, label: labels[scores.indexOf(Math.max(...scores))] ?? '', logLikelihoods };
  });
}

export const likelihoodExtractor: ExtractorFactory<GmmScorer[], number[]> = (arena, scorers) =>
  cepstralExtractor(arena, FEATURES, (scratch, frames) =>
    scorers.map((scorer) => meanLogLikelihood(scratch, scorer, frames)),
  );
