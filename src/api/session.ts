import { loadEmbedder } from '../embedding/models.js';
import { UsageError } from '../errors.js';
import { withEngine } from '../runtime/engine.js';
import { POOL, Pool } from '../runtime/pool.js';
import { audit } from './audit.js';
import { cluster } from './cluster.js';
import { compare } from './compare.js';
import { diarize } from './diarize.js';
import { embed } from './embed.js';
import { checkOptions, PATH } from './options.js';
import { search } from './search.js';

export interface SessionOptions {
  /** For every call that names no model or method of its own. */
  model?: string;
  /** Shared by all calls; one per core by default. */
  threads?: number;
}

/** The library's functions, on threads and a model that stay. Calls may overlap. */
export interface Session {
  audit: typeof audit;
  cluster: typeof cluster;
  compare: typeof compare;
  diarize: typeof diarize;
  embed: typeof embed;
  search: typeof search;
  /** Lets the calls under way finish, and then stops the threads. */
  close(): Promise<void>;
}

interface CallOptions extends SessionOptions {
  method?: string;
  signal?: AbortSignal;
}

/** Settles as `work` does, or as soon as the signal aborts. */
function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!(signal instanceof AbortSignal)) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Loads the model and starts the threads, once. An open session that is idle does not keep the program alive. */
export async function openSession(options: SessionOptions = {}): Promise<Session> {
  checkOptions(options, { model: PATH });
  const { model, threads } = options;
  let pool: Pool | undefined = new Pool(threads, true);
  const running = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  async function call<Options extends CallOptions, Result>(
    run: (options: Options) => Promise<Result>,
    own = {} as Options,
  ): Promise<Result> {
    if (!pool) throw new UsageError('the session is closed');
    if (own?.threads !== undefined) throw new UsageError('a session has its threads; give the number to openSession');
    const usual = (own?.method ?? 'auto') === 'auto' ? model : undefined;
    const work = run({ ...own, model: own?.model ?? usual, [POOL]: pool });
    const done = (): boolean => running.delete(work);
    running.add(work);
    work.then(done, done);
    // An aborted call winds down behind the scenes: stopping its thread would lose that thread's memory for good.
    return unlessAborted(work, own?.signal);
  }

  async function close(): Promise<void> {
    const last = pool;
    pool = undefined;
    await Promise.allSettled(running);
    await last?.stop();
  }

  await withEngine({ [POOL]: pool }, async (engine) => {
    engine.warm(engine.threads);
    await loadEmbedder(engine, model);
  }).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    audit: (labels, own) => call((all) => audit(labels, all), own),
    cluster: (input, own) => call((all) => cluster(input, all), own),
    compare: (a, b, own) => call((all) => compare(a, b, all), own),
    diarize: (input, own) => call((all) => diarize(input, all), own),
    embed: (input, own) => call((all) => embed(input, all), own),
    search: (input, own) => call((all) => search(input, all), own),
    close: () => (closing ??= close()),
  };
}
