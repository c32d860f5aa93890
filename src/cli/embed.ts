import type { Command } from 'commander';
import type { EmbedOptions } from '../api/embed.js';
import {
  addAudioFlags,
  addIdfFlags,
  addRunFlags,
  addUbmFlags,
  MODEL_FLAG,
  QUEUE_FLAG,
  SPEAKERS_PER_FILE_FLAG,
} from './flags.js';
import { withProgress } from './progress.js';
import { printSummary, type Verbosity } from './summary.js';

export function addEmbed(program: Command): void {
  const command = program
    .command('embed')
    .description('write one vector per clip, to cluster later')
    .argument('<input...>', 'files, folders, globs or lists of clips')
    .requiredOption('-o, --output <file.npy>', 'the vectors; their table goes to FILE.csv')
    .option('--shard <I/N>', 'take only share I of N, counting from 1')
    .option('--turns', 'write one vector per turn, for diarize to link later')
    .option(...SPEAKERS_PER_FILE_FLAG)
    .option('--method <name>', "auto (default), or eigenvoice or supervector for a paper's vectors")
    .option(...MODEL_FLAG)
    .option(...QUEUE_FLAG);
  addIdfFlags(addUbmFlags(addRunFlags(addAudioFlags(command)))).action(
    async (inputs: string[], flags: EmbedOptions & Verbosity) => {
      const { embed } = await import('../api/embed.js');
      const { summary } = await withProgress(flags.quiet, (hooks) => embed(inputs, { ...flags, ...hooks }));
      printSummary(summary, flags);
    },
  );
}
