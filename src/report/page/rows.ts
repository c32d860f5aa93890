// A clip as a row of a list, wherever it is listed.
import type { Actions } from './actions.js';
import { button, type Child, el, listItem, nameTag, span, tinted } from './dom.js';
import { type Clip, isMovable } from './model.js';
import { canPlay, isPlaying, toggle } from './player.js';
import type { Questions } from './questions.js';
import type { Session } from './session.js';
import { dotted, extentOf, fileOf, lengthOf, mention, partOf, percent } from './words.js';

/** What the views work with. */
export interface Page {
  session: Session;
  actions: Actions;
  ask: Questions;
}

/** Where the last shift-click starts from. */
let anchor: Clip | undefined;

export function playButton(clip: Clip, key?: string, tint = clip.speaker as { id: number } | undefined): HTMLElement {
  const play = button('', () => toggle(clip), {
    className: 'row play',
    value: String(clip.index),
    ariaLabel: `Play ${mention(clip)}`,
    ariaPressed: String(isPlaying(clip)),
    disabled: !canPlay(clip),
    title: canPlay(clip) ? mention(clip) : 'This clip has no audio file',
    key,
  });
  return tinted(play, tint);
}

export function fileTag(clip: Clip): HTMLElement {
  return span('file', el('bdi', { dir: 'ltr', title: clip.folder.path + clip.file }, fileOf(clip)));
}

/**
 * `among` is the list as shown, for shift-clicks. A row of a speaker's own list leads with its file; one of a `mixed`
 * list names its speaker too; and a `turn` leads with its speaker.
 */
export function clipRow(page: Page, clip: Clip, among: readonly Clip[], kind?: 'mixed' | 'turn'): HTMLElement {
  const { ticked } = page.session;
  const movable = isMovable(clip);
  const ariaLabel = `Select ${mention(clip)}`;
  const box = el('input', { type: 'checkbox', checked: ticked.has(clip), disabled: !movable, tabIndex: -1, ariaLabel });
  box.setAttribute('aria-keyshortcuts', 'T');
  const row = listItem(clip.index, 'clip', playButton(clip), labelOf(clip, kind), ...controlsOf(page, clip), box);
  row.onclick = ({ target, shiftKey }) => {
    if (movable && !(target as Element).closest('button')) tick(page.session, clip, shiftKey ? among : []);
  };
  // Or a shift-click would select text.
  row.onmousedown = (event) => void (event.shiftKey && event.preventDefault());
  return row;
}

function tick(session: Session, clip: Clip, among: readonly Clip[]): void {
  const ticked = new Set(session.ticked);
  const ends = [anchor && ticked.has(anchor) ? among.indexOf(anchor) : -1, among.indexOf(clip)].sort((a, b) => a - b);
  if (ends[0] >= 0) for (const between of among.slice(ends[0], ends[1] + 1)) ticked.add(between);
  else if (!ticked.delete(clip)) ticked.add(clip);
  anchor = clip;
  session.tick(ticked);
}

function labelOf(clip: Clip, kind?: 'mixed' | 'turn'): HTMLElement {
  const { speaker, runnerUp, confidence, status, duration } = clip;
  const rival = confidence < 0.99 && runnerUp?.clips.length && `or ${runnerUp.name}`;
  const reason = !speaker && span('reason', status);
  if (kind === 'turn') {
    const note = dotted(partOf(clip), duration > 0 && lengthOf(duration), rival);
    return span('label', speaker ? nameTag(speaker) : reason, span('note', note));
  }
  const note = dotted(extentOf(clip), kind === 'mixed' ? speaker?.name : rival);
  return span(
    'label',
    fileTag(clip),
    el('span', { className: 'note', title: speaker ? note : status }, note, reason && note && ' · ', reason),
  );
}

function controlsOf({ actions, ask }: Page, clip: Clip): Child[] {
  if (!isMovable(clip)) return [];
  const move = (label: string): HTMLElement => button(label, () => ask.move([clip]), { key: 'M' });
  // A clip that an earlier report left out comes with no speaker to go back to.
  if (!clip.speaker && !clip.former) return [move('Put back…')];
  if (!clip.speaker) return [button('Put back', () => actions.putBack([clip]), { key: 'B' }), move('Move…')];
  const className = clip.doubtful ? 'score doubtful' : 'score';
  return [
    el(
      'span',
      { className, title: clip.checked ? 'Confirmed' : 'Confidence' },
      clip.checked ? '✓' : percent(clip.confidence),
    ),
    button('Keep', () => actions.keep([clip]), { key: 'K', title: 'This is the right speaker' }),
    move('Move…'),
    // It has no room in the row, and is there for its key.
    button('Leave out', () => actions.leaveOut([clip]), { key: 'X', hidden: true }),
  ];
}
