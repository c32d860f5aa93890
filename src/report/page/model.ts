// The result as the user's edits leave it. Nothing here touches the document.
import { LEFT_OUT, OK } from '../../clip.js';
import type { ClipData, Disc, Folder, Part, ReportData } from '../data.js';
import { placeMovedClips } from './places.js';

/** Speakers are given by id and clips by index. */
export type Step =
  /** Renames a speaker, or makes one if the id is the next free one. */
  | { speaker: number; name: string }
  | { speaker: number; into: number }
  /** `checked` says that the user vouches for each clip, which a split does not. */
  | { clips: number[]; to: number; checked: boolean }
  /** Takes a finding out of the queue. */
  | { dismiss: string };

/** What one Undo takes back. */
export interface Edit {
  /** A sentence without its full stop, such as "Merged A into B". */
  says: string;
  steps: Step[];
}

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
  /** The user has named it, merged it or split it, and so has said that its clips are one person's. */
  shaped: boolean;
}

export interface Clip extends Part {
  index: number;
  folder: Folder;
  file: string;
  duration: number;
  speech: number;
  branch: number;
  /** Its speaker's id and its confidence before any edit. */
  origin: number;
  firstConfidence: number;
  status: string;
  speaker?: Speaker;
  /** Whom it was taken from, while it is left out. */
  former?: Speaker;
  runnerUp?: Speaker;
  confidence: number;
  fit: number;
  x: number;
  y: number;
  /** The user has said whose it is. */
  checked: boolean;
  /** Its confidence is low, and no edit has settled that. */
  doubtful: boolean;
}

export interface Model {
  clips: Clip[];
  /** Those that have clips, by falling speech. */
  speakers: Speaker[];
  /** By id, with the merged and emptied ones. */
  everyone: Speaker[];
  dismissed: Set<string>;
}

/** Where clips go that are left out. */
export const NOBODY = -1;
/** Clips with less confidence are marked. */
const DOUBTFUL = 0.8;

/** Given the `clips` of an earlier model, it changes them in place, so that views can hold on to them. */
export function applyEdits(data: ReportData, edits: readonly Edit[], clips = clipsOf(data)): Model {
  const everyone = data.speakers.map((speaker, id) => newSpeaker(id, speaker.name));
  const model: Model = { clips, everyone, speakers: [], dismissed: new Set() };
  for (const clip of clips) reset(clip, data.clips[clip.index], everyone);
  for (const { steps } of edits) for (const step of steps) take(model, step);
  for (const clip of clips) settle(clip);
  for (const [id, speaker] of data.speakers.entries()) {
    const owner = survivor(everyone[id]);
    for (const { speaker: other, similarity } of speaker.alike) {
      owner.alike.push({ speaker: survivor(everyone[other]), similarity });
    }
  }
  model.speakers = everyone.filter((speaker) => speaker.clips.length > 0);
  placeMovedClips(data.speakers, model.speakers, (origin) => everyone[origin] && survivor(everyone[origin]));
  model.speakers.sort((a, b) => b.speech - a.speech || b.clips.length - a.clips.length);
  return model;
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

/** The clip that stands for a speaker. */
export function mostTypical({ clips }: Speaker, except?: Clip): Clip | undefined {
  let best: Clip | undefined;
  for (const clip of clips) if (clip !== except && (!best || clip.fit > best.fit)) best = clip;
  return best;
}

/** The clips that are `done` come last. */
export function byDoubt({ clips }: Speaker, done = (clip: Clip): boolean => clip.checked): Clip[] {
  return clips.toSorted((a, b) => +done(a) - +done(b) || a.firstConfidence - b.firstConfidence || a.fit - b.fit);
}

/** Whether a clip can be given to a speaker. One that could not be read cannot. */
export const isMovable = ({ status }: Clip): boolean => status === OK || status === LEFT_OUT;

function newSpeaker(id: number, name: string): Speaker {
  return { id, name, clips: [], speech: 0, discs: [], alike: [], shaped: false };
}

function clipsOf({ clips, folders }: ReportData): Clip[] {
  return clips.map(
    ([folder, file, status, origin, , confidence, duration, speech, fit, x, y, branch, part], index) => ({
      index,
      folder: folders[folder],
      file,
      duration,
      speech,
      branch,
      origin,
      firstConfidence: confidence,
      status,
      speaker: undefined,
      former: undefined,
      runnerUp: undefined,
      confidence,
      fit,
      x,
      y,
      checked: false,
      doubtful: false,
      ...part,
    }),
  );
}

function reset(clip: Clip, [, , status, speaker, runnerUp, confidence, , , fit, x, y]: ClipData, all: Speaker[]): void {
  clip.status = status;
  clip.speaker = speaker < 0 ? undefined : all[speaker];
  clip.runnerUp = runnerUp < 0 ? undefined : all[runnerUp];
  clip.former = undefined;
  clip.confidence = confidence;
  clip.fit = fit;
  clip.x = x;
  clip.y = y;
  clip.checked = false;
}

function take({ clips, everyone, dismissed }: Model, step: Step): void {
  if ('dismiss' in step) dismissed.add(step.dismiss);
  else if ('clips' in step) for (const index of step.clips) move(clips[index], everyone[step.to], step.checked);
  else if ('into' in step) {
    everyone[step.speaker].mergedInto = everyone[step.into];
    everyone[step.into].shaped = true;
  } else {
    if (step.speaker === everyone.length) everyone.push(newSpeaker(step.speaker, step.name));
    Object.assign(everyone[step.speaker], { name: step.name, shaped: true });
  }
}

function move(clip: Clip, speaker: Speaker | undefined, checked: boolean): void {
  const from = clip.speaker ?? clip.former;
  const changes = !!speaker && (!from || survivor(from) !== speaker);
  // Its fit was to another voice, so it ranks below the speaker's own clips.
  if (changes) clip.fit -= 2;
  if (changes && !checked) speaker.shaped = true;
  clip.former = speaker ? undefined : from;
  clip.speaker = speaker;
  clip.status = speaker ? OK : LEFT_OUT;
  if (speaker) clip.checked = checked || (clip.checked && !changes);
}

/** Follows merges, and counts the clip for its speaker. */
function settle(clip: Clip): void {
  clip.former &&= survivor(clip.former);
  clip.speaker &&= survivor(clip.speaker);
  clip.runnerUp &&= survivor(clip.runnerUp);
  const { speaker, checked } = clip;
  // A merge ends the doubt between its two names. It confirms no clip, so the confidence stays.
  const settled = !speaker || checked || clip.runnerUp === speaker;
  clip.doubtful = !settled && clip.confidence < DOUBTFUL;
  if (settled) clip.runnerUp = undefined;
  if (!speaker) return;
  if (checked) clip.confidence = 1;
  speaker.clips.push(clip);
  speaker.speech += clip.speech;
}
