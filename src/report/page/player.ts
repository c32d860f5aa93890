import { byId, tell } from './dom.js';
import type { Clip } from './model.js';
import { mention } from './words.js';

/** A stretch of a clip's file. Without an `end` it plays on through the file. */
interface Stretch {
  clip: Clip;
  start: number;
  end?: number;
  onward: boolean;
}

const audio = byId<HTMLAudioElement>('audio');
const listeners: (() => void)[] = [];
let playing: Stretch | undefined;
/** The file that the element holds. Another part of it needs only a jump. */
let loaded = '';
let ending: number | undefined;

export const canPlay = ({ folder }: Clip): boolean => folder.urls.length > 0;
export const isPlaying = (clip: Clip): boolean => playing?.clip === clip;

/** The clip that is being played, and the time in its file. */
export function nowPlaying(): { clip: Clip; time: number; onward: boolean } | undefined {
  return playing && { ...playing, time: audio.readyState > 0 ? audio.currentTime : playing.start };
}

/** Calls `listener` when playing starts, goes on or stops. */
export function onProgress(listener: () => void): void {
  listeners.push(listener);
}

export function toggle(clip: Clip): void {
  if (isPlaying(clip)) stop();
  else play(clip);
}

export function play(clip: Clip): void {
  begin({ clip, start: clip.start ?? 0, end: clip.end, onward: false });
}

/** Plays the clip's recording from a time, past the clip's end. */
export function playOnward(clip: Clip, start: number): void {
  begin({ clip, start, onward: true });
}

/** Says which turn a recording that plays onward has reached. */
export function reach(clip: Clip): void {
  if (playing) playing.clip = clip;
  mark();
}

export function stop(): void {
  playing = undefined;
  clearTimeout(ending);
  audio.pause();
  mark();
  for (const listener of listeners) listener();
}

function begin(stretch: Stretch): void {
  const { clip, start } = stretch;
  stop();
  if (!canPlay(clip)) return;
  playing = stretch;
  mark();
  // Browsers do not let a page take the samples of a local file apart.
  if (clip.channel) tell(`This clip is channel ${clip.channel}, but the browser plays all channels.`);
  else if (byId('message').className === 'problem') tell('');
  if (loaded === clip.folder.path + clip.file && audio.readyState > 0 && !audio.error) {
    audio.currentTime = start;
    run(stretch, []);
  } else load(stretch, clip.folder.urls);
  for (const listener of listeners) listener();
}

function load(stretch: Stretch, [url, ...others]: string[]): void {
  const { clip, start } = stretch;
  loaded = clip.folder.path + clip.file;
  audio.src = `${url}${encodeURIComponent(clip.file)}${start ? `#t=${start}` : ''}`;
  run(stretch, others);
}

function run(stretch: Stretch, otherUrls: string[]): void {
  audio.onerror = () => {
    if (playing !== stretch) return;
    // Firefox refuses to play into nothing.
    if (audio.error?.message.includes('MediaSink')) fail(stretch, 'the browser finds no sound device');
    else if (otherUrls.length > 0) load(stretch, otherUrls);
    else fail(stretch, 'the file has moved, or this browser does not know its format');
  };
  audio.play().catch(({ name }: DOMException) => {
    // The other failures are a later clip taking over, or reach `onerror`.
    if (name === 'NotAllowedError') fail(stretch, 'the browser does not allow this page to play sound');
  });
}

function fail({ clip }: Stretch, reason: string): void {
  stop();
  tell(`Cannot play ${mention(clip)}: ${reason}.`, true);
}

/** Browsers report the time only a few times a second, so a timer stops a segment before the next voice begins. */
function follow(): void {
  clearTimeout(ending);
  if (!playing || audio.paused || audio.seeking || audio.readyState < audio.HAVE_FUTURE_DATA) return;
  if (audio.currentTime < playing.start - 0.5) {
    fail(playing, 'the browser cannot jump to that time');
    return;
  }
  const left = (playing.end ?? Infinity) - audio.currentTime;
  if (left < 0.02) {
    stop();
    return;
  }
  // The timer looks again, since sound can start late or stall.
  if (left < 1) ending = window.setTimeout(follow, 1000 * left);
  mark();
  for (const listener of listeners) listener();
}

function mark(): void {
  const { start = 0, end = audio.duration } = playing?.clip ?? {};
  const played = audio.paused ? 0 : (audio.currentTime - start) / (end - start) || 0;
  for (const button of document.querySelectorAll<HTMLButtonElement>('.play')) {
    const pressed = button.value === String(playing?.clip.index);
    if (button.ariaPressed !== String(pressed)) button.ariaPressed = String(pressed);
    if (pressed) button.style.setProperty('--played', String(played));
  }
}

for (const event of ['playing', 'timeupdate', 'waiting']) audio.addEventListener(event, follow);
audio.addEventListener('ended', stop);
