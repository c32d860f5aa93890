import type { Clip } from '../clip.js';

/** Each column's accepted headings, best first, in lower case and without punctuation or a unit of seconds. */
const HEADINGS = {
  path: 'path audiofilepath filepath audiopath wavpath filename file audiofile wavfilename audio wav',
  speaker: 'speaker speakerid speakername spk spkid clientid label',
  start: 'start starttime begin begintime onset offset',
  end: 'end endtime stop stoptime',
  channel: 'channel',
  id: 'id uttid utteranceid',
  confidence: 'confidence',
  status: 'status',
  runnerUp: 'runnerup',
  duration: 'duration dur',
  speech: 'speech',
  bandwidth: 'bandwidth',
  row: 'row',
};

/** Headings that seem to give a time, as lower-case words. Their unit or meaning is not sure enough to read them. */
const TIME_LIKE = {
  start: /\b(start|begin|onset)\b|^(start|begin).*(ms|milli|sample|frame|min)|^offset\b|^(from|[tx]min)$/,
  end: /\b(end|stop)\b|^(end|stop).*(ms|milli|sample|frame|min)|^offset\b|^(to|[tx]max)$/,
  duration: /^(dur|duration|len|length)(ms)?\b|^(n|num) (samples|frames)$/,
};

/** Days, and times in the file that a clip was cut from, such as `export` writes. */
const OTHER_TIME = /\b(date|year|source|src|orig|original)\b/;

export type Column = keyof typeof HEADINGS;

/** Where each column stands among the headings. */
export type Layout = Partial<Record<Column, number>>;

export function layoutOf(headings: readonly string[]): Layout {
  const plain = headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/([ _([]+s|[ _([]*(secs?|seconds))[)\]"\s]*$/, '')
      .replace(/[\s_"'#.-]/g, ''),
  );
  const layout: Layout = {};
  for (const [column, accepted] of Object.entries(HEADINGS)) {
    const found = accepted.split(' ').find((heading) => plain.includes(heading));
    if (found) layout[column as Column] = plain.indexOf(found);
  }
  // An offset is where a clip starts, except after an onset.
  if (plain[layout.start ?? -1] === 'onset' && plain.includes('offset')) layout.end ??= plain.indexOf('offset');
  return layout;
}

/** Refuses headings that would be misread in silence. */
export function checkHeadings(headings: readonly string[], layout: Layout): void {
  const unused = headings.map((heading, at) => (Object.values(layout).includes(at) ? '' : heading));
  const rest = layoutOf(unused);
  for (const column of ['path', 'speaker', 'start', 'end', 'channel'] as const) {
    const [first, second] = [layout[column], rest[column]].map((at) => headings[at ?? -1]?.toLowerCase());
    if (first && first === second) throw new Error(`two columns are headed "${first}"; remove one`);
  }
  const hasStart = layout.start !== undefined;
  const hasEnd = layout.end !== undefined || (hasStart && layout.duration !== undefined);
  const lacking = hasStart ? [] : [TIME_LIKE.start];
  if (!hasEnd) lacking.push(TIME_LIKE.end);
  if (hasStart && !hasEnd) lacking.push(TIME_LIKE.duration);
  const time = unused.find((heading) => {
    const words = wordsOf(heading);
    return !OTHER_TIME.test(words) && lacking.some((like) => like.test(words));
  });
  if (time) {
    throw new Error(
      `cannot use the column "${time}"; give times in seconds, under "start" and "end", or rename it if it is no time`,
    );
  }
}

function wordsOf(heading: string): string {
  return heading
    .replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** One row of a table. Its errors name the column and the value; the table's reader adds the file and the line. */
export class Row {
  constructor(
    private readonly layout: Layout,
    private readonly cells: readonly string[],
    private readonly locate: (path: string) => string,
    /** Whether "1,250" is known to mean 1.25, as it does between semicolons. */
    private readonly decimalComma = false,
  ) {}

  has(column: Column): boolean {
    return this.layout[column] !== undefined;
  }

  text(column: Column): string {
    const at = this.layout[column];
    return at === undefined ? '' : (this.cells[at] ?? '');
  }

  /** A number that is not negative, or a time such as 1:02:03.5 in seconds. Undefined for an empty cell. */
  number(column: Column): number | undefined {
    const text = this.text(column);
    if (text === '') return undefined;
    if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
    if (!this.decimalComma && /^[1-9]\d{0,2},\d{3}$/.test(text)) {
      throw new Error(`${column} "${text}" can be read in two ways; use a decimal point and no thousands separator`);
    }
    const parts = text.replace(',', '.').split(':');
    const value = parts.reduce((sum, part) => 60 * sum + Number(part), 0);
    const valid = parts.length <= 3 && parts.every((part) => /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(part));
    if (valid && Number.isFinite(value)) return value;
    throw new Error(`${column} "${text}" is not a number from 0 up, such as 12.5`);
  }

  clip(): Omit<Clip, 'audio'> {
    if (!this.text('path')) throw new Error('the path is empty');
    const clip: Clip = { path: this.locate(this.text('path')) };
    const start = this.number('start');
    const length = start === undefined || this.has('end') ? undefined : this.number('duration');
    const end = start !== undefined && length ? Number((start + length).toFixed(6)) : this.number('end');
    const channel = this.text('channel') ? Number(this.text('channel').replace(/,0$/, '')) : undefined;
    if (channel !== undefined && !(Number.isInteger(channel) && channel >= 1)) {
      throw new Error(`channel "${this.text('channel')}" is not a channel number; they count from 1`);
    }
    if (start !== undefined) clip.start = start;
    if (end !== undefined) clip.end = end;
    if (channel !== undefined) clip.channel = channel;
    if (this.text('id')) clip.id = this.text('id');
    return clip;
  }
}
