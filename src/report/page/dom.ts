// Elements are built here and never parsed from strings, so names stay text.
import type { Speaker } from './model.js';

export type Child = Node | string | false | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export const span = (className: string, ...children: Child[]): HTMLElement => el('span', { className }, ...children);

/** `key` is the key that presses the button. */
export function button(
  label: Child,
  onclick: (event: MouseEvent) => void,
  { key, ...more }: Partial<HTMLButtonElement> & { key?: string } = {},
): HTMLButtonElement {
  const element = el('button', { type: 'button', onclick, ...more }, label);
  if (key) element.setAttribute('aria-keyshortcuts', key);
  return element;
}

/** A row of a list. `item` tells it from the other rows, so that it keeps the focus when the list is drawn again. */
export function listItem(item: string | number, className: string, ...children: Child[]): HTMLElement {
  const element = el('li', { className }, ...children);
  element.dataset.item = String(item);
  return element;
}

const present = (children: Child[]): (Node | string)[] => children.filter((child): child is Node | string => !!child);
const controlsIn = (parent?: Element | null): HTMLElement[] => [
  ...(parent?.querySelectorAll<HTMLElement>(':is(button, input):enabled') ?? []),
];

/**
 * Replaces what an element holds. Focus that was inside goes to the same control of the same row. If that row is gone,
 * the next one gets it, on its first control: a second press then plays it, and does not decide on it.
 */
export function refill(parent: HTMLElement, ...children: Child[]): void {
  const focused = document.activeElement as HTMLElement;
  const rows = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>('[data-item]')];
  const row = rows().find((other) => other.contains(focused));
  const [at, rank] = [controlsIn(row ?? parent).indexOf(focused), row ? rows().indexOf(row) : -1];
  parent.replaceChildren(...present(children));
  if (at < 0) return;
  const alike = row ? rows().filter(({ dataset }) => dataset.item === row.dataset.item) : [parent];
  const same = alike.includes(rows()[rank]) ? rows()[rank] : alike[0];
  const control = same
    ? (controlsIn(same)[at] ?? controlsIn(same).at(-1))
    : controlsIn(rows()[rank] ?? rows().at(-1))[0];
  control?.focus({ preventScroll: true });
}

/** Focuses an element, and scrolls its whole row into sight. */
export function focus(element?: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
  (element?.closest('li') ?? element)?.scrollIntoView({ block: 'nearest' });
}

export const isShown = (element: Element): boolean => element.getClientRects().length > 0;

/** Hues step by the golden angle, so that speakers with close numbers differ. */
export function colourOf({ id }: Pick<Speaker, 'id'>): string {
  return `oklch(${[0.64, 0.74, 0.57][id % 3]} 0.15 ${(255 + id * 137.508) % 360})`;
}

export function tinted<T extends HTMLElement>(element: T, speaker?: Pick<Speaker, 'id'>): T {
  if (speaker) element.style.setProperty('--tint', colourOf(speaker));
  return element;
}

export function nameTag(speaker: Speaker): HTMLElement {
  return tinted(el('bdi', { className: 'name', title: speaker.name }, speaker.name), speaker);
}

/** Shows a line at the foot of the page, which screen readers speak. */
export function tell(message: string, problem = false): void {
  Object.assign(byId('message'), { textContent: message, title: message, className: problem ? 'problem' : '' });
}
