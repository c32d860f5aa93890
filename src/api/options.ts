import { UsageError } from '../errors.js';

export interface Rule {
  /** Completes "must be …". */
  expected: string;
  accepts(value: unknown): boolean;
}

function whole(least: number, most = Number.POSITIVE_INFINITY): Rule {
  return {
    expected: `a whole number from ${least} ${Number.isFinite(most) ? `to ${most}` : 'up'}`,
    accepts: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
  };
}

export function oneOf(...choices: readonly unknown[]): Rule {
  return { expected: `one of ${choices.join(', ')}`, accepts: (value) => choices.includes(value) };
}

const PATH: Rule = {
  expected: 'a path',
  accepts: (value) => typeof value === 'string' && value !== '' && value !== '-',
};

const COMMON_RULES: Record<string, Rule> = {
  threads: whole(1, 1024),
  seed: whole(0, 2 ** 32 - 1),
  speakers: whole(1),
  minSpeakers: whole(1),
  maxSpeakers: whole(1),
  segment: {
    expected: 'a number of seconds from 1 up',
    accepts: (value) => Number.isFinite(value) && Number(value) >= 1,
  },
  channel: {
    expected: 'mix, each or a channel number from 1',
    accepts: (value) => value === 'mix' || value === 'each' || whole(1).accepts(value),
  },
  output: PATH,
  report: PATH,
  model: PATH,
};

/** An option as the command line spells it. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Checks the options that have a rule, here or among those that all commands share. */
export function checkOptions(options: object, rules: Record<string, Rule> = {}): void {
  for (const [option, value] of Object.entries(options)) {
    const rule = rules[option] ?? COMMON_RULES[option];
    if (value !== undefined && rule && !rule.accepts(value)) {
      throw new UsageError(`${flagOf(option)} must be ${rule.expected}, not "${value}"`);
    }
  }
}
