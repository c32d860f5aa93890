import type { Command } from 'commander';
import type { CompareOptions } from '../api/compare.js';
import { MODEL_FLAG, THREADS_FLAG } from './flags.js';
import { withProgress } from './progress.js';
import { print } from './terminal.js';

export function addCompare(program: Command): void {
  program
    .command('compare')
    .description('print the probability that two clips are one person')
    .argument('<a>', 'a recording, or a .npy with one vector')
    .argument('<b>', 'another')
    .option('--json', 'print the log-likelihood ratio and the cosine too')
    .option(...MODEL_FLAG)
    .option(...THREADS_FLAG)
    .option('-q, --quiet', 'print no notice')
    .action(
      async (a: string, b: string, { json, quiet, ...flags }: CompareOptions & { json?: boolean; quiet?: boolean }) => {
        const { compare } = await import('../api/compare.js');
        const result = await withProgress(true, (hooks) =>
          compare(a, b, { ...flags, ...hooks, ...(quiet && { onNotice: undefined }) }),
        );
        await print(`${json ? JSON.stringify(result) : result.probability}\n`);
      },
    );
}
