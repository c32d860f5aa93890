// The frame layers of the bundled network; `training/network.py` is their float twin. They run once over a stretch, and
// leave statistics for each step of 0.24 s, which a clip or a window then pools.
import { centreAndClamp, type Dense, dense, depthwise, sumMoments } from '../../numeric/layers.js';
import { type Matrix, row, rowRange } from '../../numeric/matrix.js';
import { copy } from '../../numeric/signal.js';
import { addToRow } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { Frames } from '../../speech/frames.js';
import type { NeuralModel } from './model.js';
import { type Layout, layoutOf } from './pooling.js';

export const STEP_FRAMES = 12;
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
const PADDING = [3, 4];
const NEVER = -20;

function placesOf({ energies, speech }: Frames): number[] {
  const places: number[] = [];
  // The layers take frames in pairs.
  const lastFrame = energies.rows - (energies.rows % 2) - 1;
  for (let i = 0, next = 0; i < speech.length; i++) {
    const last = Math.floor(Math.min(speech[i] + MARGIN, lastFrame) / STEP_FRAMES);
    for (next = Math.max(next, Math.floor((speech[i] - MARGIN) / STEP_FRAMES)); next <= last; next++) places.push(next);
  }
  return places;
}

/** The rows of one step. The last step may be short. */
function rowsOf(x: Matrix, step: number, perStep: number): Matrix {
  return rowRange(x, step * perStep, Math.min(x.rows, (step + 1) * perStep));
}

/** The frames of the steps at these places, one after another. */
function gather(arena: Arena, energies: Matrix, places: number[]): Matrix {
  const even = rowRange(energies, 0, energies.rows - (energies.rows % 2));
  const steps = places.map((place) => rowsOf(even, place, STEP_FRAMES));
  const out = arena.blankMatrix(STEP_FRAMES * (steps.length - 1) + steps[steps.length - 1].rows, energies.cols);
  for (const [i, { data }] of steps.entries()) copy(arena, data, rowsOf(out, i, STEP_FRAMES).data);
  return out;
}

/** The frames less the mean of the steps around them, between the zeros that the layers use up. */
function centred(arena: Arena, frames: Matrix, statistics: Matrix, layout: Layout, meanSteps: number): Matrix {
  const padded = arena.matrix(PADDING[0] + frames.rows + PADDING[1], frames.cols);
  const out = rowRange(padded, PADDING[0], PADDING[0] + frames.rows);
  const sums = { ...statistics, data: statistics.data.subarray(layout.spectrum) };
  const [total, mean] = [arena.matrix(1, frames.cols), arena.matrix(1, frames.cols)];
  for (let step = 0, from = 0, to = 0; step < statistics.rows; step++) {
    const end = Math.min(statistics.rows, Math.max(meanSteps, step + Math.ceil(meanSteps / 2)));
    for (; to < end; to++) addToRow(arena, total, 0, sums, to);
    for (; from < end - meanSteps; from++) addToRow(arena, total, 0, sums, from, -1);
    addToRow(arena, mean, 0, total, 0, 1 / (Math.min(frames.rows, to * STEP_FRAMES) - from * STEP_FRAMES), 0);
    centreAndClamp(arena, rowsOf(out, step, STEP_FRAMES), rowsOf(frames, step, STEP_FRAMES), mean.data, LIMITS, GAIN);
  }
  return padded;
}

/** `x` has a few rows more than there are `frames`, enough to fill the last block. */
function detect(
  arena: Arena,
  { detector }: NeuralModel,
  x: Matrix,
  frames: number,
  out: Pick<Pass, 'speech' | 'overlap'>,
): void {
  const stride = STEP_FRAMES / BLOCKS_PER_STEP;
  const rows = Math.ceil(frames / stride);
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
  const statistics = arena.matrix(places.length, layout.width);
  const [speech, overlap] = [0, 1].map(() => new Float32Array(BLOCKS_PER_STEP * places.length).fill(NEVER));
  arena.scope((scratch) => {
    const frames = gather(scratch, stretch.energies, places);
    const pairs = frames.rows / 2;
    const apply = (x: Matrix, layer: Dense, rows: number, stride = 1): Matrix =>
      dense(scratch, scratch.blankMatrix(rows, layer.cols), x, layer, { stride });
    const pool = (x: Matrix, at: number, perStep: number): void => {
      for (const step of places.keys())
        sumMoments(scratch, row(statistics, step).subarray(at), rowsOf(x, step, perStep));
    };
    for (const step of places.keys()) row(statistics, step)[layout.frames] = rowsOf(frames, step, STEP_FRAMES).rows;
    pool(frames, layout.spectrum, STEP_FRAMES);
    pool(
      apply(apply(frames, model.timbre.first, pairs, 2), model.timbre.second, pairs),
      layout.timbre,
      STEP_FRAMES / 2,
    );

    let x = centred(scratch, frames, statistics, layout, options.meanSteps);
    for (const [i, layer] of model.layers.entries()) {
      x = apply(x, layer, x.rows + 1 - layer.depth / x.cols);
      if (i === model.detected) detect(scratch, model, x, frames.rows, { speech, overlap });
    }
    pool(x, layout.top, STEP_FRAMES);
  });
  return { places, statistics, speech, overlap };
}
