// Times whole commands with GNU time, so start-up, every thread and every child process count.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';

export interface Run {
  wall: number;
  cpu: number;
  megabytes: number;
  /** What the command wrote to standard error. */
  log: string;
}

/** Generated inputs stay here between runs. */
export const WORK = resolve('.cache/bench');
export const RESULT = resolve(WORK, 'result.csv');
mkdirSync(WORK, { recursive: true });

export const MAIN = resolve('bin/cli/main.js');
export const voicesort = (...args: string[]): string[] => [
  process.execPath,
  MAIN,
  'cluster',
  ...args,
  '-o',
  RESULT,
  '--profile',
];

export function measure(command: string[]): Run {
  // These two hold OpenBLAS to an older processor's kernels, which would slow the peers.
  const { OPENBLAS_CORETYPE: _, OPENBLAS_L2_SIZE: __, ...env } = process.env;
  const { status, stderr, error } = spawnSync('time', ['-f', '%e %U %S %M', ...command], { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command.join(' ')} failed: ${error?.message ?? stderr}`);
  const lines = stderr.trimEnd().split('\n');
  const [wall, user, system, kilobytes] = (lines.pop() ?? '').split(' ').map(Number);
  return { wall, cpu: user + system, megabytes: Math.round(kilobytes / 1024), log: lines.join('\n') };
}

/** Runs the commands in turn, several times over, so that a slow spell hits all alike. Returns each one's fastest. */
export function fastest<Name extends string>(commands: Record<Name, string[]>, rounds: number): Record<Name, Run> {
  const entries = Object.entries<string[]>(commands);
  const runs = Array.from({ length: rounds }, () => entries.map(([, command]) => measure(command)));
  const best = (i: number): Run => runs.map((round) => round[i]).sort((a, b) => a.wall - b.wall)[0];
  return Object.fromEntries(entries.map(([name], i) => [name, best(i)])) as Record<Name, Run>;
}
