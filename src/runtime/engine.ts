import { setImmediate } from 'node:timers/promises';
import type { Arena } from './arena.js';
import { POOL, Pool } from './pool.js';
import { localRunner } from './runner.js';
import type { Task } from './task.js';

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

export interface EngineOptions {
  /** Worker threads; by default one per core, and never more than four per core. The result does not depend on it. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Lending {
  [POOL]?: Pool;
}

export interface StageTime {
  stage: string;
  seconds: number;
}

/** One run's memory, threads, progress and stage times. */
export class Engine {
  /** The main thread's memory, released with the engine. */
  readonly arena: Arena;
  readonly threads: number;
  readonly times: StageTime[] = [];
  private readonly pool: Pool;
  private readonly abort = (): void => void this.close();
  private closed = false;
  private local = false;
  private current = '';

  /** With a `POOL` among the options, the engine borrows threads and memory from it. */
  constructor(private readonly options: EngineOptions & Lending = {}) {
    this.pool = options[POOL] ?? new Pool(options.threads);
    this.arena = this.pool.arena.child();
    this.threads = this.pool.all.length;
    if (!this.isLent) options.signal?.addEventListener('abort', this.abort);
  }

  /** Whether other runs share its memory, so that none of it may be part of a result. */
  get isLent(): boolean {
    return this.options[POOL] !== undefined;
  }

  /** Makes something once for all the runs that share a pool. `make` gets an engine whose memory lasts as long. */
  keep<T>(key: string, make: (owner: Engine) => Promise<T>): Promise<T> {
    const { kept } = this.pool;
    if (!kept.has(key)) {
      const owner = this.isLent ? new Engine({ [POOL]: this.pool }) : this;
      const making = make(owner);
      kept.set(key, making);
      making.catch(() => {
        kept.delete(key);
        if (owner !== this) owner.arena.release();
      });
    }
    return kept.get(key) as Promise<T>;
  }

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  /** Starts workers ahead of their first task, so that they boot while the main thread does something else. */
  warm(count: number): void {
    for (const thread of this.pool.all.slice(0, count)) thread.start();
  }

  /** Runs one task on a worker. It fails with a `TaskFailure` after `stallSeconds` without a heartbeat. */
  async run<Input, Output>(task: Task<Input, Output>, input: Input, stallSeconds?: number): Promise<Output> {
    const taken = this.pool.take();
    const thread = taken instanceof Promise ? await taken : taken;
    try {
      if (this.closed) throw new Error('the engine is closed');
      this.signal?.throwIfAborted();
      return (await thread.run({ id: task.id, input }, stallSeconds)) as Output;
    } catch (error) {
      this.signal?.throwIfAborted();
      throw error;
    } finally {
      this.pool.give(thread);
    }
  }

  /** Runs a task once per input on all threads, and returns the outputs in input order. A lone input runs here. */
  async map<Input, Output>(task: Task<Input, Output>, inputs: readonly Input[]): Promise<Output[]> {
    if (inputs.length === 1 || this.local) return localRunner(this.arena).map(task, inputs);
    const outputs = new Array<Output>(inputs.length);
    await this.forEach(inputs, async (input, index) => {
      outputs[index] = await this.run(task, input);
    });
    return outputs;
  }

  /** Keeps every `map` of `work` on this thread, for work so small that warming its code on the workers costs more. */
  async locally<T>(work: () => Promise<T>): Promise<T> {
    this.local = true;
    try {
      return await work();
    } finally {
      this.local = false;
    }
  }

  /** Calls `work` on each item, as many at once as there are threads. After an error it waits for the rest, then throws. */
  async forEach<Item>(items: readonly Item[], work: (item: Item, index: number) => Promise<void>): Promise<void> {
    let next = 0;
    const errors: unknown[] = [];
    const lane = async (): Promise<void> => {
      while (next < items.length && errors.length === 0) {
        const index = next++;
        await work(items[index], index).catch((error: unknown) => errors.push(error));
      }
    };
    await Promise.all(Array.from({ length: this.threads }, lane));
    if (errors.length > 0) throw errors[0];
  }

  /** Names and times a step. Stages do not nest; time under a repeated name adds up. */
  async stage<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    await this.pause();
    this.current = name;
    this.progress(0, 1);
    const start = performance.now();
    const result = await work();
    const seconds = (performance.now() - start) / 1000;
    const known = this.times.find(({ stage }) => stage === name);
    if (known) known.seconds += seconds;
    else this.times.push({ stage: name, seconds });
    return result;
  }

  progress(done: number, total: number): void {
    this.options.onProgress?.({ stage: this.current, done, total });
  }

  /** Lets the event loop turn during long work on the main thread, and throws if the run was aborted. */
  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.signal?.removeEventListener('abort', this.abort);
    if (this.isLent) this.arena.release();
    else await this.pool.stop();
  }
}

/** Runs `work` with an engine and stops its threads afterwards. */
export async function withEngine<T>(
  options: EngineOptions & Lending,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  options.signal?.throwIfAborted();
  const engine = new Engine(options);
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
