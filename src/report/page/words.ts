import type { Clip, Speaker } from './model.js';

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export const percent = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;

export function lengthOf(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 3600 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** A time as players show it, such as 1:02:03.4. */
export function clock(seconds: number, decimals = 1): string {
  const rounded = Number(seconds.toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals > 0 ? 3 + decimals : 2, '0');
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

export function fileOf({ folder, file }: Clip): string {
  return folder.path ? folder.label + file : `clip ${file}`;
}

/** Which part of its file a clip is. Empty for a whole file. */
export function partOf({ start, end, channel }: Clip): string {
  const time = (start !== undefined || end !== undefined) && `${clock(start ?? 0)}–${end ? clock(end) : 'end'}`;
  return [time, channel && `channel ${channel}`].filter(Boolean).join(', ');
}

/** Which part of its file a clip is, or else how long. */
export function extentOf(clip: Clip): string {
  return partOf(clip) || (clip.duration > 0 ? lengthOf(clip.duration) : '');
}

/** How sentences name a clip. */
export const mention = (clip: Clip): string => `${fileOf(clip)} ${partOf(clip)}`.trim();

export const mentionAll = (clips: readonly Clip[]): string =>
  clips.length === 1 ? mention(clips[0]) : counted(clips.length, 'clip');

export function amountOf({ clips, speech }: Pick<Speaker, 'clips' | 'speech'>): string {
  return counted(clips.length, 'clip') + (speech > 0 ? ` · ${lengthOf(speech)}` : '');
}

export const dotted = (...parts: (string | false | 0 | undefined)[]): string => parts.filter(Boolean).join(' · ');
