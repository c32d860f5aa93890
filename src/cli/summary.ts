import type { Summary } from '../pipeline/summary.js';
import { formatTime } from './progress.js';
import { say } from './terminal.js';

const MOST_REASONS = 5;

export interface Verbosity {
  quiet?: boolean;
  profile?: boolean;
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** With thousands separators. `toLocaleString` would spend milliseconds loading locales. */
function grouped(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function printSummary(
  summary: Summary & { speakers?: number },
  { quiet, profile }: Verbosity,
  noun = 'clip',
): void {
  const { clips, skipped, speakers, duration, reasons } = summary;
  const seconds = process.uptime();
  if (!quiet) {
    const audio = duration > 0 ? `, ${(duration / 3600).toFixed(2)} hours` : '';
    const found = speakers === undefined ? '' : `, ${counted(speakers, 'speaker')}`;
    const speed = duration > 0 ? ` (${grouped(duration / seconds)} × real time)` : '';
    say(`${counted(clips, noun)}${audio}${found}, ${grouped(skipped)} skipped, in ${formatTime(seconds)}${speed}`);
    const common = Object.entries(reasons).sort(([, a], [, b]) => b - a);
    for (const [reason, count] of common.slice(0, MOST_REASONS)) say(`  ${grouped(count)} skipped: ${reason}`);
    if (common.length > MOST_REASONS) say(`  and ${counted(common.length - MOST_REASONS, 'other reason')}`);
  }
  if (profile) printProfile(summary, seconds);
}

function printProfile({ stages }: Summary, total: number): void {
  const rest = total - stages.reduce((sum, { seconds }) => sum + seconds, 0);
  const line = (name: string, value: string): void => say(`${name.padEnd(24)}${value}`);
  const time = (seconds: number): string => `${seconds.toFixed(3).padStart(9)} s`;
  for (const { stage, seconds } of [...stages, { stage: 'start-up and the rest', seconds: rest }]) {
    line(stage, `${time(seconds)} ${((100 * seconds) / total).toFixed(0).padStart(4)}%`);
  }
  const { user, system } = process.cpuUsage();
  line('wall time', time(total));
  line('CPU time', time((user + system) / 1e6));
  line('peak memory', `${(process.resourceUsage().maxRSS / 1024).toFixed(0).padStart(9)} MiB`);
}
