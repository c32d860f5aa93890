// A dialog with a text field above a list of choices, of which Enter takes the first.
import { button, byId, type Child, el, span } from './dom.js';
import { tidy } from './names.js';

export interface Choice {
  label: Child;
  note?: string;
  choose(): void;
}

export interface Question {
  title: string;
  placeholder: string;
  /** What the field holds at first, selected. */
  value?: string;
  choices(typed: string): Choice[];
  /** A warning about what was typed. */
  hint?(typed: string): string | undefined;
}

const dialog = byId<HTMLDialogElement>('picker');
const field = byId<HTMLInputElement>('picker-field');
const list = byId('picker-choices');

/** Closes a dialog. With no button to go back to, the focus would linger in it and swallow the next key. */
export function close(open: HTMLDialogElement): void {
  open.close();
  if (open.contains(document.activeElement)) (document.activeElement as HTMLElement).blur();
}

export function pick({ title, placeholder, value = '', choices, hint }: Question): void {
  const item = ({ label, note, choose }: Choice): HTMLElement => {
    const take = (): void => {
      close(dialog);
      choose();
    };
    return el('li', {}, button(span('pair', span('label', label), span('note', note)), take, { className: 'row' }));
  };
  const show = (): void => {
    const typed = tidy(field.value);
    list.replaceChildren(...choices(typed).map(item));
    byId('picker-hint').textContent = hint?.(typed) ?? '';
  };
  byId('picker-title').textContent = title;
  Object.assign(field, { value, placeholder, oninput: show });
  show();
  dialog.showModal();
  field.select();
}

field.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.isComposing) return;
  // Or the key would also press the button that gets the focus back.
  event.preventDefault();
  if (event.repeat) return;
  if (list.childElementCount === 0 && !byId('picker-hint').textContent) close(dialog);
  else list.querySelector('button')?.click();
});
