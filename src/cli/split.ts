import type { Command } from 'commander';
import type { SplitOptions } from '../api/split.js';
import { numeric, SEED_FLAG } from './flags.js';
import { formatTime, withProgress } from './progress.js';
import { counted, type Verbosity } from './summary.js';
import { say } from './terminal.js';

export function addSplit(program: Command): void {
  program
    .command('split')
    .description('divide a result into train, dev and test lists that share no speaker')
    .argument('<result>', 'a result of `voicesort cluster`, or any path,speaker table')
    .option('-o, --output <folder>', 'where train, dev and test go', 'split')
    .option('--ratios <train,dev,test>', 'their sizes, by duration (default: 80,10,10)', (text) =>
      text.split(/[,/:]/).map(numeric),
    )
    .option('--format <name>', 'csv (default), nemo, kaldi, or audiofolder (Hugging Face), which copies the audio')
    .option(...SEED_FLAG)
    .option('--force', 'replace lists that are there already')
    .option('-q, --quiet', 'print no summary')
    .action(run);
}

async function run(result: string, flags: SplitOptions & Verbosity): Promise<void> {
  const { split } = await import('../api/split.js');
  const { unplaced, ...parts } = await withProgress(true, (hooks) => split(result, { ...flags, ...hooks }));
  if (flags.quiet) return;
  for (const [name, { rows, speakers, duration, share }] of Object.entries(parts)) {
    const sizes = [counted(rows.length, 'clip'), counted(speakers, 'speaker'), duration > 0 && formatTime(duration)];
    say(`${name.padEnd(5)} ${(100 * share).toFixed(1).padStart(5)}%  ${sizes.filter(Boolean).join(', ')}`);
  }
  if (unplaced.length > 0) say(`${counted(unplaced.length, 'clip')} that may belong to another part: see unplaced.csv`);
  say(`The lists are in ${flags.output}`);
}
