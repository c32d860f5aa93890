import { parentPort, workerData } from 'node:worker_threads';
import { messageOf, VoicesortError } from '../errors.js';
import { Arena } from './arena.js';
import { reportNativeCalls } from './native.js';
import type { Task } from './task.js';
import { loadTask } from './tasks.js';
import type { Envelope, Reply, Request, ThreadData } from './thread.js';
import { machineTrouble } from './trouble.js';

const { runtime, pulse, nativeCalls }: ThreadData = workerData;
reportNativeCalls(nativeCalls);
const lasting = Arena.create(runtime);
const tasks = new Map<string, Task<unknown, unknown>>();

function heartbeat(): void {
  Atomics.add(pulse, 0, 1);
}

async function serve({ id, input }: Request): Promise<Reply> {
  try {
    const task = tasks.get(id) ?? (await loadTask(id));
    tasks.set(id, task);
    return { output: await lasting.scopeAsync((scratch) => task.run({ scratch, lasting, heartbeat }, input)) };
  } catch (thrown) {
    const error = thrown instanceof VoicesortError ? thrown : (machineTrouble(thrown) ?? thrown);
    return { error: messageOf(error), expected: error instanceof VoicesortError };
  }
}

parentPort?.on('message', async ([request]: Envelope<Request>) =>
  parentPort?.postMessage(new Set([await serve(request)])),
);
