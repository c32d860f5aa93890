// Labelled vectors: the default model's for a set or a band-limited copy of it, and the x-vector yardstick's.
import { join } from 'node:path';
import type { Bandwidth, Clip } from '#dist/clip.js';
import type { GroupOptions } from '#dist/clustering/cluster.js';
import type { Grouping } from '#dist/clustering/grouping.js';
import { groupVectors } from '#dist/clustering/passes.js';
import type { Calibration } from '#dist/embedding/embedder.js';
import { loadEmbedder } from '#dist/embedding/models.js';
import { openNpy, readNpy } from '#dist/formats/npy.js';
import { type Matrix, row } from '#dist/numeric/matrix.js';
import { dot } from '#dist/numeric/vector.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import { decodeClip } from '#dist/speech/scan/samples.js';
import { streamClips } from '#dist/speech/scan/scan.js';
import { readCorpus } from '../corpus.js';

export interface Item {
  speaker: string;
  session?: string;
  /** Seconds, for the default model's vectors. */
  speech?: number;
  bandwidth?: Bandwidth;
  vector: Float32Array;
}

export interface VectorSet {
  items: Item[];
  calibration?: Calibration;
}

const RATE = 16000;
const TAPS = 257;

/** A windowed-sinc filter that passes 300–3400 Hz, stored as 16-bit audio would be. */
async function bandLimited({ arena }: Engine, path: string): Promise<Clip> {
  return arena.scopeAsync(async (scratch) => {
    const lowPass = (hz: number, t: number): number =>
      t === 0 ? (2 * hz) / RATE : Math.sin((2 * Math.PI * hz * t) / RATE) / (Math.PI * t);
    const filter = scratch.f32(TAPS);
    for (let i = 0, t = -(TAPS >> 1); i < TAPS; i++, t++) {
      const angle = (2 * Math.PI * t) / (TAPS - 1);
      filter[i] = (lowPass(3400, t) - lowPass(300, t)) * (0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle));
    }
    const wide = await decodeClip(scratch, { path });
    const samples = new Float32Array(wide.length - TAPS);
    for (let i = 0; i < samples.length; i++)
      samples[i] = Math.round(32768 * dot(scratch, filter, wide.subarray(i))) / 32768;
    return { path, audio: { samples, sampleRate: RATE } };
  });
}

/** Clips that cannot be used are left out; `crowd` has one that is silent. */
export function embedSet(
  folder: string,
  options: { model?: string; telephoneBand?: boolean; part?: Pick<Clip, 'start' | 'end'> },
): Promise<VectorSet> {
  return withEngine({}, async (engine) => {
    const recordings = readCorpus(folder);
    const inputs: Clip[] = [];
    for (const { path } of recordings)
      inputs.push(options.telephoneBand ? await bandLimited(engine, path) : { path, ...options.part });
    const items: Item[] = [];
    const { extractor, calibration } = await loadEmbedder(engine, options.model);
    await streamClips<Float32Array>(engine, inputs, {}, extractor, (batch) => {
      for (const { index, clip, output } of batch)
        if (output)
          items[index] = { ...recordings[index], speech: clip.speech, bandwidth: clip.bandwidth, vector: output };
    });
    return { items: items.filter(Boolean), calibration };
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
