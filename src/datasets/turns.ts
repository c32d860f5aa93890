// The stretches of a diarization in which one person speaks alone.
import type { ResultRow } from '../clip.js';
import { groupBy } from '../files/identity.js';
import { transcriptOf } from '../formats/carried.js';
import type { Assigned } from '../inputs/results.js';

/** Seconds kept from another speaker's turn, since a boundary is seldom exact. */
const GUARD = 0.45;
/** The same for a possible change of voice within a turn. */
const CHANGE_GUARD = 0.2;
/** Turns that overlap by no more than this only touch. */
const ROUNDING = 0.011;
/** A turn with more seconds of `overlap` than the other turns explain has a second voice at an unknown place. */
const UNPLACED_OVERLAP = 0.3;

/** A part of a row. An edge that is `trimmed` may lie inside a word. */
export interface Span {
  row: ResultRow;
  start: number;
  end: number;
  trimmed: [start: boolean, end: boolean];
  /** The speaker's other rows that it takes in. */
  joined?: ResultRow[];
}

export type Times = [start: number, end: number];

const timesOf = ({ start = 0, end = Infinity }: ResultRow): Times => [start, end];
const isTimed = ({ start, end }: ResultRow): boolean => start !== undefined || end !== undefined;

/**
 * All the rows of a table that is a diarization. One that does not say so is taken as it is listed, unless its clips
 * are to be `reshaped` anyway, have no transcripts, and overlap those of other speakers.
 */
export function turnsOf({ rows, unassigned, turns }: Assigned, reshaped = false): ResultRow[] | undefined {
  const overlapping = (): boolean =>
    !rows.some(transcriptOf) &&
    [...othersAround(rows.filter(isTimed), -ROUNDING).values()].some(({ length }) => length > 0);
  return turns || (reshaped && overlapping()) ? [...rows, ...unassigned] : undefined;
}

/** What is left of the `wanted` turns, away from all the other `rows` that are not their speaker's, and cut at their possible changes. */
export function soloSpans(wanted: readonly ResultRow[], rows: readonly ResultRow[]): Span[] {
  const others = othersAround(rows, GUARD);
  const spans = wanted.flatMap((row) => {
    const around = others.get(row) ?? [];
    const [start, end] = timesOf(row);
    const alone = without(row, around).reduce((sum, span) => sum + span.end - span.start, 0);
    if ((row.overlap ?? 0) - (end - start - alone) > UNPLACED_OVERLAP) return [];
    const holes = [
      ...around.map(([from, to]): Times => [from - GUARD, to + GUARD]),
      ...(row.possibleChanges ?? []).map((time): Times => [time - CHANGE_GUARD, time + CHANGE_GUARD]),
    ];
    return without(
      row,
      holes.sort(([a], [b]) => a - b),
    );
  });
  return [...groupBy(spans, ({ row }) => [row.path, row.channel, row.speaker].join('\0')).values()].flatMap(joined);
}

/** For each row, the times of the other voices that come within `reach` of it, by their start. */
function othersAround(rows: readonly ResultRow[], reach: number): Map<ResultRow, Times[]> {
  const others = new Map(rows.map((row): [ResultRow, Times[]] => [row, []]));
  for (const own of groupBy(rows, ({ path }) => path).values()) {
    let open: ResultRow[] = [];
    for (const row of own.sort((a, b) => (a.start ?? 0) - (b.start ?? 0))) {
      open = open.filter((earlier) => timesOf(earlier)[1] + reach > timesOf(row)[0]);
      for (const earlier of open) {
        const apart = earlier.channel && row.channel && earlier.channel !== row.channel;
        if (apart || earlier.speaker === row.speaker) continue;
        // A row for a whole file that could not be read says nothing about who speaks.
        if (row.speaker || isTimed(row)) others.get(earlier)?.push(timesOf(row));
        if (earlier.speaker || isTimed(earlier)) others.get(row)?.push(timesOf(earlier));
      }
      open.push(row);
    }
  }
  return others;
}

function without(row: ResultRow, others: readonly Times[]): Span[] {
  const [first, last] = timesOf(row);
  const spans: Span[] = [];
  let start = first;
  const close = (end: number): void => {
    if (end > start) spans.push({ row, start, end, trimmed: [start > first, end < last] });
  };
  for (const [from, to] of others) {
    close(Math.min(last, from));
    start = Math.max(start, to);
  }
  close(last);
  return spans;
}

/** One speaker's spans that touch become one, so that no sound is written twice. The least sure row speaks for it. */
function joined(spans: Span[]): Span[] {
  const whole: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = whole.at(-1);
    if (!last || span.start > last.end + ROUNDING) {
      whole.push(span);
      continue;
    }
    const lessSure = (span.row.confidence ?? 1) < (last.row.confidence ?? 1);
    last.joined ??= [];
    last.joined.push(lessSure ? last.row : span.row);
    if (lessSure) last.row = span.row;
    if (span.end > last.end) [last.end, last.trimmed[1]] = [span.end, span.trimmed[1]];
  }
  return whole;
}
