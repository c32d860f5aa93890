import { encodeModel, type ModelFile, readModel, type Tensor } from '../../formats/safetensors.js';
import type { Gmm } from '../../numeric/gmm.js';
import type { Matrix } from '../../numeric/matrix.js';
import type { Plda } from './plda.js';
import type { SupervectorSettings } from './supervectors.js';

const KIND = 'supervector';

export interface SupervectorModel {
  settings: SupervectorSettings;
  ubm: Gmm;
  plda: Plda;
}

export function encodeSupervectorModel({ settings, ubm, plda }: SupervectorModel): Uint8Array {
  const vector = (data: Float32Array): Tensor => ({ shape: [data.length], data });
  const matrix = ({ rows, cols, data }: Matrix): Tensor => ({ shape: [rows, cols], data });
  const tensors = {
    'ubm.weights': vector(ubm.weights),
    'ubm.means': matrix(ubm.means),
    'ubm.variances': matrix(ubm.variances),
    'plda.mean': vector(plda.mean),
    'plda.between': matrix(plda.between),
    'plda.within': matrix(plda.within),
    'plda.noise': vector(plda.noise),
  };
  return encodeModel({ kind: KIND, settings, tensors });
}

export async function readSupervectorModel(path: string): Promise<SupervectorModel> {
  return supervectorModelOf(await readModel(path, KIND));
}

export function supervectorModelOf(file: ModelFile<SupervectorSettings>): SupervectorModel {
  const vector = (name: string): Float32Array => file.f32(name).data;
  const matrix = (name: string): Matrix => {
    const { shape, data } = file.f32(name);
    return { rows: shape[0], cols: shape[1], data };
  };
  return {
    settings: file.settings,
    ubm: { weights: vector('ubm.weights'), means: matrix('ubm.means'), variances: matrix('ubm.variances') },
    plda: {
      mean: vector('plda.mean'),
      between: matrix('plda.between'),
      within: matrix('plda.within'),
      noise: vector('plda.noise'),
    },
  };
}
