import { type Clip, OK, type ScannedClip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import { canonicalClips, describeClip, type LabelledClip, labelFinder, type Place } from '../files/identity.js';
import { clipOf, type Labels, namedRows } from '../inputs/labels.js';
import type { Names } from './rows.js';

/** The clips whose speakers the user has named. */
export class Known {
  private readonly find: (clip: Place) => LabelledClip | undefined;
  readonly labels: LabelledClip[];
  private readonly source: string;

  constructor(table: Labels) {
    this.labels = namedRows(table);
    this.source = table.source;
    this.find = labelFinder(this.labels, this.source);
  }

  /** The listed clips that name none of `clips`. They serve as examples. */
  examples(clips: readonly Place[]): Clip[] {
    const used = new Set(clips.map(this.find));
    // A label that finds another is a repeat of it.
    return canonicalClips(this.labels.filter((label) => !used.has(label) && this.find(label) === label).map(clipOf));
  }

  /** For each usable clip, the index of its name or -1. */
  assign(clips: readonly ScannedClip[]): { indices: Int32Array; names: Names } {
    const speakers = clips.filter(({ status }) => status === OK).map((clip) => this.find(clip)?.speaker);
    const known = [...new Set(speakers)].filter((speaker) => speaker !== undefined);
    if (known.length === 0) {
      const first = describeClip(this.labels[0]);
      throw new VoicesortError(`none of the clips in ${this.source} can be used; the first is ${first}`);
    }
    const indexOf = new Map<string | undefined, number>(known.map((name, index) => [name, index]));
    const numberOf = ({ speaker }: LabelledClip): number => Number(/^speaker-(\d{1,15})$/i.exec(speaker)?.[1] ?? 0);
    const lastNumber = this.labels.reduce((last, label) => Math.max(last, numberOf(label)), 0);
    return {
      indices: Int32Array.from(speakers, (speaker) => indexOf.get(speaker) ?? -1),
      names: { known, lastNumber },
    };
  }
}
