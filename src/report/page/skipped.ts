// The clips that have no speaker: those that were left out, and then those that could not be used.
import { byId } from './dom.js';
import { LongList } from './long-list.js';
import { type Clip, isMovable } from './model.js';
import { clipRow, type Page } from './rows.js';

export function showSkipped(page: Page): void {
  const { session } = page;
  let clips: Clip[] = [];
  const list = new LongList<Clip>(byId('skipped-clips'), 44, (clip) => clipRow(page, clip, clips));
  session.watch(() => {
    if (session.view !== 'skipped') return;
    clips = session.model.clips.filter(({ speaker }) => !speaker).sort((a, b) => +isMovable(b) - +isMovable(a));
    byId('none-skipped').hidden = clips.length > 0;
    list.show(clips);
  });
}
