// The keyboard, and double clicks. A shortcut presses the nearest button that names it in `aria-keyshortcuts`.
import { byId, focus, isShown } from './dom.js';
import { stop } from './player.js';
import type { Queue } from './queue.js';
import type { Page } from './rows.js';

const find = (selector: string): HTMLElement | null => document.querySelector(selector);
const shortcutsIn = (scope: Element | null): HTMLElement[] => [
  ...(scope?.querySelectorAll<HTMLElement>('[aria-keyshortcuts]') ?? []),
];

/** The key's name whatever Caps Lock says. On a keyboard without Latin letters, it is the letter in that place. */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const name = /^\P{ASCII}$/u.test(key) && code.startsWith('Key') ? code.slice(3) : key === ' ' ? 'Space' : key;
  const control = ctrlKey || metaKey ? `Control+${shiftKey ? 'Shift+' : ''}` : '';
  return control + (name.length === 1 ? name.toUpperCase() : name);
}

/** Moves the focus through the rows of a panel. In the list of speakers the selection follows. */
function step(from: HTMLElement, by: number, ticking: boolean): void {
  const shown = ['#timeline', '#skipped', 'nav', 'aside'].map(find).find((panel) => panel && isShown(panel));
  const panel = from.closest('nav, aside, dialog') ?? shown ?? document.body;
  const rows = [...panel.querySelectorAll<HTMLElement>('.row:enabled')];
  const item = from.closest('li') ?? panel.querySelector('[aria-current=true]');
  const at = rows.includes(from) ? rows.indexOf(from) : rows.findIndex((row) => item?.contains(row));
  const next = rows[(from.matches('#search, #picker-field') ? -1 : at) + by];
  focus(next ?? (by < 0 ? panel.querySelector<HTMLElement>('#search, #picker-field') : undefined));
  if (next?.matches('.speaker, .found')) next.click();
  if (!ticking) return;
  const [first, last] = [item, next?.closest('li')].map((row) => (row as HTMLElement | undefined)?.dataset.item);
  for (const key of [first, last])
    panel.querySelector<HTMLElement>(`[data-item="${key}"] input:not(:checked)`)?.click();
}

export function handleKeys({ session, actions }: Page, queue: Queue): void {
  const showSpeakers = (): unknown => isShown(byId('speakers')) || session.show('speakers');
  const commands: Record<string, () => void> = {
    ArrowRight: () => focus(find('#detail .clip :enabled')),
    ArrowLeft: () => {
      showSpeakers();
      focus(find('#speakers [aria-current=true]') ?? find('#speakers .row'));
    },
    '/': () => {
      showSpeakers();
      byId<HTMLInputElement>('search').select();
    },
    P: () => find('#typical .play')?.click(),
    D: () => queue.open(),
    '?': () => byId('help-open').click(),
    'Control+Z': () => actions.undo(),
    'Control+Shift+Z': () => actions.redo(),
    'Control+Y': () => actions.redo(),
  };

  /** Whether the key has a meaning here. */
  function handle(key: string, target: HTMLElement, { shiftKey, repeat }: KeyboardEvent): boolean {
    const inField = !!target.closest('input:not([type=checkbox])');
    const inDialog = !!find('dialog[open]');
    const inQueue = session.view === 'doubts' && !inDialog && !target.closest('nav, aside');
    const by = { ArrowDown: 1, ArrowUp: -1, ...(inQueue && { ArrowRight: 1, ArrowLeft: -1 }) }[key];
    if (by) {
      if (inQueue) queue.step(by);
      else step(target, by, shiftKey);
      return true;
    }
    // A key that is held down would answer for one clip after another.
    if (repeat && (key === 'Enter' || (!inField && /^(.|Space)$/.test(key)))) return true;
    if (key === 'Escape' && target.id === 'search') target.blur();
    if (inField || inDialog || (key === 'Space' && target.closest('button, input'))) return false;
    if (key === 'Escape') stop();
    // Ticked clips come before the row in focus.
    const scopes = inQueue ? [byId('doubt'), byId('ticked')] : [byId('ticked'), target.closest('li')];
    const control = [
      ...scopes.flatMap(shortcutsIn),
      ...shortcutsIn(byId('detail')).filter((own) => !own.closest('li')),
    ].find((own) => own.getAttribute('aria-keyshortcuts') === key);
    if (control) control.click();
    else commands[key]?.();
    return !!control || key in commands;
  }

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || (event.altKey && !event.getModifierState('AltGraph'))) return;
    if (handle(nameOf(event), event.target as HTMLElement, event)) event.preventDefault();
  });
}

/** After the first click of a double click another button is under the pointer. Only buttons made to repeat take it. */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    if (event.detail < 2 || (event.target as Element).closest('.again, input:not([type=checkbox])')) return;
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener('click', ignore, { capture: true });
}
