// The rows of any table, as clips.
import { type Header, prober } from '../audio/probe.js';
import type { Clip } from '../clip.js';
import { type Column, checkHeadings, isCarried, type Layout, layoutOf, plainHeading } from './headings.js';
import { checkUnit, nemoOpening, type Span, speechBrainSpan } from './spans.js';

export interface SheetOptions {
  required: readonly Column[];
  /** Turns a path as it is written into an absolute one. */
  locate(path: string): string;
  /** Whether "1,250" is known to mean 1.25, as it does between semicolons. */
  decimalComma?: boolean;
}

/** What the rows under one set of headings have in common. It refuses headings that would be misread. */
export class Sheet {
  readonly layout: Layout;
  /** Where the columns stand that are carried into results. */
  readonly carried: number[];
  /** The program whose rules the table follows. */
  readonly maker?: 'nemo' | 'speechbrain';
  /** Whether its ends are headed `stop`, as they are in most tables that count samples. */
  readonly stops: boolean;
  /** Where the `source` of one of `export`'s tables stands. It is a path too. */
  readonly source?: number;
  readonly headerOf: (path: string) => Header | undefined = prober();

  constructor(
    readonly headings: readonly string[],
    readonly options: SheetOptions,
  ) {
    const layout = layoutOf(headings);
    checkHeadings(headings, layout, options.required);
    const headingOf = (column: Column): string => plainHeading(headings[layout[column] ?? -1] ?? '');
    this.layout = layout;
    this.carried = [...headings.keys()].filter((at) => isCarried(headings[at]));
    this.stops = headingOf('end') === 'stop';
    if (/^audiofile(path|name)$/.test(headingOf('path'))) this.maker = 'nemo';
    else if (this.stops && headingOf('id') && headingOf('duration')) this.maker = 'speechbrain';
    if (headings.includes('source_start')) this.source = headings.indexOf('source');
  }
}

/** One row of a table. Its errors name the column and the value; the table's reader adds the file and the line. */
export class Row {
  constructor(
    private readonly sheet: Sheet,
    /** Text, or the values of a JSON object. */
    private readonly cells: readonly unknown[],
  ) {}

  has(column: Column): boolean {
    return this.sheet.layout[column] !== undefined;
  }

  text(column: Column): string {
    const cell = this.cells[this.sheet.layout[column] ?? this.cells.length];
    return cell === undefined || typeof cell === 'object' ? '' : String(cell);
  }

  /** A number that is not negative, or a time such as 1:02:03.5 in seconds. Undefined for an empty cell. */
  number(column: Column): number | undefined {
    const text = this.text(column);
    return text === '' ? undefined : this.parsed(column, text);
  }

  /** Any number of them, with spaces between. */
  numbers(column: Column): number[] {
    return (this.text(column).match(/\S+/g) ?? []).map((text) => this.parsed(column, text));
  }

  private parsed(column: Column, text: string): number {
    if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
    if (!this.sheet.options.decimalComma && /^[1-9]\d{0,2},\d{3}$/.test(text)) {
      throw new Error(`${column} "${text}" can be read in two ways; use a decimal point and no thousands separator`);
    }
    const parts = text.replace(',', '.').split(':');
    const value = parts.reduce((sum, part) => 60 * sum + Number(part), 0);
    const valid = parts.length <= 3 && parts.every((part) => /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(part));
    if (valid && Number.isFinite(value)) return value;
    throw new Error(`${column} "${text}" is not a number from 0 up, such as 12.5`);
  }

  /** A row that labels a clip, unlike one that asks for it, takes the whole file where it may mean that. */
  clip(use: 'input' | 'label'): Omit<Clip, 'audio'> {
    if (!this.text('path')) throw new Error('the path is empty');
    const clip: Clip = { path: this.sheet.options.locate(this.text('path')) };
    const [start, end] = this.span(clip.path, use);
    const channel = this.text('channel') ? Number(this.text('channel').replace(/,0$/, '')) : undefined;
    if (channel !== undefined && !(Number.isInteger(channel) && channel >= 1)) {
      throw new Error(`channel "${this.text('channel')}" is not a channel number; they count from 1`);
    }
    if (start !== undefined) clip.start = start;
    if (end !== undefined) clip.end = end;
    if (channel !== undefined) clip.channel = channel;
    if (this.text('id')) clip.id = this.text('id');
    if (this.sheet.carried.length > 0) clip.extra = this.extra();
    return clip;
  }

  private span(path: string, use: 'input' | 'label'): Span {
    const { maker, stops, headerOf } = this.sheet;
    // Forced aligners leave offsets just below zero.
    const early = maker === 'nemo' && Number(this.text('start')) < 0 && Number(this.text('start')) > -1;
    const start = early ? Number(this.text('start')) : this.number('start');
    if (!this.has('end')) {
      const length = start !== undefined || maker === 'nemo' ? this.number('duration') : undefined;
      if (!length) return [start && Math.max(0, start)];
      if (start === undefined) return nemoOpening(length, headerOf(path), use === 'label');
      return [Math.max(0, start), Math.max(0, Number((start + length).toFixed(6)))];
    }
    const span: Span = [start, this.number('end')];
    const inSamples = maker === 'speechbrain' && speechBrainSpan(span, this.number('duration'), () => headerOf(path));
    return inSamples || checkUnit(span, stops, () => headerOf(path));
  }

  private extra(): Record<string, unknown> {
    const { headings, carried, source, options } = this.sheet;
    const cellAt = (at: number): unknown =>
      at === source && this.cells[at] ? options.locate(String(this.cells[at])) : this.cells[at];
    return Object.fromEntries(
      carried.flatMap((at) => (this.cells[at] === null ? [] : [[headings[at], cellAt(at) ?? '']])),
    );
  }
}
