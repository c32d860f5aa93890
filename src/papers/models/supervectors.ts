// From clips to GMM mean supervectors, the first step of both papers.
import type { Clip } from '../../clip.js';
import { adaptMeans, addFrames, createScorer, emptyStatistics, type Gmm, type GmmScorer } from '../../numeric/gmm.js';
import { type Matrix, row, rowRange } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Engine } from '../../runtime/engine.js';
import { blocks, defineTask } from '../../runtime/task.js';
import type { ExtractorFactory } from '../../speech/scan/extractor.js';
import { type CepstralSettings, cepstralExtractor } from './clip-cepstra.js';
import { type ClipVectors, type LimitedScanOptions, readVectors } from './clip-vectors.js';
import { type SampleOptions, type SpeechSample, sampleSpeech, trainUbm } from './speech-sample.js';

/** Plain JSON, stored in model files. */
export interface SupervectorSettings extends CepstralSettings {
  /** MAP's relevance factor: the number of frames that move a mean halfway. */
  relevance: number;
}

export interface UbmOptions extends SampleOptions {
  /** The UBM's size, given the number of usable clips. */
  sizeFor(clips: number): number;
  seed?: number;
}

const CLIPS_PER_TASK = 32;
/** Of a set with over twice as many recordings, which would hardly fit in memory, only so many train the UBM. */
const UBM_RECORDINGS = 2000;

/**
 * Supervectors under a UBM of the clips themselves, which is unset if none is usable. Speech that fits in memory is
 * decoded once.
 */
export async function ownSupervectors(
  engine: Engine,
  arena: Arena,
  clips: readonly Clip[],
  settings: SupervectorSettings,
  options: UbmOptions,
): Promise<ClipVectors & { ubm?: Gmm }> {
  const { sample, ubm } = await learnUbm(engine, clips, settings, options);
  if (!ubm) return { clips: sample.clips, vectors: arena.matrix(0, 0) };
  const vectors = sample.whole && (await adaptAll(engine, arena, sample.frames, ubm, settings.relevance));
  sample.release();
  if (vectors) return { clips: sample.clips, vectors, ubm };
  return { ...(await readSupervectors(engine, arena, clips, settings, ubm, options)), ubm };
}

/** The caller releases the sample. */
export async function learnUbm(
  engine: Engine,
  clips: readonly Clip[],
  settings: CepstralSettings,
  options: UbmOptions,
): Promise<{ sample: SpeechSample; ubm?: Gmm }> {
  const read = (some: readonly Clip[]): Promise<SpeechSample> =>
    engine.stage('read', () => sampleSpeech(engine, some, settings, options));
  const step = Math.floor(clips.length / UBM_RECORDINGS);
  const part = step > 1 ? await read(clips.filter((_, i) => i % step === 0)) : undefined;
  const isEnough = part && part.frames.length >= UBM_RECORDINGS / 2;
  if (!isEnough) part?.release();
  const sample = isEnough ? { ...part, whole: false } : await read(clips);
  if (sample.frames.length === 0) return { sample };
  return {
    sample,
    ubm: await engine.stage('ubm', () =>
      trainUbm(engine, sample.frames, options.sizeFor(sample.frames.length), options.seed),
    ),
  };
}

/** Streams the clips through the workers, which keep only each one's supervector. */
export function readSupervectors(
  engine: Engine,
  arena: Arena,
  clips: readonly Clip[],
  settings: SupervectorSettings,
  ubm: Gmm,
  options: LimitedScanOptions,
): Promise<ClipVectors> {
  return arena.scopeAsync((scratch) =>
    readVectors(engine, arena, clips, options, {
      id: 'supervectorExtractor',
      settings: { ...settings, scorer: createScorer(scratch, ubm) },
    }),
  );
}

/** A supervector for each matrix of frames. */
export function adaptAll(engine: Engine, arena: Arena, clips: Matrix[], ubm: Gmm, relevance: number): Promise<Matrix> {
  const vectors = arena.matrix(clips.length, ubm.means.data.length);
  return engine.stage('adapt', () =>
    arena.scopeAsync(async (scratch) => {
      const scorer = createScorer(scratch, ubm);
      const jobs = blocks(clips.length, CLIPS_PER_TASK).map(({ from, to }) => ({
        scorer,
        relevance,
        clips: clips.slice(from, to),
        out: rowRange(vectors, from, to),
      }));
      await engine.map(adaptClips, jobs);
      return vectors;
    }),
  );
}

export const adaptClips = defineTask<{ scorer: GmmScorer; relevance: number; clips: Matrix[]; out: Matrix }, void>(
  'adaptClips',
  ({ scratch }, { scorer, relevance, clips, out }) => {
    for (const [i, frames] of clips.entries()) row(out, i).set(supervectorOf(scratch, scorer, frames, relevance));
  },
);

export const supervectorExtractor: ExtractorFactory<SupervectorSettings & { scorer: GmmScorer }, Float32Array> = (
  arena,
  settings,
) =>
  cepstralExtractor(arena, settings, (scratch, frames) =>
    supervectorOf(scratch, settings.scorer, frames, settings.relevance),
  );

function supervectorOf(arena: Arena, scorer: GmmScorer, frames: Matrix, relevance: number): Float32Array {
  return arena.scope((scratch) => {
    const statistics = emptyStatistics(scratch, scorer, 1);
    addFrames(scratch, statistics, scorer, frames);
    return adaptMeans(scorer, statistics, relevance);
  });
}
