import type { Engine } from '../../runtime/engine.js';
import type { Embedder } from '../embedder.js';
import { loadIvectorModel } from './model.js';
import { VALUES, VIEWS } from './views.js';

export async function loadIvectorEmbedder(engine: Engine, path: string): Promise<Embedder> {
  const model = await loadIvectorModel(engine, path);
  return {
    id: model.id,
    dimension: VALUES,
    shortest: 0.1,
    calibration: { views: VIEWS },
    extractor: { id: 'ivectorExtractor', settings: model },
  };
}
