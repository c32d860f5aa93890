import type { Command } from 'commander';
import { type ClusterOptions, type ClusterResult, cluster } from '../api/cluster.js';
import type { RunOptions } from '../pipeline/options.js';
import { formatResult } from '../store/write-results.js';
import {
  addAudioFlags,
  addIdfFlags,
  addRunFlags,
  addUbmFlags,
  MODEL_FLAG,
  numeric,
  QUEUE_FLAG,
  SEED_FLAG,
} from './flags.js';
import { withProgress } from './progress.js';
import { printSummary, type Verbosity } from './summary.js';
import { print } from './terminal.js';

/** The flags of the commands that give clips speakers. */
export function addResultFlags(command: Command): Command {
  return command
    .option('-o, --output <file>', 'write the result here, not to standard output')
    .option('--format <name>', 'csv (default), tsv, jsonl, kaldi or rttm')
    .option('--report <file.html>', 'also write a page for listening, naming and correcting')
    .option('--speakers <n>', 'the number of speakers, if you know it', numeric)
    .option('--min-speakers <n>', 'find at least this many', numeric)
    .option('--max-speakers <n>', 'find at most this many', numeric)
    .option('--known <table>', 'a path,speaker table or an earlier result: these clips keep their speakers')
    .option(...MODEL_FLAG)
    .option(...QUEUE_FLAG)
    .option(...SEED_FLAG);
}

export function addCluster(program: Command): void {
  const command = program
    .command('cluster')
    .description('group clips by voice')
    .argument('<input...>', 'files, folders, globs, lists of clips (- for standard input), or .npy vectors');
  addResultFlags(command).option('--method <name>', 'auto (default), eigenvoice, supervector, glr or utterance-gmm');
  addIdfFlags(addUbmFlags(addRunFlags(addAudioFlags(command))))
    .option('--theta <x>', 'eigenvoice: the strength of the feedback, 0 for none (default: 0.3)', numeric)
    .option('--first-stage <name>', 'supervector: kmeans (default), ward or llr')
    .option('--refine <rounds>', 'supervector: rounds of PLDA refinement (default: 3 with --model)', numeric)
    .option('--tree <file>', "write the linkage tree in SciPy's layout, as .npy or text")
    .option('--dendrogram <file.svg>', 'draw the linkage tree')
    .action((inputs: string[], flags: ClusterOptions & Verbosity) =>
      printResult(flags, (own) => cluster(inputs, { ...flags, ...own })),
    );
}

/** Runs such a command. `noun` is what a row stands for. */
export async function printResult(
  flags: Pick<ClusterOptions, 'output' | 'format'> & Verbosity,
  run: (own: RunOptions & { output?: string }) => Promise<ClusterResult>,
  noun?: string,
): Promise<void> {
  const output = flags.output === '-' ? undefined : flags.output;
  const { rows, summary } = await withProgress(flags.quiet, (hooks) => run({ output, ...hooks }));
  if (!output) await print(formatResult(rows, flags.format));
  printSummary(summary, flags, noun);
}
