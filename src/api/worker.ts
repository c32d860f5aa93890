import { loadEmbedder } from '../embedding/models.js';
import { VoicesortError } from '../errors.js';
import { statOf } from '../files/files.js';
import { realPath } from '../files/paths.js';
import { embeddedOf, streamVectors } from '../pipeline/embed-audio.js';
import type { RunOptions } from '../pipeline/options.js';
import { serve } from '../queue/serve.js';
import { withEngine } from '../runtime/engine.js';
import { version } from '../runtime/package.js';
import type { Scanned } from '../speech/scan/scan.js';
import { serialise } from '../store/journal.js';
import { checkOptions, PATH, UNCHECKED } from './options.js';

export interface WorkerOptions extends Omit<RunOptions, 'onProgress'> {
  /** A Redis URL. */
  queue: string;
  /** The worker reads nothing outside this folder. */
  root: string;
  model?: string;
}

/** Embeds clips for runs that were given the same `queue`. After an abort it finishes the jobs in hand and resolves. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  checkOptions(options, { queue: UNCHECKED, root: PATH, model: PATH });
  const { queue, root, threads, signal, onNotice } = options;
  if (!statOf(root)?.isDirectory()) throw new VoicesortError(`--root ${root} is not a folder`);
  await withEngine({ threads }, async (engine) => {
    engine.warm(engine.threads);
    const model = await loadEmbedder(engine, options.model);
    await serve(queue, {
      root: realPath(root),
      model: model.id,
      version: version(),
      // A job may be one long file, and the spare one hides the trip to Redis.
      concurrency: engine.threads + 1,
      async embed(clips, scan) {
        const batches: Scanned<Float32Array>[][] = [];
        await streamVectors(engine, clips, scan, model, (batch) => void batches.push(batch));
        return serialise(embeddedOf(batches.flat(), model));
      },
      signal,
      onNotice,
    });
  });
}
