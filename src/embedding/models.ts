// From what `--model` says, or from the id that stored vectors carry, to an embedder.
import { readFileSync } from 'node:fs';
import { type ModelFile, readModel } from '../formats/safetensors.js';
import type { Engine } from '../runtime/engine.js';
import { packageFile } from '../runtime/package.js';
import type { Calibration, Embedder } from './embedder.js';

/** What `models/NAME.json` says of a bundled model. */
export interface Card {
  id: string;
  /** Beside the card. */
  file: string;
  calibration: Calibration;
}

/** The first is the default. A released model stays for good, since users hold its vectors. */
export const BUNDLED = ['neural', 'ivector'];

/** The ids of all other kinds of model start with the kind's name. */
const IVECTOR_ID = /^[0-9a-f]{16}$/;

export const cardFile = (name: string): string => packageFile(`models/${name}.json`);
export const cardOf = (name: string): Card => JSON.parse(readFileSync(cardFile(name), 'utf8'));

const helpers = new Map<string, Promise<ModelFile<unknown>>>();

/** One of the small networks in `models/`, read once. */
export function loadBundled<Settings>(file: string, kind: string): Promise<ModelFile<Settings>> {
  if (!helpers.has(file)) helpers.set(file, readModel(packageFile(`models/${file}`), kind));
  return helpers.get(file) as Promise<ModelFile<Settings>>;
}

/** `model` is a bundled model's name or a file's path. */
export function loadEmbedder(engine: Engine, model = BUNDLED[0]): Promise<Embedder> {
  return engine.keep(`model ${model}`, (owner) => readEmbedder(owner, model));
}

async function readEmbedder(engine: Engine, model: string): Promise<Embedder> {
  if (/\.onnx$/i.test(model)) return (await import('./onnx/embedder.js')).loadOnnxEmbedder(engine, model);
  const path = BUNDLED.includes(model) ? packageFile(`models/${cardOf(model).file}`) : model;
  const file = await readModel<never>(path, 'auto', 'neural');
  const embedder =
    file.kind === 'neural'
      ? (await import('./neural/embedder.js')).neuralEmbedder(engine.arena, file)
      : (await import('./ivector/embedder.js')).ivectorEmbedder(engine.arena, file);
  return { ...embedder, calibration: calibrationOf(embedder.id) };
}

/** A network that can find speech and turns: `embedder`'s own if it is one, or else the bundled one. */
export async function loadDetector(engine: Engine, embedder: Embedder): Promise<unknown> {
  if (embedder.extractor.id === 'neuralExtractor') return embedder.extractor.settings;
  return (await loadEmbedder(engine, 'neural')).extractor.settings;
}

/** The name of the bundled model that has this id, if one does. */
export function bundledName(id?: string): string | undefined {
  return BUNDLED.find((name) => cardOf(name).id === id);
}

/** A model that was trained anew shares the calibration of the bundled one of its kind. Other programs' have none. */
export function calibrationOf(id = ''): Calibration {
  const kind = IVECTOR_ID.test(id) ? 'ivector' : id.split('-')[0];
  return BUNDLED.includes(kind) ? cardOf(kind).calibration : {};
}
