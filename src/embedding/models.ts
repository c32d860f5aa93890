// From what `--model` says, or from the id that stored vectors carry, to an embedder.
import type { Engine } from '../runtime/engine.js';
import { packageFile } from '../runtime/package.js';
import type { Calibration, Embedder } from './embedder.js';
import { VIEWS } from './ivector/views.js';

/** The first is the default. A released model stays for good, since users hold its vectors. */
export const BUNDLED = [{ name: 'ivector', id: 'cad022f40b6ddba0', file: 'models/default.safetensors' }];

/** The ids of all other kinds of model start with the kind's name. */
const IVECTOR_ID = /^[0-9a-f]{16}$/;

/** `model` is a bundled model's name or a file's path. */
export async function loadEmbedder(engine: Engine, model = BUNDLED[0].name): Promise<Embedder> {
  if (/\.onnx$/i.test(model)) return (await import('./onnx/embedder.js')).loadOnnxEmbedder(engine, model);
  const bundled = BUNDLED.find(({ name }) => name === model);
  const path = bundled ? packageFile(bundled.file) : model;
  return (await import('./ivector/embedder.js')).loadIvectorEmbedder(engine, path);
}

/** The name of the bundled model that has this id, if one does. */
export function bundledName(id?: string): string | undefined {
  return BUNDLED.find((model) => model.id === id)?.name;
}

/** For stored vectors whose model was not given. Other programs' vectors have no id. */
export async function calibrationOf(engine: Engine, id = ''): Promise<Calibration> {
  if (IVECTOR_ID.test(id)) return { views: VIEWS };
  const name = bundledName(id);
  return name ? (await loadEmbedder(engine, name)).calibration : {};
}
