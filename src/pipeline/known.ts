import { type Clip, type Embedded, LEFT_OUT, OK, type ScannedClip, withRows } from '../clip.js';
import type { Grouping } from '../clustering/grouping.js';
import { VoicesortError } from '../errors.js';
import {
  canonicalClips,
  clipKey,
  describeClip,
  groupBy,
  type LabelledClip,
  labelFinder,
  type Place,
} from '../files/identity.js';
import { inputClip } from '../inputs/inputs.js';
import { checkConfidences, clipOf, type Label, type Labels, loadLabels, namedRows } from '../inputs/labels.js';
import type { ByteInput, SampleInput } from '../inputs/memory.js';
import { locateRecordings } from '../inputs/recordings.js';
import { keepRows } from './collect.js';
import type { Names } from './rows.js';

/** The path of a table with speakers, or its rows. A row may give audio in memory in place of a path. */
export type KnownTable = string | readonly (LabelledClip | ((SampleInput | ByteInput) & { speaker: string }))[];

/** One entry for each usable clip. */
export interface Assignment {
  /** The index of its name, or -1. */
  indices: Int32Array;
  /** How far that name can be trusted, from 0 to 1. */
  weights: Float32Array;
  names: Names;
}

/** A name with less confidence is more likely wrong than right. */
const TRUSTED = 0.5;

/**
 * Groups clips around the named ones. A clip whose name is not trusted keeps it, but draws no others after it unless
 * that speaker has no better example. With `counted`, all are examples, so that no group is emptied afterwards.
 */
export async function groupAround(
  { indices, weights }: Assignment,
  counted: boolean,
  group: (how: { known: Int32Array; knownWeights: Float32Array }) => Promise<Grouping>,
): Promise<Grouping> {
  const trusted = new Set(indices.filter((_, i) => weights[i] >= TRUSTED));
  const known = indices.map((name, i) => (!counted && weights[i] < TRUSTED && trusted.has(name) ? -1 : name));
  const grouping = await group({ known, knownWeights: weights.map((weight, i) => (known[i] < 0 ? 1 : weight)) });
  const { labels, runnerUp } = grouping;
  for (const [i, name] of indices.entries())
    if (name >= 0 && labels[i] !== name) [runnerUp[i], labels[i]] = [labels[i], name];
  return grouping;
}

export async function loadKnown(table: KnownTable): Promise<Known> {
  const audio = new Map<string, Clip>();
  const withPath = (row: Exclude<KnownTable, string>[number], index: number): LabelledClip => {
    if (typeof row !== 'object' || row === null || 'path' in row) return row;
    // No input has a number as high.
    const path = String(2 ** 48 + index);
    audio.set(path, { ...inputClip(row, `known clip ${index}`), path });
    return { path, speaker: row.speaker };
  };
  const rows = Array.isArray(table) ? table.map(withPath) : (table as string);
  return new Known(await loadLabels(rows, { name: 'the list of known clips', search: false }), audio);
}

/** The clips whose speakers the user has named, and those that the user has given to nobody. */
export class Known {
  labels: Label[];
  private find: (clip: Place) => Label | undefined;

  constructor(
    private readonly table: Labels,
    private readonly audio = new Map<string, Clip>(),
  ) {
    this.labels = table.rows.filter(({ speaker, status }) => speaker || status === LEFT_OUT);
    if (this.labels.length === 0) namedRows(table);
    checkConfidences({ ...table, rows: this.labels });
    // A time that an RTTM gives to two people is neither's alone.
    if (table.rttm)
      this.labels = [...groupBy(this.labels, clipKey).values()].filter((same) => same.length === 1).flat();
    this.find = labelFinder(this.labels, table.source);
  }

  /** The named clips that are none of `clips`. They serve as examples. Call it first: it also finds an RTTM's recordings. */
  examples(clips: readonly Clip[]): Clip[] {
    if (this.table.rttm) {
      this.labels = locateRecordings(this.labels, this.table.source, clips, true);
      this.find = labelFinder(this.labels, this.table.source);
    }
    const used = new Set(clips.map(this.find));
    // A label that finds another is a repeat of it.
    const absent = this.labels.filter((label) => label.speaker && !used.has(label) && this.find(label) === label);
    return canonicalClips(absent.map((label) => this.audio.get(label.path) ?? clipOf(label)));
  }

  /** Takes away the vectors of the clips that were given to nobody, so that they join no speaker and sway none. */
  leaveOut(embedded: Embedded): Embedded {
    if (this.labels.every(({ speaker }) => speaker)) return embedded;
    const { clips, vectors } = embedded;
    for (const clip of clips) if (this.find(clip)?.speaker === '') clip.status = LEFT_OUT;
    const kept = clips.flatMap(({ status, row }) => (status === OK ? (row ?? []) : []));
    return withRows(clips, keepRows(vectors, kept));
  }

  assign(clips: readonly ScannedClip[]): Assignment {
    const labels = clips.filter(({ status }) => status === OK).map(this.find);
    const known = [...new Set(labels.flatMap((label) => label?.speaker || []))];
    const first = this.labels.find(({ speaker }) => speaker);
    if (first && known.length === 0) {
      const clip = this.audio.has(first.path) ? `the audio of "${first.speaker}"` : describeClip(first);
      throw new VoicesortError(`none of the clips in ${this.table.source} can be used; the first is ${clip}`);
    }
    const indexOf = new Map<string | undefined, number>(known.map((name, index) => [name, index]));
    const numberOf = ({ speaker }: Label): number => Number(/^speaker-(\d{1,15})$/i.exec(speaker)?.[1] ?? 0);
    const lastNumber = this.labels.reduce((last, label) => Math.max(last, numberOf(label)), 0);
    return {
      indices: Int32Array.from(labels, (label) => indexOf.get(label?.speaker) ?? -1),
      weights: Float32Array.from(labels, (label) => label?.confidence ?? 1),
      names: { known, lastNumber, labelOf: this.find },
    };
  }
}
