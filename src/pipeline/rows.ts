import type { ResultRow } from '../clip.js';
import type { Place } from '../files/identity.js';
import type { Label } from '../inputs/labels.js';
import type { MethodResult } from '../papers/method.js';

/** The speakers that `--known` gave. */
export interface Names {
  /** The names of the labels from 0 up. */
  known: string[];
  /** New speakers are numbered after this. */
  lastNumber: number;
  /** The row of the table that names a clip. */
  labelOf?(clip: Place): Label | undefined;
}

/** One row per clip, in the result's order. */
export function rowsOf(result: MethodResult, names: Names = { known: [], lastNumber: 0 }): ResultRow[] {
  const { labels, confidence, runnerUp } = result.grouping;
  const speakers = speakerNames(result, names);
  const round = (value: number, scale: number): number => Math.round(value * scale) / scale;
  const inUse = new Set(speakers.values());
  return result.clips.map(
    ({ path, start, end, channel, id, extra, status, duration, speech, overlap, possibleChanges, row: at = -1 }) => {
      const row: ResultRow = {
        path,
        speaker: speakers.get(labels[at]) ?? '',
        status,
        runnerUp: speakers.get(runnerUp[at]) ?? '',
        duration: round(duration, 1e3),
        speech: round(speech, 1e3),
      };
      if (at >= 0) row.confidence = round(confidence[at], 1e4);
      if (start !== undefined) row.start = start;
      if (end !== undefined) row.end = end;
      if (channel !== undefined) row.channel = channel;
      if (overlap !== undefined) row.overlap = overlap;
      if (possibleChanges !== undefined) row.possibleChanges = possibleChanges;
      if (id !== undefined) row.id = id;
      if (extra !== undefined) row.extra = extra;
      const label = at >= 0 ? names.labelOf?.(row) : undefined;
      // Passing through here is no review: the clip is as doubtful as it was, and between the same two speakers.
      if (label) row.confidence = label.confidence ?? 1;
      if (label?.runnerUp && label.runnerUp !== row.speaker && inUse.has(label.runnerUp)) row.runnerUp = label.runnerUp;
      return row;
    },
  );
}

/** Numbers new speakers by falling speech, then by falling clip count, then by their first clip. */
function speakerNames({ clips, grouping }: MethodResult, { known, lastNumber }: Names): Map<number, string> {
  const totals = new Map<number, { speech: number; clips: number }>();
  for (const { speech, row: at } of clips) {
    if (at === undefined) continue;
    const total = totals.get(grouping.labels[at]) ?? { speech: 0, clips: 0 };
    totals.set(grouping.labels[at], total);
    total.speech += speech;
    total.clips++;
  }
  const fresh = [...totals].filter(([label]) => label >= known.length);
  fresh.sort(([, a], [, b]) => b.speech - a.speech || b.clips - a.clips);
  const names = new Map(known.entries());
  for (const [rank, [label]] of fresh.entries()) {
    names.set(label, `speaker-${String(lastNumber + rank + 1).padStart(3, '0')}`);
  }
  return names;
}
