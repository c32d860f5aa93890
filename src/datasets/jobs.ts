import type { Engine } from '../runtime/engine.js';
import type { Task } from '../runtime/task.js';
import { TaskFailure } from '../runtime/thread.js';

/** A decoder that shows no sign of life for this long has hung. */
const STALL_SECONDS = 120;

/** Runs a task that decodes one recording. A decoder that crashes or hangs costs that recording alone. */
export async function onRecording<Input, Output>(
  engine: Engine,
  task: Task<Input, Output>,
  input: Input,
  failed: (status: string) => Output | Promise<Output>,
): Promise<Output> {
  await engine.pause();
  try {
    return await engine.run(task, input, STALL_SECONDS);
  } catch (error) {
    if (!(error instanceof TaskFailure)) throw error;
    return failed(`decoder failed: ${error.message}`);
  }
}
