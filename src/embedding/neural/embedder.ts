import type { ModelFile } from '../../formats/safetensors.js';
import type { Arena } from '../../runtime/arena.js';
import type { Embedder } from '../embedder.js';
import { type NeuralSettings, neuralModelOf } from './model.js';
import { dimensionOf } from './pooling.js';

export function neuralEmbedder(arena: Arena, file: ModelFile<NeuralSettings>): Omit<Embedder, 'calibration'> {
  const model = neuralModelOf(arena, file);
  return {
    id: `neural-${file.checksum.slice(0, 16)}`,
    dimension: dimensionOf(model),
    shortest: 0.1,
    extractor: { id: 'neuralExtractor', settings: model },
  };
}
