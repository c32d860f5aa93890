// Vectors from files and from audio, in one matrix and in one order that the order of the inputs cannot change.

import type { Embedded } from '../clip.js';
import { OK, type ScannedClip, withRows } from '../clip.js';
import { identity } from '../clustering/members.js';
import { compareClips, describeClip } from '../files/identity.js';
import { isNumbered } from '../files/paths.js';
import { type Matrix, row, rowRange } from '../numeric/matrix.js';
import { dotOfRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';

/** Rows that are still on disk: one per clip, skipped or not. */
export interface Stored {
  clips: ScannedClip[];
  cols: number;
  /** `out` is not zeroed. */
  read(out: Float32Array): Promise<void>;
}

/** The status of a stored row whose recording has changed. It gets no place in the collection. */
export const OUTDATED = 'changed since it was embedded';

interface Entry {
  clip: ScannedClip;
  /** Its row in the matrix, or −1 unless its status is `ok`. */
  at: number;
  /** That row's first value, which settles most comparisons. */
  first: number;
  numbered: boolean;
}

interface Arrangement {
  /** Keeps a clip that comes more than once only once, with a vector if any of its copies has one. */
  unique: boolean;
  /** Orders numbered clips by their vectors: a number only says where a clip stood among the inputs. */
  anonymous?: boolean;
  onNotice?: (message: string) => void;
}

export async function collect(
  arena: Arena,
  stored: readonly Stored[],
  parts: readonly Embedded[],
  { unique, anonymous, onNotice }: Arrangement,
): Promise<Embedded> {
  const { vectors, entries } = await stack(arena, stored, parts);
  const failed = ({ at }: Entry): number => Number(at < 0);
  const byValues = (a: Entry, b: Entry): number =>
    failed(a) - failed(b) ||
    (failed(a) ? 0 : a.first - b.first || compareValues(row(vectors, a.at), row(vectors, b.at)));
  entries.sort((a, b) =>
    anonymous && a.numbered && b.numbered
      ? byValues(a, b) || compareClips(a.clip, b.clip)
      : compareClips(a.clip, b.clip) || byValues(a, b),
  );
  const repeats = ({ clip }: Entry, i: number): boolean =>
    unique && i > 0 && compareClips(entries[i - 1].clip, clip) === 0;
  const kept = entries.filter((entry, i) => !repeats(entry, i));
  const rivals = entries.filter(
    (entry, i) => repeats(entry, i) && !failed(entry) && byValues(entries[i - 1], entry) !== 0,
  );
  if (rivals.length > 0) {
    onNotice?.(
      `${rivals.length} of the vectors are left out, as their clips have another that differs, such as ` +
        `${describeClip(rivals[0].clip)}: the file changed, or two recordings had one path`,
    );
  }
  const order = kept.filter((entry) => !failed(entry)).map(({ at }) => at);
  return withRows(
    kept.map(({ clip }) => clip),
    keepRows(vectors, order),
  );
}

async function stack(
  arena: Arena,
  stored: readonly Stored[],
  parts: readonly Embedded[],
): Promise<{ vectors: Matrix; entries: Entry[] }> {
  const rows =
    stored.reduce((sum, { clips }) => sum + clips.length, 0) + parts.reduce((sum, part) => sum + part.vectors.rows, 0);
  const vectors = arena.blankMatrix(
    rows,
    stored[0]?.cols ?? parts.find((part) => part.vectors.cols > 0)?.vectors.cols ?? 0,
  );
  const entries: Entry[] = [];
  const enter = (clip: ScannedClip, at: number): void => {
    const first = vectors.data[at * vectors.cols] ?? 0;
    entries.push({ clip, at: clip.status === OK ? at : -1, first, numbered: isNumbered(clip.path) });
  };
  let at = 0;
  for (const { clips, read } of stored) {
    await read(rowRange(vectors, at, at + clips.length).data);
    for (const clip of clips) {
      if (clip.status === OK) clip.status = vectorStatus(dotOfRows(arena, vectors, at, vectors, at));
      if (clip.status !== OUTDATED) enter(clip, at);
      at++;
    }
  }
  for (const part of parts) {
    vectors.data.set(part.vectors.data, at * vectors.cols);
    for (const clip of part.clips) enter(clip, clip.status === OK ? at++ : at);
  }
  return { vectors, entries };
}

/** From the square of a vector's length. */
export function vectorStatus(square: number): string {
  if (!Number.isFinite(Math.fround(square))) return 'its vector holds NaN, infinite or huge values';
  return Math.fround(square) === 0 ? 'its vector is all zeros' : OK;
}

export function compareValues(a: Float32Array | Uint8Array, b: Float32Array | Uint8Array): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return 0;
}

/** Moves the distinct rows in `order` to the top, in place: a million vectors leave no room for a copy. */
export function keepRows(matrix: Matrix, order: readonly number[]): Matrix {
  const { rows, cols, data } = matrix;
  const placeOf = identity(rows);
  const rowAt = placeOf.slice();
  const spare = new Float32Array(cols);
  for (const [to, wanted] of order.entries()) {
    const from = placeOf[wanted];
    if (from === to) continue;
    spare.set(row(matrix, to));
    data.copyWithin(to * cols, from * cols, (from + 1) * cols);
    data.set(spare, from * cols);
    rowAt[from] = rowAt[to];
    placeOf[rowAt[from]] = from;
  }
  return rowRange(matrix, 0, order.length);
}
