import type { Command } from 'commander';
import type { SearchOptions } from '../api/search.js';
import { addAudioFlags, addRunFlags, addTableFlags, MODEL_FLAG, QUEUE_FLAG } from './flags.js';
import { withProgress } from './progress.js';
import { counted, printSummary, type Verbosity } from './summary.js';
import { print, say } from './terminal.js';

export function addSearch(program: Command): void {
  const command = program
    .command('search')
    .description("find a person's clips from a sample of the voice")
    .argument('<input...>', 'files, folders, globs, lists of clips, or .npy vectors')
    .requiredOption('--like <sample...>', 'clips of the person; the inputs go before it')
    .option('--all', 'keep the clips that are no match too')
    .option('--turns', "cut recordings into their speakers' turns, and search those");
  addTableFlags(command)
    .option(...MODEL_FLAG)
    .option(...QUEUE_FLAG);
  addRunFlags(addAudioFlags(command)).action(async (inputs: string[], flags: SearchOptions & Verbosity) => {
    const { search } = await import('../api/search.js');
    const output = flags.output === '-' ? undefined : flags.output;
    const { rows, summary } = await withProgress(flags.quiet, (hooks) =>
      search(inputs, { ...flags, ...hooks, output }),
    );
    const { SEARCH_LAYOUT } = await import('../pipeline/search.js');
    const { formatTable } = await import('../store/write-table.js');
    if (!output) await print(formatTable(SEARCH_LAYOUT, rows, flags.format));
    printSummary(summary, flags);
    if (!flags.quiet)
      say(`Found ${counted(summary.matches, 'clip')}${flags.all ? '' : '; --all ranks the others too'}`);
  });
}
