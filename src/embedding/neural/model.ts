// The bundled network, and its place in a model file. `training/export.py` writes it.
import type { ModelFile } from '../../formats/safetensors.js';
import { type Dense, packDense } from '../../numeric/layers.js';
import { emptyQuantised, type PackedRows, packRows } from '../../numeric/quantised.js';
import type { Arena } from '../../runtime/arena.js';
import type { FilterbankSettings } from '../../speech/settings.js';

export interface NeuralSettings {
  filterbank: FilterbankSettings;
  /** How many frame layers there are, and which of them the detector listens to. */
  layers: number;
  detected: number;
  /** One per residual block of the detector. */
  detectorDilations: number[];
  /** The timbre network's share of a vector's squared length. */
  timbreShare: number;
}

export interface ResidualBlock {
  /** Three rows. */
  taps: Float32Array;
  dilation: number;
  layer: Dense;
}

/** A last layer. Its whitening would magnify the rounding to 7 bits, so it has 16. */
export interface Projection {
  weights: PackedRows;
  bias: Float32Array;
}

/** Laid out for the kernels. */
export interface NeuralModel extends Pick<NeuralSettings, 'filterbank' | 'timbreShare' | 'detected'> {
  layers: Dense[];
  /** Added to the pooled statistics, so that 7 bits hold what differs between them. */
  offsets: Float32Array;
  hidden: Dense;
  voice: Projection;
  timbre: { first: Dense; second: Dense; out: Projection };
  detector: { stem: Dense; blocks: ResidualBlock[]; out: Dense };
}

export function neuralModelOf(arena: Arena, file: ModelFile<NeuralSettings>): NeuralModel {
  const floats = (name: string): Float32Array => {
    const { data } = file.f32(name);
    return arena.matrix(1, data.length, data).data;
  };
  const dense = (name: string): Dense =>
    packDense(arena, file.i8(`${name}.weights`).data, file.f32(`${name}.scales`).data, file.f32(`${name}.bias`).data);
  const blocks = (name: string, dilations: number[]): ResidualBlock[] =>
    dilations.map((dilation, i) => ({ taps: floats(`${name}.${i}.taps`), dilation, layer: dense(`${name}.${i}`) }));
  const projection = (name: string): Projection =>
    arena.scope((scratch) => {
      const { shape, data } = file.i16(`${name}.weights`);
      const rows = emptyQuantised(scratch, shape[0], shape[1]);
      rows.values.set(data);
      rows.scales.set(file.f32(`${name}.scales`).data);
      return { weights: packRows(arena, rows), bias: floats(`${name}.bias`) };
    });
  const { filterbank, timbreShare, layers, detected, detectorDilations } = file.settings;
  return {
    filterbank,
    timbreShare,
    detected,
    layers: Array.from({ length: layers }, (_, i) => dense(`layers.${i}`)),
    offsets: floats('offsets'),
    hidden: dense('hidden'),
    voice: projection('voice'),
    timbre: { first: dense('timbre.first'), second: dense('timbre.second'), out: projection('timbre.out') },
    detector: {
      stem: dense('detector.stem'),
      blocks: blocks('detector.blocks', detectorDilations),
      out: dense('detector.out'),
    },
  };
}
