import type { Arena } from './arena.js';
import type { TaskName } from './tasks.js';

/** What a task may use on the thread that runs it. */
export interface TaskContext {
  /** Released when the task ends, so results must be plain arrays or go into the caller's arrays. */
  scratch: Arena;
  /** Lasts as long as the thread; for tables that are worth building once. */
  lasting: Arena;
  /** Tells the watchdog that the task is still getting somewhere. */
  heartbeat(): void;
}

/** A function that worker threads can find: `id` is the name of its export, listed in `tasks.ts`. */
export interface Task<Input, Output> {
  id: TaskName;
  run(context: TaskContext, input: Input): Output | Promise<Output>;
}

export function defineTask<Input, Output>(id: TaskName, run: Task<Input, Output>['run']): Task<Input, Output> {
  return { id, run };
}

export interface Block {
  from: number;
  to: number;
}

/** Cuts `0..count` into blocks of a fixed size. The size must not depend on the thread count. */
export function blocks(count: number, size: number): Block[] {
  return Array.from({ length: Math.ceil(count / size) }, (_, i) => ({
    from: i * size,
    to: Math.min(count, (i + 1) * size),
  }));
}
