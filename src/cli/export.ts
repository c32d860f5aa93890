import type { Command } from 'commander';
import type { ExportOptions } from '../api/export.js';
import { describeClip } from '../files/identity.js';
import { numeric, THREADS_FLAG } from './flags.js';
import { withProgress } from './progress.js';
import { counted, type Verbosity } from './summary.js';
import { say } from './terminal.js';

const MOST_FAILURES = 10;

export function addExport(program: Command): void {
  program
    .command('export')
    .description('copy the clips of a result into one folder per speaker')
    .argument('<result>', 'a result of `voicesort cluster` or `diarize`, any path,speaker table, or RTTM')
    .argument('<folder>', 'a new or empty folder')
    .option('--link', 'make symbolic links to whole files, not copies')
    .option('--min-confidence <x>', 'leave out the clips with less, from 0 to 1', numeric)
    .option('--min-duration <seconds>', 'leave out shorter clips (default for turns: 1)', numeric)
    .option('--max-duration <seconds>', 'cut longer clips in pauses (default for turns: 20)', numeric)
    .option('--rate <hz>', 'write every clip as WAV at this sample rate', numeric)
    .option('--format <name>', 'also describe the clips for nemo, audiofolder (Hugging Face) or kaldi')
    .option(...THREADS_FLAG)
    .option('-q, --quiet', 'print no progress bar and no summary')
    .action(run);
}

async function run(result: string, folder: string, flags: ExportOptions & Verbosity): Promise<void> {
  const { exportClips } = await import('../api/export.js');
  const { files, failed, doubtful, unassigned, unfit } = await withProgress(flags.quiet, (hooks) =>
    exportClips(result, folder, { ...flags, ...hooks }),
  );
  for (const row of failed.slice(0, MOST_FAILURES)) say(`voicesort: left out ${describeClip(row)}: ${row.status}`);
  if (failed.length > MOST_FAILURES) say(`voicesort: and ${counted(failed.length - MOST_FAILURES, 'other clip')}`);
  if (flags.quiet) return;
  const speakers = new Set(files.map(({ speaker }) => speaker)).size;
  say(`${counted(files.length, 'clip')} of ${counted(speakers, 'speaker')} in ${folder}`);
  if (doubtful > 0) say(`  ${counted(doubtful, 'clip')} left out: confidence below ${flags.minConfidence}`);
  if (unfit > 0) say(`  ${counted(unfit, 'row')} left out: too short, overlapped, or transcribed and too long`);
  if (unassigned > 0) say(`  ${counted(unassigned, 'clip')} left out: no speaker`);
}
