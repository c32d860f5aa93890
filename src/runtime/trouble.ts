// Failures that are the machine's. They stop a run, where a file's own fault would only become its status.
import { messageOf, VoicesortError } from '../errors.js';

const NO_MEMORY = /out of memory|could not allocate|allocation failed|cannot allocate|ENOMEM/i;
const SYSTEM_CODE = /^(EAGAIN|EMFILE|ENFILE|ENOSPC|ERR_WORKER_\w+|ERR_DLOPEN_FAILED|(ERR_)?MODULE_NOT_FOUND)$/;

/** The error to stop with, if this one says that the machine is short of something. */
export function machineTrouble(cause: unknown): VoicesortError | undefined {
  const message = messageOf(cause);
  if (NO_MEMORY.test(message)) {
    // V8 guards each WebAssembly memory with 10 GiB of address space, unless it checks every access.
    const remedy = 'use fewer --threads, or under `ulimit -v` set NODE_OPTIONS=--disable-wasm-trap-handler';
    return new VoicesortError(`the machine is out of memory or address space (${message}); ${remedy}`, { cause });
  }
  if (!SYSTEM_CODE.test((cause as NodeJS.ErrnoException | undefined)?.code ?? '')) return undefined;
  return new VoicesortError(`the machine cannot run this: ${message}`, { cause });
}

/** Runs a step that takes something from the machine. */
export function needingResources<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw machineTrouble(error) ?? error;
  }
}
