import { Random } from '../random.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';
import { blocks, defineTask } from '../runtime/task.js';
import { momentsInto } from './gaussians.js';
import { addFrames, createScorer, emptyStatistics, type Gmm, type GmmScorer, type GmmStatistics } from './gmm.js';
import { kMeans } from './kmeans.js';
import { type Matrix, row, rowRange, selectRows } from './matrix.js';
import { addScaled, meanRow } from './vector.js';

export interface GmmOptions {
  /** The model has fewer only when there are fewer frames. */
  components: number;
  /** Rounds of EM; 10 by default. */
  iterations?: number;
  seed?: number;
}

const BLOCK = 8192;
const START_FRAMES_PER_COMPONENT = 32;
const START_ITERATIONS = 5;
/** As a share of the variance of all frames. */
const VARIANCE_FLOOR = 0.01;
const LEAST_VARIANCE = 1e-8;
/** Every component also gets this much of a frame with the overall mean and variance, so none is ever empty. */
const PRIOR_COUNT = 0.01;

/** Fits a mixture to `frames` (frames × dims, from the engine's arena): k-means on a sample, then EM on all threads. */
export async function trainGmm(engine: Engine, frames: Matrix, options: GmmOptions): Promise<Gmm> {
  const { components, iterations = 10, seed = 0 } = options;
  if (frames.rows === 0) throw new RangeError('a mixture cannot be trained without frames');
  let gmm = engine.arena.scope((scratch) =>
    start(scratch, frames, Math.min(components, frames.rows), new Random(seed)),
  );
  for (let i = 0; i < iterations; i++) {
    await engine.pause();
    gmm = await engine.arena.scopeAsync((scratch) => improve(engine, scratch, gmm, frames));
    engine.progress(i + 1, iterations);
  }
  return gmm;
}

export const gmmExpectation = defineTask<{ scorer: GmmScorer; frames: Matrix; statistics: GmmStatistics }, void>(
  'gmmExpectation',
  ({ scratch }, { scorer, frames, statistics }) => addFrames(scratch, statistics, scorer, frames),
);

async function improve(engine: Engine, arena: Arena, gmm: Gmm, frames: Matrix): Promise<Gmm> {
  const scorer = createScorer(arena, gmm);
  const jobs = blocks(frames.rows, BLOCK).map(({ from, to }) => ({
    scorer,
    frames: rowRange(frames, from, to),
    statistics: emptyStatistics(arena, scorer, 2),
  }));
  await engine.map(gmmExpectation, jobs);
  const total = emptyStatistics(arena, scorer, 2);
  for (const { statistics } of jobs) {
    addScaled(arena, total.counts, statistics.counts);
    addScaled(arena, total.sums.data, statistics.sums.data);
  }
  return maximisation(scorer, total, gmm.weights.length);
}

function maximisation({ gmm, centre, scale }: GmmScorer, { counts, sums }: GmmStatistics, components: number): Gmm {
  const dims = gmm.means.cols;
  const matrix = (): Matrix => ({ rows: components, cols: dims, data: new Float32Array(components * dims) });
  const means = matrix();
  const variances = matrix();
  const masses = counts.slice(0, components).map((count) => count + PRIOR_COUNT);
  for (let c = 0; c < components; c++) {
    for (let d = 0; d < dims; d++) {
      const mean = sums.data[c * sums.cols + d] / masses[c];
      const square = (sums.data[c * sums.cols + scale.length + d] + PRIOR_COUNT) / masses[c];
      means.data[c * dims + d] = centre[d] + mean / scale[d];
      // The second floor keeps a constant dimension from shrinking round after round.
      variances.data[c * dims + d] = Math.max(
        Math.max(square - mean * mean, VARIANCE_FLOOR) / scale[d] ** 2,
        LEAST_VARIANCE,
      );
    }
  }
  const total = masses.reduce((sum, mass) => sum + mass, 0);
  return { weights: masses.map((mass) => mass / total), means, variances };
}

/** One Gaussian for each k-means cluster of a sample of the frames. */
function start(arena: Arena, frames: Matrix, components: number, random: Random): Gmm {
  const size = Math.min(frames.rows, components * START_FRAMES_PER_COMPONENT);
  const picks = Array.from({ length: size }, (_, i) => Math.floor(((i + random.next()) * frames.rows) / size));
  const sample = selectRows(arena, frames, picks);
  const labels = kMeans(arena, sample, components, random, { iterations: START_ITERATIONS });

  const whole = createScorer(arena, singleGaussian(arena, sample));
  const moments = arena.matrix(size, 2 * whole.scale.length);
  momentsInto(arena, moments, sample, whole.centre, whole.scale);
  const statistics = { counts: arena.f32(components), sums: arena.matrix(components, moments.cols) };
  for (let i = 0; i < size; i++) {
    statistics.counts[labels[i]]++;
    addScaled(arena, row(statistics.sums, labels[i]), row(moments, i));
  }
  return maximisation(whole, statistics, components);
}

function singleGaussian(arena: Arena, frames: Matrix): Gmm {
  const { rows, cols, data } = frames;
  const mean = meanRow(arena, frames);
  const variance = new Float32Array(cols).fill(LEAST_VARIANCE);
  for (let at = 0; at < data.length; at++) variance[at % cols] += (data[at] - mean[at % cols]) ** 2 / rows;
  return {
    weights: Float32Array.of(1),
    means: { rows: 1, cols, data: mean },
    variances: { rows: 1, cols, data: variance },
  };
}
