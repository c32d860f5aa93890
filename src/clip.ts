import type { Matrix } from './numeric/matrix.js';

/** Mono audio that a program already holds. */
export interface Samples {
  samples: Float32Array;
  sampleRate: number;
}

/** Audio in memory: samples, or the content of a file. */
export type Audio = Samples | { bytes: Uint8Array };

export const contentOf = (audio: Audio): Float32Array | Uint8Array => ('bytes' in audio ? audio.bytes : audio.samples);

/** A file or a part of one. Nothing is loaded until a worker needs it. */
export interface Clip {
  /** An absolute path, or just a name when `audio` is set or the clip is a bare vector. */
  path: string;
  audio?: Audio;
  /** Seconds in the original file. */
  start?: number;
  end?: number;
  /** Counts from 1. Unset means the mix of all channels. */
  channel?: number;
  /** The utterance id that a list gave the clip, as in a Kaldi data folder. */
  id?: string;
  /** The other columns of its row in a list, such as `text`, by heading. */
  extra?: Record<string, unknown>;
  /** Why its row in a list could not be read. This becomes its status, and `path` names the list and the line. */
  fault?: string;
}

/** A clip after it was read. `--segment` and `--channel each` make several from one. */
export interface ScannedClip extends Omit<Clip, 'audio'> {
  /** `ok`, or why the clip cannot be used. */
  status: string;
  /** Seconds of audio, and of speech in it. Both are 0 where unknown. */
  duration: number;
  speech: number;
  /** Unset on a skipped clip, and where only another program's vector is known. */
  bandwidth?: Bandwidth;
  /** Its row among the vectors that it comes with. Unset on a skipped clip. */
  row?: number;
  /** Set on the turns of a diarization: the seconds in which another voice speaks too. */
  overlap?: number;
  /** Also on turns: the seconds of the file at which a like voice may take over. */
  possibleChanges?: number[];
  local?: LocalSpeaker;
}

/** Whose a turn is within its recording, before speakers are linked across recordings. */
export interface LocalSpeaker {
  /** The second of the file at which the recording starts. */
  recording: number;
  speaker: number;
  /** The probability that the turn is this speaker's. */
  posterior: number;
}

/** `narrow` is speech with nothing above the telephone band. */
export type Bandwidth = 'narrow' | 'wide';

/** Clips, and one row of `vectors` for each whose status is `ok`, in the same order. */
export interface Embedded {
  clips: ScannedClip[];
  vectors: Matrix;
}

/** Pairs clips with a matrix that has a row for each one that is `ok`, in order, and sets their `row`. */
export function withRows(clips: ScannedClip[], vectors: Matrix): Embedded {
  let next = 0;
  for (const clip of clips) {
    if (clip.status === OK) clip.row = next++;
    else if (clip.row !== undefined) clip.row = undefined;
  }
  return { clips, vectors };
}

/** One row of a result. */
export interface ResultRow extends Omit<ScannedClip, 'bandwidth' | 'row' | 'local'> {
  /** Empty unless the status is `ok`. */
  speaker: string;
  /** From 0 to 1; unset on a skipped clip. */
  confidence?: number;
  /** The next most likely speaker, or empty. */
  runnerUp: string;
}

/** How recordings become clips. */
export interface ScanOptions {
  /** Cuts each recording into clips with this many seconds of speech. */
  segment?: number;
  /** `mix` by default. A number counts from 1. A clip's own `channel` wins. */
  channel?: 'mix' | 'each' | number;
}

export interface CutOptions extends ScanOptions {
  /** Cuts each recording into the turns of its speakers, of whom it has so many. */
  turns?: { least?: number; most?: number };
}

export const OK = 'ok';
export const NOT_SPEECH = 'not speech: music or noise';
export const SEVERAL_VOICES = 'several voices: use `voicesort diarize`';
/** The status of a clip that a person gave to nobody. It stays out of later results. */
export const LEFT_OUT = 'left out in the report';

/** What Node puts in a file's name for bytes that are not UTF-8. The file cannot be opened by that name. */
export const UNDECODED = '\ufffd';
export const MISNAMED = 'its name is not UTF-8: rename it, as with convmv';
