// The i-vector model, and its place in a model file.

import { encodeModel, type ModelFile, type Tensor } from '../../formats/safetensors.js';
import type { Matrix } from '../../numeric/matrix.js';
import { emptyQuantised, type PackedRows, type Quantised } from '../../numeric/quantised.js';
import type { Arena } from '../../runtime/arena.js';
import { createFrontEnd, type FeatureSettings, type FrontEnd } from './features.js';
import { type Aligner, type Background, createAligner, packSubspace, type Subspace } from './ivector.js';
import { type Projection, VIEW_NAMES } from './views.js';

const KIND = 'auto';

/** What training estimates. */
export interface IvectorWeights {
  settings: FeatureSettings;
  bands: { background: Background; subspace: Subspace }[];
  projection: Projection;
}

/** The same, laid out for the kernels. */
export interface IvectorModel {
  /** Vectors can be compared only when their models' ids are equal. */
  id: string;
  frontEnd: FrontEnd;
  bands: { aligner: Aligner; subspace: Subspace<PackedRows> }[];
  projection: Projection;
}

export function encodeIvectorModel({ settings, bands, projection }: IvectorWeights): Uint8Array {
  const tensors: Record<string, Tensor> = {};
  const put = (name: string, value: Matrix | Float32Array): void => {
    tensors[name] =
      'rows' in value ? { shape: [value.rows, value.cols], data: value.data } : { shape: [value.length], data: value };
  };
  for (const [b, { background, subspace }] of bands.entries()) {
    for (const [name, value] of Object.entries(background.gmm)) put(`band${b}.gmm.${name}`, value);
    put(`band${b}.means`, background.means);
    for (const name of ['projection', 'precisions'] as const) {
      const { rows, depth, values, scales } = subspace[name];
      tensors[`band${b}.${name}`] = { shape: [rows, depth], data: values };
      put(`band${b}.${name}.scales`, scales);
    }
  }
  put('mean', projection.mean);
  for (const [i, view] of VIEW_NAMES.entries()) put(view, projection.directions[i]);
  return encodeModel({ kind: KIND, settings, tensors });
}

export function ivectorModelOf(arena: Arena, file: ModelFile<FeatureSettings>): IvectorModel {
  const matrix = (name: string): Matrix => {
    const { shape, data } = file.f32(name);
    return arena.matrix(shape[0], data.length / shape[0], data);
  };
  const quantised = (scratch: Arena, name: string): Quantised => {
    const { shape, data } = file.i16(name);
    const rows = emptyQuantised(scratch, shape[0], shape[1]);
    rows.values.set(data);
    rows.scales.set(file.f32(`${name}.scales`).data);
    return rows;
  };
  const bands = file.settings.bands.map((_, b) => {
    const [weights, means, variances] = ['weights', 'means', 'variances'].map((name) => matrix(`band${b}.gmm.${name}`));
    const gmm = { weights: weights.data, means, variances };
    const subspace = arena.scope((scratch) =>
      packSubspace(arena, {
        projection: quantised(scratch, `band${b}.projection`),
        precisions: quantised(scratch, `band${b}.precisions`),
      }),
    );
    return { aligner: createAligner(arena, { gmm, means: matrix(`band${b}.means`) }), subspace };
  });
  const projection = { mean: matrix('mean').data, directions: VIEW_NAMES.map(matrix) };
  return { id: file.checksum.slice(0, 16), frontEnd: createFrontEnd(arena, file.settings), bands, projection };
}
