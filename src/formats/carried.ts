// The columns of a list that voicesort has no use for itself, and hands on.
import type { Clip } from '../clip.js';
import { isCarried, wordsOf } from './headings.js';

type Carrier = Pick<Clip, 'extra'>;

/** Names a clip's recording in RTTM and Kaldi's files. */
export const RECORDING_ID = 'recording_id';

/** The headings of a transcript, best first. */
const TRANSCRIPTS = ['text', 'sentence', 'transcript', 'transcription', 'normalized_text', 'wrd', 'words'];
const ABOUT_WORDS = /\b(text|sentence|transcript(ion)?|wrd|words?|tokens?|phn|phonemes?|alignment)\b/;

export function transcriptOf({ extra = {} }: Carrier): string | undefined {
  const cells = new Map(Object.entries(extra).map(([heading, cell]) => [heading.toLowerCase(), cell]));
  return TRANSCRIPTS.map((heading) => cells.get(heading)).find((cell) => typeof cell === 'string');
}

/** For a format that has a `text` of its own. */
export function withoutText<T extends Carrier>(clip: T): T {
  const { text: _, ...extra } = clip.extra ?? {};
  return { ...clip, extra };
}

/** A clip as its pieces inherit it: what was said in the whole is not what is said in a piece. */
export function withoutTranscript<T extends Carrier>(clip: T): T {
  if (!clip.extra) return clip;
  const kept = Object.entries(clip.extra).filter(([heading]) => !ABOUT_WORDS.test(wordsOf(heading)));
  return { ...clip, extra: Object.fromEntries(kept) };
}

/** The cells whose headings a result does not use itself. */
export function carriedOf(cells: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(cells).filter(([heading]) => isCarried(heading)));
}

/** Every carried heading, in the order in which they first appear. */
export function carriedHeadings(clips: readonly Carrier[]): string[] {
  const headings = new Set<string>();
  for (const { extra } of clips) for (const heading in extra) headings.add(heading);
  return [...headings];
}
