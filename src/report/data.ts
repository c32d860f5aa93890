// What the writer hands to the page, as JSON. Speakers and folders are given by their index, with -1 for none.
import type { Clip } from '../clip.js';
import type { Cell } from '../formats/csv.js';

export interface Folder {
  /** Absolute, with a separator at the end. Empty for clips that are known only by number. */
  path: string;
  /** The same without what all folders have in common. */
  label: string;
  /** Where to look for the audio: first from the page, then from the root, so that either can be moved. */
  urls: string[];
}

export interface Disc {
  x: number;
  y: number;
  radius: number;
}

export interface Alike {
  speaker: number;
  /** The cosine of the two speakers' centres. */
  similarity: number;
}

export interface SpeakerData extends Disc {
  name: string;
  /** Most alike first. */
  alike: Alike[];
  /** How far each of its branches is from the next. */
  gaps: number[];
}

export type Part = Pick<Clip, 'start' | 'end' | 'channel' | 'id'> & { cells?: Cell[] };

/** A tuple, since keys would double the size of the page. */
export type ClipData = [
  folder: number,
  file: string,
  status: string,
  speaker: number,
  runnerUp: number,
  confidence: number,
  duration: number,
  speech: number,
  /** The cosine with its speaker's centre. */
  fit: number,
  x: number,
  y: number,
  /** The group of its speaker's clips that it stays with in a split. */
  branch: number,
  part: Part,
];

export interface FindingData {
  /** The same for the same finding of another audit. */
  key: string;
  finding: 'wrong-name' | 'shared-name' | 'same-person' | 'duplicate' | 'in-several-tables';
  clip: number;
  speaker: number;
  /** As the audit gave it, and the clip or speaker that it names. */
  other: string;
  otherClip: number;
  otherSpeaker: number;
  probability: number;
}

export interface ReportData {
  /** Differs between any two results. */
  id: string;
  /** The same for all that are written to one file. Edits are stored under it. */
  page: string;
  /** The page's file name without its extension. */
  title: string;
  folders: Folder[];
  speakers: SpeakerData[];
  clips: ClipData[];
  findings: FindingData[];
  /** The headings of each clip's `cells`: the result's further columns, which the page only hands on. */
  headings: string[];
}
