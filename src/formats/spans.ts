// The times in a table that can be understood only with the recording's header.
import { type Header, probe } from '../audio/probe.js';
import type { Place } from '../files/identity.js';

/** Seconds. With neither, the whole file. */
export type Span = [start?: number, end?: number];

/** Programs disagree by this many seconds on the length of an MP3, and manifests round theirs. */
const SAME_LENGTH = 0.15;
/** A span this many times as long as its recording is not in seconds. */
const OTHER_UNIT = 50;
/** For a recording that is missing, whose row will say so. */
const USUAL_RATE = 16000;

/** A clip's seconds, from its row or else from its file's header. */
export function lengthOf({ path, start = 0, end, duration }: Place & { duration?: number }): number | undefined {
  if (duration) return duration;
  const seconds = Math.min(end ?? Infinity, probe(path)?.seconds ?? Infinity);
  return Number.isFinite(seconds) ? Number(Math.max(0, seconds - start).toFixed(3)) : undefined;
}

/** NeMo reads the first `duration` seconds of a file, which in most manifests are all of it. */
export function nemoOpening(duration: number, header: Header | undefined, presumeWhole: boolean): Span {
  const seconds = header?.seconds ?? (!header || presumeWhole ? duration : Infinity);
  return seconds > duration + SAME_LENGTH ? [0, duration] : [];
}

/** SpeechBrain's `start` and `stop` count samples, and are equal for "to the end". Undefined if these are seconds. */
export function speechBrainSpan(
  [start = 0, stop = start]: Span,
  duration: number | undefined,
  headerOf: () => Header | undefined,
): Span | undefined {
  if (!Number.isInteger(start) || !Number.isInteger(stop)) return undefined;
  if (stop !== start && !(duration && stop - start > OTHER_UNIT * duration)) return undefined;
  const { sampleRate, seconds } = headerOf() ?? { sampleRate: USUAL_RATE };
  if (!sampleRate) {
    throw new Error('start and stop count samples, and the rate of this format is not known; give them in seconds');
  }
  if (start === 0 && (stop === 0 || (seconds && stop + 1 >= seconds * sampleRate))) return [];
  return stop === start ? [start / sampleRate] : [start / sampleRate, stop / sampleRate];
}

/** Refuses whole numbers that lie far beyond the recording. An `end` alone may, since people write 9999 for "the end". */
export function checkUnit(span: Span, stops: boolean, headerOf: () => Header | undefined): Span {
  const [start = 0, end = 0] = span;
  const far = stops ? end : start;
  const suspect = Number.isInteger(start) && Number.isInteger(end) && far >= 1000 && end - start >= 200;
  const seconds = suspect && headerOf()?.seconds;
  if (!seconds || far <= OTHER_UNIT * seconds) return span;
  throw new Error(
    `${start} to ${end} looks like samples or milliseconds, as the recording lasts ${seconds.toFixed(1)} s; give seconds`,
  );
}
