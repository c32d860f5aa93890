import type { Command } from 'commander';
import type { DiarizeOptions } from '../api/diarize.js';
import { addResultFlags, printResult } from './cluster.js';
import { addRunFlags, CHANNEL_FLAG, SPEAKERS_PER_FILE_FLAG } from './flags.js';
import type { Verbosity } from './summary.js';

export function addDiarize(program: Command): void {
  const command = program
    .command('diarize')
    .description('find who speaks when in recordings with several voices')
    .argument('<input...>', 'files, folders, globs, lists of recordings, or .npy vectors from embed --turns');
  addResultFlags(command)
    .option(...SPEAKERS_PER_FILE_FLAG)
    .option(...CHANNEL_FLAG);
  addRunFlags(command).action(async (inputs: string[], flags: DiarizeOptions & Verbosity) => {
    const { diarize } = await import('../api/diarize.js');
    await printResult(flags, (own) => diarize(inputs, { ...flags, ...own }), 'turn');
  });
}
