// Labelled vectors: a model's for a set or a changed copy of it, and the stored x-vectors.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Bandwidth, Clip } from '#dist/clip.js';
import type { GroupOptions } from '#dist/clustering/cluster.js';
import type { Grouping } from '#dist/clustering/grouping.js';
import { groupVectors } from '#dist/clustering/passes.js';
import type { Calibration, Embedder } from '#dist/embedding/embedder.js';
import { loadEmbedder } from '#dist/embedding/models.js';
import { openNpy, readNpy } from '#dist/formats/npy.js';
import { type Matrix, row } from '#dist/numeric/matrix.js';
import { type Arena, pointer } from '#dist/runtime/arena.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import { streamClips } from '#dist/speech/scan/scan.js';
import { readCorpus } from '../corpus.js';
import { decodeClip } from '../decode.js';

export interface Item {
  speaker: string;
  session?: string;
  /** Its row in the set's table. */
  index?: number;
  /** Seconds, for the default model's vectors. */
  speech?: number;
  bandwidth?: Bandwidth;
  vector: Float32Array;
}

/** A clip that got no vector. */
export interface Refused {
  speaker: string;
  status: string;
}

export interface VectorSet {
  items: Item[];
  refused?: Refused[];
  calibration?: Calibration;
}

export const RATE = 16000;
const TAPS = 257;

/** Passes 300–3400 Hz through a windowed-sinc filter, and rounds to 16 bits. */
export function toTelephoneBand(arena: Arena, wide: Float32Array): Float32Array {
  return arena.scope((scratch) => {
    const lowPass = (hz: number, t: number): number =>
      t === 0 ? (2 * hz) / RATE : Math.sin((2 * Math.PI * hz * t) / RATE) / (Math.PI * t);
    const filter = scratch.f32(TAPS);
    for (let i = 0, t = -(TAPS >> 1); i < TAPS; i++, t++) {
      const angle = (2 * Math.PI * t) / (TAPS - 1);
      filter[i] = (lowPass(3400, t) - lowPass(300, t)) * (0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle));
    }
    const [input, taps] = [pointer(scratch.matrix(1, wide.length, wide).data), pointer(filter)];
    const samples = new Float32Array(wide.length - TAPS);
    for (let i = 0; i < samples.length; i++) {
      samples[i] = Math.round(32768 * scratch.kernels.dot_f32(taps, input + 4 * i, TAPS)) / 32768;
    }
    return samples;
  });
}

function bandLimited({ arena }: Engine, path: string): Promise<Clip> {
  return arena.scopeAsync(async (scratch) => {
    const samples = toTelephoneBand(scratch, await decodeClip(scratch, { path }));
    return { path, audio: { samples, sampleRate: RATE } };
  });
}

/** The evaluation sets. No embedding model is trained on them. */
export const SETS = [
  'telephone',
  'audiobooks',
  'crowd',
  'singing',
  'acted',
  'talk-shows',
  'expressive',
  'prolific',
  'words',
] as const;
export type SetName = (typeof SETS)[number];

/** The clips as they are, in the telephone band, or cut to 0.8 s. */
export type Variant = 'whole' | 'narrow' | 'short';

export interface Source {
  shared: string;
  model?: string;
  /** A folder that keeps the vectors for the next run. Empty it after a change to the front end. */
  cache?: string;
}

async function embedClips(
  engine: Engine,
  { extractor }: Embedder,
  folder: string,
  variant: Variant,
): Promise<VectorSet> {
  const recordings = readCorpus(folder);
  const inputs: Clip[] = [];
  for (const { path } of recordings) {
    const part = variant === 'short' ? { start: 0.2, end: 1 } : {};
    inputs.push(variant === 'narrow' ? await bandLimited(engine, path) : { path, ...part });
  }
  const items: Item[] = [];
  const refused: Refused[] = [];
  await streamClips<Float32Array>(engine, inputs, {}, extractor, (batch) => {
    for (const { index, clip, output } of batch) {
      const { speaker, session } = recordings[index];
      if (output)
        items[index] = { speaker, session, index, speech: clip.speech, bandwidth: clip.bandwidth, vector: output };
      else refused[index] = { speaker, status: clip.status };
    }
  });
  return { items: items.filter(Boolean), refused: refused.filter(Boolean) };
}

export function embedSet(
  { shared, model, cache }: Source,
  name: string,
  variant: Variant = 'whole',
): Promise<VectorSet> {
  return withEngine({}, async (engine) => {
    const embedder = await loadEmbedder(engine, model);
    const file = cache && join(cache, `${embedder.id}.${name}.${variant}`);
    const { calibration } = embedder;
    if (file && existsSync(file)) return { ...deserialize(readFileSync(file)), calibration };
    const set = await embedClips(engine, embedder, resolve(shared, 'corpora', name), variant);
    if (file) {
      mkdirSync(cache, { recursive: true });
      writeFileSync(file, serialize(set));
    }
    return { ...set, calibration };
  });
}

export async function xvectorSet(folder: string): Promise<VectorSet> {
  const file = await openNpy(join(folder, 'xvectors.npy'));
  const vectors: Matrix = { rows: file.rows, cols: file.cols, data: new Float32Array(file.rows * file.cols) };
  await readNpy(file, vectors.data);
  return { items: readCorpus(folder).map((recording, i) => ({ ...recording, vector: row(vectors, i) })) };
}

export function group(
  engine: Engine,
  { items, calibration }: VectorSet,
  options: GroupOptions = {},
): Promise<Grouping> {
  return engine.arena.scopeAsync((scratch) => {
    const vectors = scratch.matrix(items.length, items[0].vector.length);
    for (const [i, { vector }] of items.entries()) row(vectors, i).set(vector);
    return groupVectors(engine, vectors, {
      calibration,
      clips: items.map(({ speech = 0, bandwidth }) => ({ speech, bandwidth })),
      ...options,
    });
  });
}
