// One run of ffmpeg.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../errors.js';

const STALL_SECONDS = 20;
const MOST_COMPLAINTS = 8192;

export interface Ending {
  /** The system's reason, such as ENOENT, if it did not start. */
  unstarted?: string;
  code?: number | null;
  signal?: string | null;
  stalled?: boolean;
  complaints: string;
}

export class Child {
  /** Known once the output has been read to its end. */
  ending: Ending = { complaints: '' };

  /** `heartbeat` is called every second, since this has a watchdog of its own. */
  constructor(
    private readonly args: string[],
    private readonly heartbeat: () => void,
    private readonly input?: Uint8Array,
  ) {}

  /** Starts it and gives what it prints. It is killed if the caller stops early. */
  async *output(): AsyncGenerator<Buffer> {
    const { ending } = this;
    const child = await this.start();
    if (!child) return;
    const closed = new Promise<Partial<Ending>>((end) => child.on('close', (code, signal) => end({ code, signal })));
    // One that ends early closes its input, and its ending says why.
    child.stdin.on('error', () => {}).end(this.input);
    child.stderr.on('data', (text: Buffer) => {
      ending.complaints = (ending.complaints + text).slice(0, MOST_COMPLAINTS);
    });
    // Ticks are counted, not the clock, so a run that was suspended as a whole has not stalled.
    let quiet = 0;
    let isAwaited = true;
    const watchdog = setInterval(() => {
      this.heartbeat();
      if (!isAwaited || ++quiet < STALL_SECONDS) return;
      ending.stalled = true;
      child.kill('SIGKILL');
    }, 1000);
    try {
      for await (const chunk of child.stdout) {
        isAwaited = false;
        yield chunk;
        [isAwaited, quiet] = [true, 0];
      }
      Object.assign(ending, await closed);
    } finally {
      clearInterval(watchdog);
      if (child.exitCode === null && child.signalCode === null) child.kill('SIGKILL');
    }
  }

  private async start() {
    try {
      const child = spawn('ffmpeg', this.args, { windowsHide: true });
      await once(child, 'spawn');
      return child;
    } catch (error) {
      this.ending.unstarted = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      return undefined;
    }
  }
}
