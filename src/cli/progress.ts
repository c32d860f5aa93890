import type { RunOptions } from '../pipeline/options.js';
import { optimiseLater } from './compiler.js';
import { interruption, say } from './terminal.js';

/** Runs `work` with the options that tie it to the terminal: Ctrl-C, notices, and a bar if someone is watching. */
export async function withProgress<T>(quiet: boolean | undefined, work: (hooks: RunOptions) => Promise<T>): Promise<T> {
  const onNotice = (message: string): void => say(`voicesort: ${message}`);
  // Whoever types a list's name has asked for it to be read.
  const always = { signal: interruption, lists: true };
  if (quiet || !process.stderr.isTTY) return work({ ...always, onNotice, onProgress: optimiseLater });
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: '{stage} [{bar}] {percentage}%{left}',
    barsize: 30,
    clearOnComplete: true,
    // The library's own way to keep long lines in check switches off the terminal's wrapping, which a kill leaves off.
    linewrap: true,
  });
  let current: { stage: string; started: number } | undefined;
  try {
    return await work({
      ...always,
      onNotice(message) {
        bar.stop();
        onNotice(message);
      },
      onProgress({ stage, done, total }) {
        optimiseLater({ stage, done, total });
        if (current?.stage !== stage || done === 0) current = { stage, started: performance.now() };
        const seconds = (((performance.now() - current.started) / 1000) * (total - done)) / done;
        const payload = { stage: stage.padEnd(16), left: done > 0 ? `, ${formatTime(Math.ceil(seconds))} left` : '' };
        if (bar.isActive) bar.update(done / total, payload);
        else bar.start(1, done / total, payload);
      },
    });
  } finally {
    bar.stop();
  }
}

export function formatTime(seconds: number): string {
  if (seconds < 100) return `${Number(seconds.toPrecision(2))} s`;
  return seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
