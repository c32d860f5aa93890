#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, UsageError } from '../errors.js';
import { version } from '../runtime/package.js';
import { addAudit } from './audit.js';
import { addCluster } from './cluster.js';
import { addCompare } from './compare.js';
import { useWideVectors } from './compiler.js';
import { addDemo } from './demo.js';
import { addDiarize } from './diarize.js';
import { addEmbed } from './embed.js';
import { addEval } from './eval.js';
import { addExport } from './export.js';
import { addSearch } from './search.js';
import { addSplit } from './split.js';
import { ClosedPipe, interruption, say } from './terminal.js';
import { addTrain } from './train.js';
import { addWorker } from './worker.js';

const program = new Command('voicesort')
  .description('Group unlabelled audio clips by voice.')
  .version(version())
  .exitOverride()
  .configureOutput({ outputError: (text) => say(`voicesort: ${text.replace(/^error: /, '').trimEnd()}`) });

addCluster(program);
addDiarize(program);
addSearch(program);
addCompare(program);
addAudit(program);
addEmbed(program);
addTrain(program);
addEval(program);
addExport(program);
addSplit(program);
addWorker(program);
addDemo(program);

function exitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof ClosedPipe) return 0;
  if (interruption.aborted) return interruption.reason.exitStatus;
  say(`voicesort: ${messageOf(error)}`);
  if (process.env.VOICESORT_DEBUG && error instanceof Error) say(error.stack ?? '');
  return error instanceof UsageError ? 2 : 1;
}

useWideVectors();
program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitStatus(error);
});
