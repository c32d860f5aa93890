// The list of speakers, and the search for speakers and files above it.
import { button, byId, focus, isShown, listItem, nameTag, span, tinted } from './dom.js';
import { LongList } from './long-list.js';
import type { Clip, Speaker } from './model.js';
import { clipFinder, matching, tidy } from './names.js';
import { fileTag } from './rows.js';
import type { Session } from './session.js';
import { amountOf, dotted, extentOf } from './words.js';

export function showSpeakerList(session: Session): void {
  const [search, panel] = [byId<HTMLInputElement>('search'), byId('speakers')];
  const list = new LongList<Speaker | Clip>(panel, 44, (item) =>
    'clips' in item ? speakerItem(item) : clipItem(item),
  );
  const findClips = clipFinder(session.model.clips);
  let [speakers, clips]: [readonly Speaker[], Clip[]] = [[], []];
  let shown = session.selected;

  function speakerItem(speaker: Speaker): HTMLElement {
    const [largest] = session.model.speakers;
    const share = largest.speech > 0 ? speaker.speech / largest.speech : speaker.clips.length / largest.clips.length;
    const current = speaker === session.selected;
    const row = button(span('pair', nameTag(speaker), span('note', amountOf(speaker))), () => session.select(speaker), {
      className: 'row speaker',
      ariaCurrent: String(current),
      // One stop for Tab; the arrow keys reach the rest.
      tabIndex: current ? 0 : -1,
    });
    row.style.setProperty('--share', String(share));
    return listItem(`speaker-${speaker.id}`, '', tinted(row, speaker));
  }

  function clipItem(clip: Clip): HTMLElement {
    const label = span('label', fileTag(clip), span('note', dotted(extentOf(clip), clip.speaker?.name ?? clip.status)));
    const more = { className: 'row found', ariaCurrent: String(session.picked[0] === clip), tabIndex: -1 };
    return listItem(
      clip.index,
      '',
      button(label, () => session.select(clip.speaker, [clip]), more),
    );
  }

  function draw(): void {
    const { selected } = session;
    const wasListed = speakers.some(({ id }) => id === shown?.id) && document.activeElement !== search;
    speakers = matching(session.model.speakers, tidy(search.value));
    if (search.value && wasListed && selected && session.picked.length === 0 && !speakers.includes(selected)) {
      // It has a new name, or the user has gone elsewhere.
      [search.value, speakers, clips, shown] = ['', session.model.speakers, [], undefined];
    }
    list.show([...speakers, ...clips]);
    byId('not-found').hidden = speakers.length + clips.length > 0 || !search.value;
    if (selected && shown !== selected && !search.value && isShown(panel)) list.reveal(selected);
    shown = selected;
  }

  function find(): void {
    clips = tidy(search.value) ? findClips(tidy(search.value)) : [];
    panel.scrollTop = 0;
    draw();
  }

  search.oninput = find;
  search.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    // Or the key would also press the button that gets the focus.
    event.preventDefault();
    const [[speaker], [clip]] = [speakers, clips];
    if (speaker) {
      search.value = '';
      find();
      session.select(speaker);
      list.reveal(speaker, true);
    } else if (clip) {
      session.select(clip.speaker, [clip]);
      search.blur();
      focus(byId('detail').querySelector<HTMLElement>('.clip :enabled'));
    }
  };
  session.watch(draw);
}
