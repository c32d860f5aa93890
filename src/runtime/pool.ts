import { availableParallelism } from 'node:os';
import { Arena, createRuntime } from './arena.js';
import { Thread } from './thread.js';

/** More threads than this only cost memory, and keep each other waiting. */
const MOST_PER_CORE = 4;

/** The key under which a session lends its pool to a call, among the options. */
export const POOL = Symbol('pool');

/** Memory and threads: one run's, or those that all the calls of a session share. */
export class Pool {
  readonly arena: Arena;
  readonly all: readonly Thread[];
  /** What outlives a call, such as a model. */
  readonly kept = new Map<string, Promise<unknown>>();
  private readonly idle: Thread[];
  private readonly waiting: ((thread: Thread) => void)[] = [];

  /** The idle threads of a `lasting` pool do not keep the program alive. */
  constructor(threads?: number, lasting = false) {
    const cores = availableParallelism();
    const runtime = createRuntime();
    this.arena = Arena.create(runtime);
    const length = Math.min(threads ?? cores, MOST_PER_CORE * cores);
    this.all = Array.from({ length }, () => new Thread(runtime, lasting));
    this.idle = this.all.toReversed();
  }

  /** First come, first served. */
  take(): Thread | Promise<Thread> {
    return this.idle.pop() ?? new Promise<Thread>((resolve) => this.waiting.push(resolve));
  }

  give(thread: Thread): void {
    const next = this.waiting.shift();
    if (next) next(thread);
    else this.idle.push(thread);
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map((thread) => thread.stop()));
  }
}
