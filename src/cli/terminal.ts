import { fileError } from '../files/files.js';

/** Whoever read standard output has gone, as `head` does. That is no failure. */
export class ClosedPipe extends Error {}

const controller = new AbortController();

/** Aborts on Ctrl-C and its like, so that work stops and unfinished files are removed. A second one ends the process. */
export const interruption = controller.signal;

for (const [name, exitStatus] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
  process.once(name, () => controller.abort(Object.assign(new Error('interrupted'), { exitStatus })));
}

// `print` sees a failed write through its callback, and messages are not worth failing for.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

/** Writes to standard error, without the passwords of URLs or the control characters of file names. */
export function say(message: string): void {
  const safe = message.replace(/(rediss?:\/*).*@/gi, '$1***@').replace(/[^\P{Cc}\n]/gu, '?');
  process.stderr.write(`${safe}\n`);
}

/** Writes to standard output. */
export async function print(content: string | Iterable<string>): Promise<void> {
  for (const chunk of typeof content === 'string' ? [content] : content) {
    interruption.throwIfAborted();
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
      process.stdout.write(chunk, resolve),
    );
    if (error) throw error.code === 'EPIPE' ? new ClosedPipe() : fileError('write', 'the standard output', error);
  }
}
