// The result as the user's edits leave it. Nothing here touches the document.
import { LEFT_OUT, OK, type Clip as Source } from '../../clip.js';
import type { Cell } from '../../formats/csv.js';
import type { Disc, Folder, ReportData } from '../data.js';

/** Names are those of the moment. Renaming to a name in use merges, and moving to '' leaves a clip out. */
export type Edit = { rename: string; to: string } | { move: number; to: string };

export interface Speaker {
  /** Stays the same through edits. */
  id: number;
  name: string;
  clips: Clip[];
  speech: number;
  /** Its own place on the map, and the places of those that were merged into it. */
  discs: Disc[];
  alike: { speaker: Speaker; similarity: number }[];
  mergedInto?: Speaker;
}

export interface Clip extends Pick<Source, 'start' | 'end' | 'channel' | 'id'> {
  index: number;
  cells?: Cell[];
  folder: Folder;
  file: string;
  status: string;
  speaker?: Speaker;
  runnerUp?: Speaker;
  confidence: number;
  duration: number;
  speech: number;
  fit: number;
  x: number;
  y: number;
  /** The user has said whose it is. */
  checked: boolean;
}

export interface Model {
  clips: Clip[];
  /** Those that have clips, by falling speech. */
  speakers: Speaker[];
  /** By id, with the merged and emptied ones. */
  everyone: Speaker[];
}

/** Clips with less confidence are marked. */
export const DOUBTFUL = 0.8;

export function applyEdits(data: ReportData, edits: readonly Edit[]): Model {
  const everyone = data.speakers.map((speaker, id) => newSpeaker(id, speaker.name, [speaker]));
  const clips = clipsOf(data, everyone);
  const named = new Map(everyone.map((speaker) => [speaker.name, speaker]));
  for (const edit of edits) {
    if ('rename' in edit) rename(named, edit.rename, edit.to);
    else {
      if (edit.to && !named.has(edit.to)) {
        const speaker = newSpeaker(everyone.length, edit.to, []);
        everyone.push(speaker);
        named.set(edit.to, speaker);
      }
      move(clips[edit.move], named.get(edit.to));
    }
  }
  for (const clip of clips) settle(clip);
  for (const [id, speaker] of data.speakers.entries()) {
    const owner = survivor(everyone[id]);
    if (owner.id !== id) owner.discs.push(speaker);
    for (const { speaker: other, similarity } of speaker.alike) {
      owner.alike.push({ speaker: survivor(everyone[other]), similarity });
    }
  }
  const speakers = everyone.filter((speaker) => speaker.clips.length > 0);
  return { clips, everyone, speakers: speakers.sort((a, b) => b.speech - a.speech || b.clips.length - a.clips.length) };
}

/** The speaker that holds this one's clips now. */
export function survivor(speaker: Speaker): Speaker {
  let last = speaker;
  while (last.mergedInto) last = last.mergedInto;
  return last;
}

/** The other speakers that sound most like this one, each once, the closest first. */
export function othersLike(own: Speaker): Speaker['alike'] {
  const seen = new Set([own]);
  return own.alike
    .toSorted((a, b) => b.similarity - a.similarity)
    .filter(({ speaker }) => speaker.clips.length > 0 && !seen.has(speaker) && seen.add(speaker));
}

export function byTypicality({ clips }: Speaker): Clip[] {
  return clips.toSorted((a, b) => b.fit - a.fit);
}

export function byDoubt({ clips }: Speaker): Clip[] {
  return clips.toSorted((a, b) => +a.checked - +b.checked || a.confidence - b.confidence || a.fit - b.fit);
}

function newSpeaker(id: number, name: string, discs: Disc[]): Speaker {
  return { id, name, clips: [], speech: 0, discs, alike: [] };
}

function clipsOf({ clips, folders }: ReportData, speakers: Speaker[]): Clip[] {
  return clips.map(
    ([folder, file, status, speaker, runnerUp, confidence, duration, speech, fit, x, y, part], index) => ({
      index,
      folder: folders[folder],
      file,
      status,
      speaker: speakers[speaker],
      runnerUp: speakers[runnerUp],
      confidence,
      duration,
      speech,
      fit,
      x,
      y,
      checked: false,
      ...part,
    }),
  );
}

function rename(named: Map<string, Speaker>, from: string, to: string): void {
  const [speaker, other] = [named.get(from), named.get(to)];
  if (!speaker || speaker === other) return;
  named.delete(from);
  if (other) speaker.mergedInto = other;
  else named.set(to, Object.assign(speaker, { name: to }));
}

function move(clip: Clip, speaker?: Speaker): void {
  // Its fit was to another voice.
  if (clip.speaker && survivor(clip.speaker) !== speaker) clip.fit = -1;
  Object.assign(clip, { speaker, runnerUp: undefined, confidence: 1, checked: true });
  clip.status = speaker ? OK : LEFT_OUT;
}

/** Follows merges, and counts the clip for its speaker. */
function settle(clip: Clip): void {
  if (!clip.speaker) return;
  clip.speaker = survivor(clip.speaker);
  clip.runnerUp &&= survivor(clip.runnerUp);
  // Merging two speakers confirms none of their clips, so the confidence stays.
  if (clip.runnerUp === clip.speaker) clip.runnerUp = undefined;
  clip.speaker.clips.push(clip);
  clip.speaker.speech += clip.speech;
}
