// From sums over frames to embeddings. The sums of any steps add up to those of the clip or window that they make.
import { addBias, toDeviations } from '../../numeric/layers.js';
import { type Matrix, row } from '../../numeric/matrix.js';
import { dotRows } from '../../numeric/quantised.js';
import { addScaled, normaliseRows, scale } from '../../numeric/vector.js';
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

export function layoutOf({ layers, timbre, filterbank }: NeuralModel): Layout {
  const top = 2 * layers[layers.length - 1].cols;
  const spectrum = top + 2 * timbre.second.cols;
  const frames = spectrum + 2 * (filterbank.edges.length - 2);
  return { top: 0, timbre: top, spectrum, frames, width: frames + 4 };
}

export const dimensionOf = ({ voice, timbre }: NeuralModel): number => voice.bias.length + timbre.out.bias.length;

/** Per row of `statistics`, the means and deviations of the top layer. */
function voiceInputs(arena: Arena, statistics: Matrix, layout: Layout): Matrix {
  const out = arena.matrix(statistics.rows, layout.timbre - layout.top);
  for (let i = 0; i < out.rows; i++) {
    const sums = row(statistics, i);
    addScaled(arena, row(out, i), sums.subarray(layout.top), 1 / sums[layout.frames], 0);
    toDeviations(arena, row(out, i), true, 1e-4);
  }
  return out;
}

/** Per row, the means and root mean squares of the timbre layer, which has a row for two frames, and the mean spectrum. */
function timbreInputs(arena: Arena, statistics: Matrix, layout: Layout): Matrix {
  const moments = layout.spectrum - layout.timbre;
  const out = arena.matrix(statistics.rows, moments + (layout.frames - layout.spectrum) / 2);
  for (let i = 0; i < out.rows; i++) {
    const [sums, own] = [row(statistics, i), row(out, i).subarray(0, moments)];
    addScaled(arena, row(out, i), sums.subarray(layout.timbre), 1 / sums[layout.frames], 0);
    scale(arena, own, 2);
    toDeviations(arena, own, false, 1e-6);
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
    const hidden = project(scratch, voiceInputs(scratch, statistics, layout), model.hidden, 0);
    const voices = project(scratch, hidden, model.voice);
    const timbres = project(scratch, timbreInputs(scratch, statistics, layout), model.timbre.out);
    for (const part of [voices, timbres]) normaliseRows(scratch, part);
    for (let i = 0; i < out.rows; i++) {
      addScaled(scratch, row(out, i).subarray(0, voices.cols), row(voices, i), Math.sqrt(1 - model.timbreShare), 0);
      addScaled(scratch, row(out, i).subarray(voices.cols), row(timbres, i), Math.sqrt(model.timbreShare), 0);
    }
  });
  return out;
}
