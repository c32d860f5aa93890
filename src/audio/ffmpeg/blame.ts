// Tells a file that ffmpeg cannot read from a machine that does not let it run.
import type { Ending } from './child.js';

const CRASHES = ['SIGSEGV', 'SIGBUS', 'SIGABRT', 'SIGFPE', 'SIGILL', 'SIGTRAP'];
/** ffmpeg catches SIGINT, SIGTERM and SIGXCPU and exits with 255, or with 123 if they keep coming. */
const INTERRUPTED = [255, 123];
const SHORTAGE =
  /.*(allocate memory|out of memory|temporarily unavailable|too many open files|shared libraries|pthread_create).*/i;

/** What keeps ffmpeg from running, if the ending shows that the file is not the cause. */
export function machineTrouble({ unstarted, code, signal, stalled, complaints }: Ending): string | undefined {
  if (unstarted) return `it did not start (${unstarted})`;
  if (signal === 'SIGKILL' && !stalled) return 'it was killed, as happens when memory runs out';
  if (signal && !stalled && !CRASHES.includes(signal)) return `it was stopped by ${signal}`;
  if (INTERRUPTED.includes(code ?? 0)) return 'it was stopped by a signal';
  // A damaged header can ask for any amount of memory.
  return /error reading header/i.test(complaints) ? undefined : SHORTAGE.exec(complaints)?.[0].replace(/^\[.*?\] /, '');
}

/** The first complaint, without the paths and addresses that differ between runs. */
export function firstComplaint({ code, signal, stalled, complaints }: Ending, url: string): string {
  if (stalled) return 'it made no progress';
  const [line] = complaints.replaceAll(`${url}: `, '').trim().split(/\r?\n/);
  return line.replace(/^\[.*?\] /, '').slice(0, 120) || signal || `exit status ${code}`;
}

/** The status of a file that gave no sound. */
export function fileTrouble(ending: Ending, url: string): string {
  if (ending.signal) return 'ffmpeg crashed or hung on it';
  if (ending.complaints.includes('matches no streams')) return 'has no audio track';
  if (ending.complaints.includes('not on whitelist')) return 'not audio';
  return `not audio, or damaged (ffmpeg: ${firstComplaint(ending, url)})`;
}
