import { type Clip, type CutOptions, type Embedded, OK, withRows } from '../clip.js';
import type { Embedder } from '../embedding/embedder.js';
import { statOf } from '../files/files.js';
import type { Settings } from '../queue/job.js';
import type { Engine } from '../runtime/engine.js';
import { version } from '../runtime/package.js';
import { type Scanned, streamClips } from '../speech/scan/scan.js';
import type { Journal } from '../store/journal.js';
import { vectorStatus } from './collect.js';
import type { AudioOptions } from './options.js';

export function settingsOf(model: Embedder, { segment, turns, channel = 'mix' }: CutOptions): Settings {
  return { model: model.id, version: version(), segment, turns, channel };
}

/** Hands over the vectors of clips, or of their segments or turns, batch by batch. */
export async function streamVectors(
  engine: Engine,
  clips: readonly Clip[],
  options: CutOptions,
  model: Embedder,
  onBatch: (batch: Scanned<Float32Array>[]) => void | Promise<void>,
): Promise<void> {
  if (!options.turns) return streamClips(engine, clips, options, model.extractor, onBatch);
  return (await import('../diarization/stream.js')).streamTurns(engine, clips, options, model, onBatch);
}

/** Scanned clips with their vectors in plain memory, which is freed when they are done with. */
export function embeddedOf(batch: Scanned<Float32Array>[], { dimension }: Embedder): Embedded {
  for (const { clip, output } of batch)
    if (output) clip.status = vectorStatus(output.reduce((sum, value) => sum + value * value, 0));
  const outputs = batch.flatMap(({ clip, output }) => (output && clip.status === OK ? [output] : []));
  const data = new Float32Array(outputs.length * dimension);
  for (const [i, output] of outputs.entries()) data.set(output, i * dimension);
  return withRows(
    batch.map(({ clip }) => clip),
    { rows: outputs.length, cols: dimension, data },
  );
}

/** The vectors of clips, in parts that come in no order: from the journal, from the queue, and made here. */
export async function embedAudio(
  engine: Engine,
  clips: readonly Clip[],
  model: Embedder,
  options: AudioOptions,
  journal?: Journal,
): Promise<Embedded[]> {
  const { queue, signal, onNotice } = options;
  const done = (await journal?.read()) ?? new Map<string, Embedded>();
  if (done.size > 0) onNotice?.(`resuming: ${done.size} files were done by an earlier run`);
  // The empty part gives the vectors' width even when there is no clip.
  const parts = [embeddedOf([], model), ...done.values()];
  const keep = async (batch: Embedded): Promise<void> => {
    parts.push(batch);
    await journal?.add(batch);
  };
  // Audio in memory stays here, and so do missing files, which only need their rows.
  const remote = new Set(queue === undefined ? [] : clips.filter(({ path, audio }) => !audio && statOf(path)));
  if (queue !== undefined) {
    const [{ planJobs }, { submit }] = await Promise.all([import('../queue/job.js'), import('../queue/submit.js')]);
    const jobs = planJobs([...remote], settingsOf(model, options), (path) => done.has(path));
    let finished = 0;
    const onBatch = (batch: Embedded): Promise<void> => {
      engine.progress(++finished, jobs.length);
      return keep(batch);
    };
    await engine.stage('queue', () => submit(queue, model.id, jobs, { signal, onNotice, onBatch }));
  }
  const local = clips.filter((clip) => !remote.has(clip) && !done.has(clip.path));
  await engine.stage('embed', () =>
    streamVectors(engine, local, options, model, (batch) => keep(embeddedOf(batch, model))),
  );
  return parts;
}
