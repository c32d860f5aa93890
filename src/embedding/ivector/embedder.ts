import type { ModelFile } from '../../formats/safetensors.js';
import type { Arena } from '../../runtime/arena.js';
import type { Embedder } from '../embedder.js';
import type { FeatureSettings } from './features.js';
import { ivectorModelOf } from './model.js';
import { VALUES } from './views.js';

export function ivectorEmbedder(arena: Arena, file: ModelFile<FeatureSettings>): Omit<Embedder, 'calibration'> {
  const model = ivectorModelOf(arena, file);
  return { id: model.id, dimension: VALUES, shortest: 0.1, extractor: { id: 'ivectorExtractor', settings: model } };
}
