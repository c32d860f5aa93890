// From the rows of a result to the clips of a data set: one voice each, and of allowed lengths.
import { OK, type ResultRow } from '../clip.js';
import { groupBy } from '../files/identity.js';
import { transcriptOf, withoutTranscript } from '../formats/carried.js';
import { lengthOf } from '../formats/spans.js';
import type { Engine } from '../runtime/engine.js';
import { findCuts } from './find-cuts.js';
import { onRecording } from './jobs.js';
import type { Lengths } from './pauses.js';
import { type Span, soloSpans, type Times } from './turns.js';

export interface Shape {
  /** Seconds. */
  minDuration?: number;
  maxDuration?: number;
  /** For a diarization: all its turns, also those that are not wanted. */
  turns?: readonly ResultRow[];
  /** Whether every clip needs its `duration`, even if the audio must be decoded for it. */
  timed?: boolean;
}

export interface Pieces {
  rows: ResultRow[];
  /** The rows whose audio could not be read, with the reason in `status`. */
  failed: ResultRow[];
  /** How many rows gave no clip: they overlap, or their lengths are not allowed. */
  unfit: number;
}

/** For turns, where nothing else is asked for. */
const USUAL: Lengths = { least: 1, most: 20 };

export async function piecesOf(engine: Engine, wanted: readonly ResultRow[], shape: Shape): Promise<Pieces> {
  const { minDuration, maxDuration, turns, timed } = shape;
  if (!turns && !timed && minDuration === undefined && maxDuration === undefined)
    return { rows: [...wanted], failed: [], unfit: 0 };
  const least = minDuration ?? (turns ? Math.min(USUAL.least, (maxDuration ?? Infinity) / 2) : 0);
  const lengths = { least, most: maxDuration ?? (turns ? Math.max(USUAL.most, 2 * least) : Infinity) };
  const rows: ResultRow[] = [];
  const spans = turns ? soloSpans(wanted, turns).filter(({ start, end }) => end - start >= least) : [];
  for (const row of turns ? [] : wanted) {
    const { start = 0, end = Infinity } = row;
    const duration = lengthOf(row);
    if (duration === undefined || duration > lengths.most) spans.push({ row, start, end, trimmed: [false, false] });
    else if (duration >= least) rows.push({ ...row, duration });
  }

  const failed: ResultRow[] = [];
  const used = new Set<ResultRow>();
  const fitting = rows.length;
  const jobs = [...groupBy(spans, ({ row }) => row.path)];
  let done = 0;
  await engine.forEach(jobs, async ([path, own]) => {
    const request = {
      path,
      lengths,
      spans: own.map(({ row, start, end, trimmed }) => ({ start, end, trimmed, channel: row.channel })),
    };
    const cuts = await onRecording(engine, findCuts, request, (status) => ({ status, seconds: 0, pieces: [] }));
    for (const [i, span] of own.entries()) {
      const made = cuts.status === OK ? rowsOf(span, cuts.pieces[i], cuts.seconds, !turns && lengths) : [];
      for (const row of made) rows.push(row);
      if (cuts.status !== OK && !used.has(span.row)) failed.push({ ...span.row, status: cuts.status });
      if (made.length > 0 || cuts.status !== OK) for (const row of [span.row, ...(span.joined ?? [])]) used.add(row);
    }
    engine.progress(++done, jobs.length);
  });
  return { rows, failed, unfit: wanted.length - fitting - used.size };
}

/** With `lengths`, the span is a clip that stays as it is if it fits them. */
function rowsOf({ row, start, end }: Span, pieces: Times[], seconds: number, lengths: Lengths | false): ResultRow[] {
  const rounded = (value: number): number => Math.round(1000 * value) / 1000;
  const length = Math.min(end, seconds) - start;
  if (lengths && length <= lengths.most) return length >= lengths.least ? [{ ...row, duration: rounded(length) }] : [];
  // Nothing says which of its words are in which piece.
  if (lengths && transcriptOf(row)) return [];
  const share = Math.min(1, row.speech / row.duration) || 0;
  const { id: _, overlap: __, possibleChanges: ___, ...rest } = withoutTranscript(row);
  return pieces.map(([from, to]) => ({
    ...rest,
    start: from,
    end: to,
    duration: rounded(to - from),
    speech: rounded(share * (to - from)),
  }));
}
