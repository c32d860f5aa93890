import { UsageError } from '../errors.js';

export interface Rule {
  /** Completes "must be …". */
  expected: string;
  accepts(value: unknown): boolean;
}

function numeric(noun: string, isNumber: (value: unknown) => boolean) {
  return (least: number, most = Number.POSITIVE_INFINITY): Rule => ({
    expected: `${noun} from ${least} ${Number.isFinite(most) ? `to ${most}` : 'up'}`,
    accepts: (value) => isNumber(value) && Number(value) >= least && Number(value) <= most,
  });
}

export const whole = numeric('a whole number', Number.isInteger);
export const between = numeric('a number', Number.isFinite);
export const seconds = numeric('a number of seconds', Number.isFinite);

export function oneOf(...choices: readonly unknown[]): Rule {
  return { expected: `one of ${choices.join(', ')}`, accepts: (value) => choices.includes(value) };
}

export const PATH: Rule = {
  expected: 'a path',
  accepts: (value) => typeof value === 'string' && value !== '' && value !== '-',
};
export const SWITCH = oneOf(true, false);
export const SEED = whole(0, 2 ** 32 - 1);
/** For what is checked where it is read, such as a table or a URL. */
export const UNCHECKED: Rule = { expected: 'anything', accepts: () => true };
const CALLBACK: Rule = { expected: 'a function', accepts: (value) => typeof value === 'function' };

/** Every function takes these. `quiet` and `profile` are the command line's, and change nothing here. */
const RUN_RULES = {
  threads: whole(1, 1024),
  signal: { expected: 'an AbortSignal', accepts: (value: unknown) => value instanceof AbortSignal },
  onProgress: CALLBACK,
  onNotice: CALLBACK,
  lists: SWITCH,
  quiet: SWITCH,
  profile: SWITCH,
};

export const SCAN_RULES = {
  segment: seconds(1),
  channel: {
    expected: 'mix, each or a channel number from 1',
    accepts: (value: unknown) => value === 'mix' || value === 'each' || whole(1).accepts(value),
  },
};
export const AUDIO_RULES = { ...SCAN_RULES, model: PATH, queue: UNCHECKED };
export const COUNT_RULES = { speakers: whole(1), minSpeakers: whole(1), maxSpeakers: whole(1) };

/** An option as the command line spells it. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Refuses an option that has no rule, or breaks it. The type asks for a rule for each of the function's own options. */
export function checkOptions<Options extends object>(
  options: Options,
  rules: Record<Exclude<keyof NoInfer<Options>, keyof typeof RUN_RULES>, Rule>,
): void {
  if (typeof options !== 'object' || options === null) throw new UsageError('the options must be an object');
  const known = new Map<string, Rule>(Object.entries({ ...rules, ...RUN_RULES }));
  for (const [option, value] of Object.entries(options)) {
    const rule = known.get(option);
    if (value === undefined || rule?.accepts(value)) continue;
    throw new UsageError(
      rule
        ? `${flagOf(option)} must be ${rule.expected}, not "${value}"`
        : `unknown option "${option}"; the options are ${[...known.keys()].join(', ')}`,
    );
  }
}
