// The frame layers of the bundled network; `training/network.py` is their float twin. They run once over a stretch, and
// leave statistics for each step of 0.24 s, which a clip or a window then pools.
import { centreAndClamp, type Dense, dense, depthwise, sumMoments } from '../../numeric/layers.js';
import { type Matrix, rowRange } from '../../numeric/matrix.js';
import { copy } from '../../numeric/signal.js';
import { addToRow } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { Frames } from '../../speech/frames.js';
import type { NeuralModel } from './model.js';
import { type Layout, layoutOf } from './pooling.js';

export const STEP_FRAMES = 12;
/** Every layer has one row for two frames. */
const STEP_PAIRS = STEP_FRAMES / 2;
/** The detector answers every 80 ms. */
export const BLOCKS_PER_STEP = 3;

export interface Pass {
  /** Per step, its place among all the steps of the stretch. Steps far from any speech are left out. */
  places: number[];
  /** One row per step; see `layoutOf`. */
  statistics: Matrix;
  /** Per block, the log-odds of speech and of two voices at once. */
  speech: Float32Array;
  overlap: Float32Array;
}

export interface PassOptions {
  /** A frame loses the mean of this many steps around it. */
  meanSteps: number;
  /** Thins out the steps that hold speech. */
  choose?(places: number[]): number[];
}

/** Frames this close to speech hold its faint ends. */
const MARGIN = 4;
/** The limits of a log energy less its mean, and its scale. */
const LIMITS = [-9, 8] as const;
const GAIN = 1 / 3;
/** Frames before and after. */
const PADDING = 3;
const NEVER = -20;

function placesOf({ energies, speech }: Frames): number[] {
  const places: number[] = [];
  const lastFrame = energies.rows - (energies.rows % 2) - 1;
  for (let i = 0, next = 0; i < speech.length; i++) {
    const last = Math.floor(Math.min(speech[i] + MARGIN, lastFrame) / STEP_FRAMES);
    for (next = Math.max(next, Math.floor((speech[i] - MARGIN) / STEP_FRAMES)); next <= last; next++) places.push(next);
  }
  return places;
}

/** The frames of the steps from `from` up to `to`. The last step may be short. */
function framesOf(x: Matrix, from: number, to: number): Matrix {
  return rowRange(x, from * STEP_FRAMES, Math.min(x.rows, to * STEP_FRAMES));
}

/** The frames of the steps at these places, one after another. */
function gather(arena: Arena, energies: Matrix, places: number[]): Matrix {
  const even = rowRange(energies, 0, energies.rows - (energies.rows % 2));
  const runs: Matrix[] = [];
  for (let i = 0, first = 0; i < places.length; i++) {
    if (places[i + 1] === places[i] + 1) continue;
    runs.push(framesOf(even, places[first], places[i] + 1));
    first = i + 1;
  }
  if (runs.length === 1) return runs[0];
  const out = arena.blankMatrix(
    runs.reduce((sum, { rows }) => sum + rows, 0),
    energies.cols,
  );
  let at = 0;
  for (const { data } of runs) {
    copy(arena, data, out.data.subarray(at));
    at += data.length;
  }
  return out;
}

/** The frames less the mean of the steps around them, between the zeros that the layers use up. */
function centred(arena: Arena, frames: Matrix, statistics: Matrix, layout: Layout, meanSteps: number): Matrix {
  const padded = arena.matrix(frames.rows + 2 * PADDING, frames.cols);
  const out = rowRange(padded, PADDING, PADDING + frames.rows);
  const sums = { ...statistics, data: statistics.data.subarray(layout.spectrum) };
  const [total, mean] = [arena.matrix(1, frames.cols), arena.matrix(1, frames.cols)];
  const endOf = (step: number): number =>
    Math.min(statistics.rows, Math.max(meanSteps, step + Math.ceil(meanSteps / 2)));
  for (let step = 0, next = 1, from = 0, to = 0; step < statistics.rows; step = next++) {
    const end = endOf(step);
    // Near the ends, and in a short clip, many steps have the same mean.
    while (next < statistics.rows && endOf(next) === end) next++;
    for (; to < end; to++) addToRow(arena, total, 0, sums, to);
    for (; from < end - meanSteps; from++) addToRow(arena, total, 0, sums, from, -1);
    addToRow(arena, mean, 0, total, 0, 1 / (Math.min(frames.rows, to * STEP_FRAMES) - from * STEP_FRAMES), 0);
    centreAndClamp(arena, framesOf(out, step, next), framesOf(frames, step, next), mean.data, LIMITS, GAIN);
  }
  return padded;
}

/** `x` has a row more than there are `pairs` of frames, enough to fill the last block. */
function detect(
  arena: Arena,
  { detector }: NeuralModel,
  x: Matrix,
  pairs: number,
  out: Pick<Pass, 'speech' | 'overlap'>,
): void {
  const stride = STEP_PAIRS / BLOCKS_PER_STEP;
  const rows = Math.ceil(pairs / stride);
  const blocks = dense(arena, arena.blankMatrix(rows, detector.stem.cols), x, detector.stem, { stride });
  for (const { taps, dilation, layer } of detector.blocks) {
    dense(arena, blocks, depthwise(arena, blocks, taps, dilation), layer, { residual: true });
  }
  const { cols, data } = dense(arena, arena.blankMatrix(rows, detector.out.cols), blocks, detector.out, {
    linear: true,
  });
  for (let block = 0; block < rows; block++) {
    out.speech[block] = data[block * cols];
    out.overlap[block] = data[block * cols + 1];
  }
}

export function runNetwork(arena: Arena, model: NeuralModel, stretch: Frames, options: PassOptions): Pass {
  const all = placesOf(stretch);
  const places = options.choose?.(all) ?? all;
  const layout = layoutOf(model);
  const statistics = arena.blankMatrix(places.length, layout.width);
  const [speech, overlap] = [0, 1].map(() => new Float32Array(BLOCKS_PER_STEP * places.length).fill(NEVER));
  arena.scope((scratch) => {
    const frames = gather(scratch, stretch.energies, places);
    const apply = (x: Matrix, layer: Dense, stride = 1): Matrix =>
      dense(scratch, scratch.blankMatrix((x.rows - layer.depth / x.cols) / stride + 1, layer.cols), x, layer, {
        stride,
      });
    for (let step = 0, at = layout.frames; step < places.length; step++, at += layout.width)
      statistics.data.fill(Math.min(STEP_FRAMES, frames.rows - step * STEP_FRAMES), at, at + 4);
    sumMoments(scratch, statistics, layout.spectrum, frames, STEP_FRAMES);
    const timbre = apply(apply(frames, model.timbre.first, 2), model.timbre.second);
    sumMoments(scratch, statistics, layout.timbre, timbre, STEP_PAIRS);

    let x = centred(scratch, frames, statistics, layout, options.meanSteps);
    for (const [i, layer] of model.layers.entries()) {
      x = apply(x, layer, i === 0 ? 2 : 1);
      if (i === model.detected) detect(scratch, model, x, frames.rows / 2, { speech, overlap });
    }
    sumMoments(scratch, statistics, layout.top, x, STEP_PAIRS);
  });
  return { places, statistics, speech, overlap };
}
