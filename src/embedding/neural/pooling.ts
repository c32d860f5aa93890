// From sums over frames to embeddings. The sums of any steps add up to those of the clip or window that they make.
import { addBias, dense, toDeviations } from '../../numeric/layers.js';
import type { Matrix } from '../../numeric/matrix.js';
import { dotRows } from '../../numeric/quantised.js';
import { addToRow, normaliseRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import type { NeuralModel, Projection } from './model.js';

/** Where the parts of a row of statistics start. Each has sums over the frames, and then sums of squares. */
export interface Layout {
  top: number;
  timbre: number;
  spectrum: number;
  /** The number of frames, four times over to fill a vector. */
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

/** Per row of `statistics`, the means and deviations of the top layer, less their usual values. */
function voiceInputs(arena: Arena, statistics: Matrix, layout: Layout, { offsets }: NeuralModel): Matrix {
  const out = meansOf(arena, statistics, layout, layout.top, offsets.length);
  toDeviations(arena, out, offsets.length / 2, true, 1e-4);
  addBias(arena, out, offsets);
  return out;
}

/** Per row, the means and root mean squares of the timbre layer, and the mean spectrum. */
function timbreInputs(arena: Arena, statistics: Matrix, layout: Layout): Matrix {
  const moments = layout.spectrum - layout.timbre;
  const out = meansOf(arena, statistics, layout, layout.timbre, moments + (layout.frames - layout.spectrum) / 2);
  toDeviations(arena, out, moments / 2, false, 1e-6);
  return out;
}

/** Some columns, per pair of frames. The model's weights allow for the spectrum, which is doubled by that. */
function meansOf(arena: Arena, statistics: Matrix, { width, frames }: Layout, from: number, cols: number): Matrix {
  const out = arena.matrix(statistics.rows, cols);
  const sums = { ...statistics, data: statistics.data.subarray(from) };
  for (let i = 0; i < out.rows; i++) addToRow(arena, out, i, sums, i, 2 / statistics.data[i * width + frames]);
  return out;
}

/** Unit rows. */
function project(arena: Arena, x: Matrix, { weights, bias }: Projection): Matrix {
  const out = dotRows(arena, x, weights);
  addBias(arena, out, bias);
  normaliseRows(arena, out);
  return out;
}

/** One unit row for each row of statistics: the voice, and then the timbre. */
export function embedStatistics(arena: Arena, model: NeuralModel, statistics: Matrix): Matrix {
  const out = arena.matrix(statistics.rows, dimensionOf(model));
  arena.scope((scratch) => {
    const layout = layoutOf(model);
    const hidden = scratch.blankMatrix(out.rows, model.hidden.cols);
    dense(scratch, hidden, voiceInputs(scratch, statistics, layout, model), model.hidden);
    const voices = project(scratch, hidden, model.voice);
    const timbres = project(scratch, timbreInputs(scratch, statistics, layout), model.timbre.out);
    const afterVoice = { ...out, data: out.data.subarray(voices.cols) };
    for (let i = 0; i < out.rows; i++) {
      addToRow(scratch, out, i, voices, i, Math.sqrt(1 - model.timbreShare));
      addToRow(scratch, afterVoice, i, timbres, i, Math.sqrt(model.timbreShare));
    }
  });
  return out;
}
