// The files that were cut into turns or segments.
import type { Clip } from './model.js';

export interface Recording {
  /** By their start. */
  turns: Clip[];
  /** Seconds up to the end of the last turn. */
  length: number;
}

export const startOf = ({ start }: Clip): number => start ?? 0;
export const endOf = (clip: Clip): number => clip.end ?? startOf(clip) + clip.duration;

/** `clips` has those of one file next to each other. */
export function recordingsOf(clips: readonly Clip[]): Recording[] {
  const files: Clip[][] = [];
  for (const clip of clips) {
    if (clip.start === undefined && clip.end === undefined) continue;
    const last = files.at(-1);
    if (last?.[0].file === clip.file && last[0].folder === clip.folder) last.push(clip);
    else files.push([clip]);
  }
  return files.map((turns) => ({
    turns: turns.sort((a, b) => startOf(a) - startOf(b)),
    length: turns.reduce((last, turn) => Math.max(last, endOf(turn)), 0),
  }));
}

/** The turn that is heard at a time: of several, the one that began last. */
export function turnAt(turns: readonly Clip[], time: number): Clip | undefined {
  return turns.findLast((turn) => startOf(turn) <= time && time < endOf(turn));
}
