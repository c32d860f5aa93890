import { Worker } from 'node:worker_threads';
import { messageOf, VoicesortError } from '../errors.js';
import type { Runtime } from './arena.js';
import { barNativeCalls, createNativeCalls, type NativeCalls } from './native.js';
import type { TaskName } from './tasks.js';
import { machineTrouble, needingResources } from './trouble.js';
import { watch } from './watchdog.js';

export interface ThreadData {
  runtime: Runtime;
  /** Counts the running task's heartbeats. */
  pulse: Int32Array;
  nativeCalls: NativeCalls;
}

export interface Request {
  id: TaskName;
  input: unknown;
}

export type Reply = { output: unknown } | { error: string; expected: boolean };

/** A set of one. Deno walks every element of the typed arrays in a message, but does not look into a set. */
export type Envelope<T> = Set<T>;

/** A task threw something unforeseen, took its thread down, or stopped making progress. */
export class TaskFailure extends Error {
  override name = 'TaskFailure';
}

/** One worker, started on first use and again after a failure. It runs one task at a time. */
export class Thread {
  private worker?: Worker;
  private settle?: (reply: Reply) => void;
  private nativeCalls = createNativeCalls();
  private stopped: Promise<unknown> = Promise.resolve();
  private readonly pulse = new Int32Array(new SharedArrayBuffer(4));

  /** A `lasting` thread keeps the program alive only while it runs a task. */
  constructor(
    private readonly runtime: Runtime,
    private readonly lasting = false,
  ) {}

  /** @internal */
  start(): Worker {
    if (this.worker) return this.worker;
    this.nativeCalls = createNativeCalls();
    const workerData: ThreadData = { runtime: this.runtime, pulse: this.pulse, nativeCalls: this.nativeCalls };
    // The parent's flags are not passed on: some, such as --input-type, stop a worker from starting.
    const script = new URL('../../dist/runtime/worker.js', import.meta.url);
    const worker = needingResources(() => new Worker(script, { workerData, execArgv: [] }));
    const died = (error: string, expected = false): void => {
      if (this.worker === worker) void this.stop(error, expected);
    };
    worker.on('message', ([reply]: Envelope<Reply>) => this.worker === worker && this.settle?.(reply));
    worker.on('error', (error) => {
      const trouble = machineTrouble(error);
      died(messageOf(trouble ?? error), trouble !== undefined);
    });
    worker.on('exit', () => died('its thread ended'));
    this.worker = worker;
    if (this.lasting) worker.unref();
    return worker;
  }

  async run(request: Request, stallSeconds?: number): Promise<unknown> {
    const unwatch = watch(this.pulse, stallSeconds, (reason, expected) => void this.stop(reason, expected));
    const reply = await new Promise<Reply>((resolve) => {
      this.settle = resolve;
      this.start().postMessage(new Set([request]));
      if (this.lasting) this.worker?.ref();
    }).finally(unwatch);
    if (this.lasting) this.worker?.unref();
    if ('output' in reply) return reply.output;
    if (reply.expected) throw new VoicesortError(reply.error);
    void this.stop();
    throw new TaskFailure(reply.error);
  }

  /** An `expected` reason reaches the user as it is. Any other is a `TaskFailure`. */
  async stop(reason = 'stopped', expected = false): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    this.settle?.({ error: reason, expected });
    if (worker) this.stopped = Promise.all([this.stopped, this.terminate(worker)]);
    await this.stopped;
  }

  private async terminate(worker: Worker): Promise<void> {
    if (this.lasting) worker.ref();
    await barNativeCalls(this.nativeCalls, () => worker.threadId === -1);
    await worker.terminate();
  }
}
