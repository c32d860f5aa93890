// What is around the views: the summary, the tabs, the state of the edits, and the bar for ticked clips.
import { button, byId, type Child, el, isShown, refill } from './dom.js';
import type { Queue } from './queue.js';
import type { Page } from './rows.js';
import type { View } from './session.js';
import { counted, lengthOf } from './words.js';

export function showSummary({ session }: Page, queue: Queue): void {
  const figure = (value: string | number, label: string, open?: () => void): HTMLElement => {
    const text = el('span', {}, el('b', {}, value.toLocaleString('en')), ` ${label}`);
    return el('li', {}, open ? button(text, open, { className: 'link' }) : text);
  };
  document.title = `${session.data.title} · voicesort`;
  byId('title').textContent = session.data.title;
  session.watch(() => {
    const { clips, speakers } = session.model;
    const speech = speakers.reduce((sum, speaker) => sum + speaker.speech, 0);
    const skipped = speakers.reduce((left, speaker) => left - speaker.clips.length, clips.length);
    refill(
      byId('summary'),
      figure(speakers.length, speakers.length === 1 ? 'speaker' : 'speakers'),
      figure(clips.length, clips.length === 1 ? 'clip' : 'clips'),
      speech > 0 && Object.assign(figure(lengthOf(speech), 'of speech'), { className: 'speech' }),
      figure(queue.doubts.length, 'doubtful', () => queue.open()),
      figure(skipped, 'skipped', () => session.show('skipped')),
    );
  });
}

export function showTabs({ session }: Page, queue: Queue): void {
  const tabs = [...byId('tabs').querySelectorAll('button')];
  for (const tab of tabs) tab.onclick = () => (tab.value === 'doubts' ? queue.open() : session.show(tab.value as View));
  const draw = (): void => {
    document.body.dataset.view = session.view;
    const current = session.view === 'speakers' && !isShown(tabs[0]) ? 'map' : session.view;
    for (const tab of tabs) tab.ariaCurrent = String(tab.value === current);
  };
  session.watch(draw);
  addEventListener('resize', draw);
}

export function showHistory({ session, actions }: Page): void {
  const { history } = session;
  byId('undo').onclick = () => actions.undo();
  byId('redo').onclick = () => actions.redo();
  byId('download').onclick = () => actions.download();
  addEventListener('beforeunload', (event) => {
    if (history.unsaved && !history.isDownloaded) event.preventDefault();
  });
  session.watch(() => {
    const { count, isDownloaded, unsaved, toUndo, toRedo } = history;
    const state = isDownloaded
      ? 'downloaded'
      : unsaved
        ? 'which this browser cannot store: download now'
        : 'not downloaded';
    const textContent = count > 0 || !isDownloaded ? `${counted(count, 'edit')}, ${state}` : '';
    Object.assign(byId('edits'), { textContent, className: isDownloaded ? 'note' : 'note problem' });
    Object.assign(byId('undo'), { disabled: !toUndo, title: toUndo ? `Undo: ${toUndo.says}` : '' });
    Object.assign(byId('redo'), { disabled: !toRedo, title: toRedo ? `Redo: ${toRedo.says}` : '' });
  });
}

export function showTicked({ session, actions, ask }: Page): void {
  session.watch(() => {
    const clips = [...session.ticked];
    const [placed, out] = [clips.some(({ speaker }) => speaker), clips.filter(({ former }) => former)];
    const controls: Child[] = [
      el('b', {}, `${counted(clips.length, 'clip')} selected`),
      button('Move…', () => ask.move(clips), { className: 'primary', key: 'M' }),
      placed && button('Keep', () => actions.keep(clips), { key: 'K' }),
      placed && button('Leave out', () => actions.leaveOut(clips), { key: 'X' }),
      out.length > 0 && button('Put back', () => actions.putBack(out), { key: 'B' }),
      button('Clear', () => session.tick([]), { key: 'Escape' }),
    ];
    refill(byId('ticked'), ...(clips.length > 0 ? controls : []));
  });
}
