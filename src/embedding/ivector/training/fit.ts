// From labelled frames to a model: per band the Gaussians and the i-vector subspace, then the projections.

import { type Matrix, row, rowRange } from '../../../numeric/matrix.js';
import type { PackedRows } from '../../../numeric/quantised.js';
import { Random } from '../../../random.js';
import type { Arena } from '../../../runtime/arena.js';
import type { Engine } from '../../../runtime/engine.js';
import { blocks, defineTask } from '../../../runtime/task.js';
import type { Frames } from '../../../speech/frames.js';
import { type BandFeatures, bandFeatures, createFrontEnd, type FeatureSettings, widthOf } from '../features.js';
import {
  type Aligner,
  addFrames,
  centre,
  createAligner,
  emptyStatistics,
  ivectors,
  packSubspace,
  type Statistics,
  type Subspace,
  statisticsRange,
} from '../ivector.js';
import type { IvectorWeights } from '../model.js';
import { sideBySide } from '../views.js';
import { type Augmentation, Augmenter } from './augment.js';
import { trainBackground } from './background.js';
import { trainProjection } from './projection.js';
import type { Recipe } from './recipe.js';
import { trainSubspace } from './subspace.js';

const BLOCK = 128;
const CLIPS_PER_DIMENSION = 10;
const BACKGROUND_FRAMES = 250_000;

interface Gathering {
  settings: FeatureSettings;
  clips: Frames[];
  aligners: Aligner[];
  augmentation?: Augmentation;
  seed: number;
}

interface Extraction extends Pick<Gathering, 'settings' | 'aligners'> {
  subspaces: Subspace<PackedRows>[];
}

/** Fills one set of centred statistics per band. */
function gather(
  arena: Arena,
  { settings, clips, aligners, augmentation, seed }: Gathering,
  statistics: Statistics[],
): void {
  const frontEnd = createFrontEnd(arena, settings);
  const augmenter = new Augmenter(settings.filterbank, new Random(seed));
  for (const [i, clip] of clips.entries()) {
    arena.scope((scratch) => {
      const frames = augmentation ? augmenter.apply(scratch, clip, augmentation) : clip;
      for (const [b, features] of bandFeatures(scratch, frontEnd, frames).entries()) {
        addFrames(scratch, statistics[b], i, aligners[b], features);
        centre(scratch, statistics[b], i, aligners[b]);
      }
    });
  }
}

export const gatherStatistics = defineTask<Gathering & { statistics: Statistics[] }, void>(
  'gatherStatistics',
  ({ scratch }, job) => gather(scratch, job, job.statistics),
);

export const gatherIvectors = defineTask<Gathering & Extraction & { out: Matrix }, void>(
  'gatherIvectors',
  ({ scratch }, job) => {
    const statistics = job.aligners.map((aligner) => emptyStatistics(scratch, aligner, job.clips.length));
    gather(scratch, job, statistics);
    job.out.data.set(
      sideBySide(
        scratch,
        job.subspaces.map((subspace, b) => ivectors(scratch, subspace, statistics[b])),
      ).data,
    );
  },
);

/** The same number of frames from every clip, for each band. */
function sampleFeatures(
  arena: Arena,
  clips: readonly Frames[],
  settings: FeatureSettings,
  random: Random,
): BandFeatures[] {
  const frontEnd = createFrontEnd(arena, settings);
  const each = Math.min(200, Math.ceil(BACKGROUND_FRAMES / clips.length));
  const samples = settings.bands.map(({ aligned, measured }) => ({
    aligned: arena.matrix(each * clips.length, widthOf(aligned)),
    measured: arena.matrix(each * clips.length, widthOf(measured)),
  }));
  for (const [i, clip] of clips.entries()) {
    arena.scope((scratch) => {
      const bands = bandFeatures(scratch, frontEnd, clip);
      for (let k = 0; k < each; k++) {
        const frame = Math.floor(((k + random.next()) * bands[0].aligned.rows) / each);
        for (const [b, { aligned, measured }] of samples.entries()) {
          row(aligned, i * each + k).set(row(bands[b].aligned, frame));
          row(measured, i * each + k).set(row(bands[b].measured, frame));
        }
      }
    });
  }
  return samples;
}

async function fitBands(
  engine: Engine,
  clips: Frames[],
  recipe: Recipe,
  random: Random,
): Promise<IvectorWeights['bands']> {
  const { arena } = engine;
  const { features: settings, subspaceRounds: rounds } = recipe;
  // A small set gets a small model, which would otherwise learn each clip by heart.
  const affordable = (size: number): number => Math.min(size, 8 * Math.ceil(clips.length / (8 * CLIPS_PER_DIMENSION)));
  const [gaussians, ...ranks] = [recipe.gaussians, ...recipe.ranks].map(affordable);
  const seed = random.below(2 ** 31);
  const backgrounds = await engine.stage('train Gaussians', async () => {
    const trained = [];
    for (const sample of sampleFeatures(arena, clips, settings, random)) {
      trained.push(await trainBackground(engine, arena, sample, gaussians, seed));
    }
    return trained;
  });
  const aligners = backgrounds.map((background) => createAligner(arena, background));
  return arena.scopeAsync(async (scratch) => {
    const all = aligners.map((aligner) => emptyStatistics(scratch, aligner, clips.length));
    const jobs = blocks(clips.length, BLOCK).map(({ from, to }) => {
      const statistics = all.map((band) => statisticsRange(band, from, to));
      return { settings, clips: clips.slice(from, to), aligners, seed, statistics };
    });
    await engine.stage('gather statistics', () => engine.map(gatherStatistics, jobs));
    const bands = [];
    for (const [b, background] of backgrounds.entries()) {
      const subspace = await engine.stage('train subspaces', () =>
        trainSubspace(engine, arena, all[b], background.covariances, { rank: ranks[b], rounds, seed }),
      );
      bands.push({ background, subspace });
    }
    return bands;
  });
}

/** One row per clip: its bands' i-vectors side by side. */
async function ivectorsOf(
  engine: Engine,
  clips: Frames[],
  model: Extraction,
  random: Random,
  augmentation?: Augmentation,
): Promise<Matrix> {
  const out = engine.arena.matrix(
    clips.length,
    model.subspaces.reduce((sum, { projection }) => sum + projection.rows, 0),
  );
  const jobs = blocks(clips.length, BLOCK).map(({ from, to }) => ({
    ...model,
    clips: clips.slice(from, to),
    augmentation,
    seed: random.below(2 ** 31),
    out: rowRange(out, from, to),
  }));
  await engine.stage('augment', () => engine.map(gatherIvectors, jobs));
  return out;
}

/** `speakers` numbers the clips' speakers from 0. */
export async function fit(
  engine: Engine,
  clips: Frames[],
  speakers: Int32Array,
  recipe: Recipe,
  seed: number,
): Promise<IvectorWeights> {
  const { arena } = engine;
  const { features: settings, changes } = recipe;
  const random = new Random(seed);
  const bands = await fitBands(engine, clips, recipe, random);
  const model = {
    settings,
    aligners: bands.map(({ background }) => createAligner(arena, background)),
    subspaces: bands.map(({ subspace }) => packSubspace(arena, subspace)),
  };
  const copy = (change?: Augmentation): Promise<Matrix> => ivectorsOf(engine, clips, model, random, change);
  const copies = {
    original: await copy(),
    excerpt: await copy(changes.excerpt),
    channel: await copy(changes.channel),
    pitch: await copy(changes.pitch),
    both: await copy(changes.both),
    noise: await copy(changes.noise),
  };
  const narrowRank = bands[0].subspace.projection.rows;
  const projection = await engine.stage('train projections', () =>
    trainProjection(arena, copies, speakers, narrowRank, recipe.views),
  );
  return { settings, bands, projection };
}
