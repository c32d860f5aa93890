// Figures beside their floors. A run fails if any is missed.
import { type Cell, markdownTable } from '../table.js';

/** What is measured, its value, and the least or the most that it may be. */
export type Check = [name: string, value: number, limit: { least: number } | { most: number }];

export function hold([name, value, limit]: Check): void {
  if ('least' in limit ? value >= limit.least : value <= limit.most) return;
  console.error(`${name}: ${value.toFixed(3)} misses ${JSON.stringify(limit)}`);
  process.exitCode = 1;
}

export function printChecks(checks: readonly Check[]): void {
  const rows = checks.map(([name, value, limit]): Cell[] => [
    name,
    value.toFixed(Math.abs(value) > 2 ? 1 : 3),
    'least' in limit ? `≥ ${limit.least}` : `≤ ${limit.most}`,
  ]);
  console.log(`${markdownTable([['Case', 'Result', 'Limit'], ...rows])}\n`);
  for (const check of checks) hold(check);
}
