import type { Command } from 'commander';
import type { AuditOptions } from '../api/audit.js';
import { addRunFlags, addTableFlags, MODEL_FLAG, QUEUE_FLAG } from './flags.js';
import { withProgress } from './progress.js';
import { printSummary, type Verbosity } from './summary.js';
import { print, say } from './terminal.js';

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('check the names in labelled tables against the voices')
    .argument('<labels...>', 'path,speaker tables, manifests, RTTMs or Kaldi folders');
  addTableFlags(command)
    .option('--report <file.html>', 'also write a page for hearing and settling the findings')
    .option(...MODEL_FLAG)
    .option(...QUEUE_FLAG);
  addRunFlags(command).action(async (tables: string[], flags: AuditOptions & Verbosity) => {
    const { audit } = await import('../api/audit.js');
    const output = flags.output === '-' ? undefined : flags.output;
    const { rows, summary } = await withProgress(flags.quiet, (hooks) => audit(tables, { ...flags, ...hooks, output }));
    const { AUDIT_LAYOUT } = await import('../pipeline/audit.js');
    const { formatTable } = await import('../store/write-table.js');
    if (!output) await print(formatTable(AUDIT_LAYOUT, rows, flags.format));
    printSummary(summary, flags);
    const found = Object.entries(summary.findings).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
    if (!flags.quiet) say(`Findings: ${found.join(', ') || 'none'}`);
  });
}
