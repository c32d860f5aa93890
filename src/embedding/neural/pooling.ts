// From sums over frames to embeddings. The sums of any steps add up to those of the clip or window that they make.
import { addBias, takeRoot } from '../../numeric/layers.js';
import { type Matrix, row } from '../../numeric/matrix.js';
import { dotRows } from '../../numeric/quantised.js';
import { addScaled, normaliseRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { NeuralModel, Projection } from './model.js';

/** Where the parts of a row of statistics start. Each has sums over the frames, and then sums of squares. */
export interface Layout {
  top: number;
  timbre: number;
  spectrum: number;
  /** One value: the number of frames. */
  frames: number;
  width: number;
}

const VARIANCE_FLOOR = 1e-6;

export function layoutOf({ top, timbre, filterbank }: NeuralModel): Layout {
  const spectrum = 2 * (top.cols + timbre.second.cols);
  const frames = spectrum + 2 * (filterbank.edges.length - 2);
  return { top: 0, timbre: 2 * top.cols, spectrum, frames, width: frames + 4 };
}

export const dimensionOf = ({ voice, timbre }: NeuralModel): number => voice.bias.length + timbre.out.bias.length;

/** Per row of `statistics`: the means of a layer, its root mean squares, and the mean spectrum. */
function pooled(arena: Arena, statistics: Matrix, layout: Layout, from: number, channels: number): Matrix {
  const bands = (layout.frames - layout.spectrum) / 2;
  const out = arena.matrix(statistics.rows, 2 * channels + bands);
  for (let i = 0; i < out.rows; i++) {
    const [sums, means] = [row(statistics, i), row(out, i)];
    const share = 1 / sums[layout.frames];
    // The layers have one row for every two frames.
    addScaled(arena, means.subarray(0, 2 * channels), sums.subarray(from), 2 * share, 0);
    takeRoot(arena, means.subarray(channels, 2 * channels), VARIANCE_FLOOR);
    addScaled(arena, means.subarray(2 * channels), sums.subarray(layout.spectrum), share, 0);
  }
  return out;
}

function project(arena: Arena, x: Matrix, { weights, bias }: Projection, least?: number): Matrix {
  const out = dotRows(arena, x, weights);
  addBias(arena, out, bias, least);
  return out;
}

/** One unit row for each row of statistics: the voice, and then the timbre. */
export function embedStatistics(arena: Arena, model: NeuralModel, statistics: Matrix): Matrix {
  const out = arena.matrix(statistics.rows, dimensionOf(model));
  arena.scope((scratch) => {
    const layout = layoutOf(model);
    const hidden = project(scratch, pooled(scratch, statistics, layout, layout.top, model.top.cols), model.hidden, 0);
    const { second, out: last } = model.timbre;
    const voices = project(scratch, hidden, model.voice);
    const timbres = project(scratch, pooled(scratch, statistics, layout, layout.timbre, second.cols), last);
    for (const part of [voices, timbres]) normaliseRows(scratch, part);
    for (let i = 0; i < out.rows; i++) {
      addScaled(scratch, row(out, i).subarray(0, voices.cols), row(voices, i), Math.sqrt(1 - model.timbreShare), 0);
      addScaled(scratch, row(out, i).subarray(voices.cols), row(timbres, i), Math.sqrt(model.timbreShare), 0);
    }
  });
  return out;
}
