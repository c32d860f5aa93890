// A worker that is terminated inside a native addon takes the whole process down. So it marks those calls, and whoever
// stops it waits for the one under way.
import { setTimeout } from 'node:timers/promises';

/** Shared by a worker and its owner. */
export type NativeCalls = Int32Array;
const [RUNNING, BARRED] = [0, 1];
const POLL_MS = 2;

export const createNativeCalls = (): NativeCalls => new Int32Array(new SharedArrayBuffer(8));

let own = createNativeCalls();

/** For a worker, as it starts. */
export function reportNativeCalls(calls: NativeCalls): void {
  own = calls;
}

/** Runs `work` to its end, or not at all if the thread is being stopped. */
export async function natively<T>(work: () => Promise<T>): Promise<T> {
  Atomics.add(own, RUNNING, 1);
  try {
    if (Atomics.load(own, BARRED)) throw new Error('stopped');
    return await work();
  } finally {
    Atomics.sub(own, RUNNING, 1);
  }
}

/** Lets no more calls start, and resolves once the worker is out of native code or has ended. */
export async function barNativeCalls(calls: NativeCalls, hasEnded: () => boolean): Promise<void> {
  Atomics.store(calls, BARRED, 1);
  while (Atomics.load(calls, RUNNING) > 0 && !hasEnded()) await setTimeout(POLL_MS);
}
