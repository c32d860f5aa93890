import { UsageError } from '../errors.js';
import type { LabelTable } from '../inputs/labels.js';
import { type AuditOptions, type AuditResult, runAudit } from '../pipeline/audit.js';
import { TABLE_FORMATS } from '../store/write-table.js';
import { checkOptions, oneOf, PATH, UNCHECKED } from './options.js';

export type { AuditOptions, AuditResult };

const RULES = { model: PATH, queue: UNCHECKED, output: PATH, format: oneOf(...TABLE_FORMATS), report: PATH };

/** Checks the names in one table or several against the voices. */
export async function audit(
  labels: LabelTable | readonly LabelTable[],
  options: AuditOptions = {},
): Promise<AuditResult> {
  checkOptions(options, RULES);
  const isSeveral = Array.isArray(labels) && labels.every((table) => typeof table === 'string' || Array.isArray(table));
  const tables = (isSeveral ? labels : [labels]) as readonly LabelTable[];
  if (tables.length === 0) throw new UsageError('no table of labels was given');
  return runAudit(tables, options);
}
