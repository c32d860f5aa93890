// The selected speaker: its clips to listen to, and the voices like it.
import { mergeOrder } from './actions.js';
import { button, byId, type Child, el, listItem, nameTag, refill, span } from './dom.js';
import { byDoubt, byTypicality, type Clip, type Model, mostTypical, othersLike, type Speaker } from './model.js';
import { clipRow, type Page, playButton } from './rows.js';
import { askSplit } from './split.js';
import { amountOf, counted } from './words.js';

const TYPICAL = 3;
const ALIKE = 2;
/** The rows that a list shows at first, and how many more on request. */
const FIRST = 25;
const MORE = 100;

export class Detail {
  private readonly panel = byId('detail');
  private shown = { picked: FIRST, doubtful: FIRST };
  private opened?: { id?: number; picked: readonly Clip[]; checked: Set<Clip> };
  private sorted?: { model: Model; speaker: Speaker; typical: Clip[]; doubtful: Clip[] };

  constructor(private readonly page: Page) {}

  draw(): void {
    const { selected: speaker, picked } = this.page.session;
    if (!this.opened || speaker?.id !== this.opened.id) {
      this.opened = { id: speaker?.id, picked, checked: new Set(speaker?.clips.filter(({ checked }) => checked)) };
      this.shown = { picked: FIRST, doubtful: FIRST };
      this.panel.scrollTop = 0;
    }
    if (picked !== this.opened.picked && picked.length > 0) this.panel.scrollTop = 0;
    this.opened.picked = picked;
    const found = picked.length > 0 && section('Picked', this.list('picked', picked, picked, 'mixed'));
    const [header, ...sections] = speaker ? this.sections(speaker) : [el('p', {}, 'No clip has a speaker.')];
    refill(this.panel, header, found, ...sections);
  }

  /** A clip that is kept stays in its row until the speaker is opened again, so that nothing shifts under the hand. */
  private clipsOf(speaker: Speaker): { typical: Clip[]; doubtful: Clip[] } {
    const { model } = this.page.session;
    if (this.sorted?.model === model && this.sorted.speaker === speaker) return this.sorted;
    const typical = byTypicality(speaker).slice(0, Math.min(TYPICAL, Math.ceil(speaker.clips.length / 2)));
    const wasChecked = (clip: Clip): boolean => clip.checked && !!this.opened?.checked.has(clip);
    const doubtful = byDoubt(speaker, wasChecked).filter((clip) => !typical.includes(clip));
    this.sorted = { model, speaker, typical, doubtful };
    return this.sorted;
  }

  private sections(speaker: Speaker): Child[] {
    const { page } = this;
    const { typical, doubtful } = this.clipsOf(speaker);
    const all = typical.concat(doubtful);
    const alike = othersLike(speaker).slice(0, ALIKE);
    const alone = page.session.model.speakers.length < 2;
    const selectAll = button('Select all', () => page.session.tick(all), { className: 'link more', key: 'A' });
    return [
      el(
        'header',
        {},
        span('label', el('h2', {}, nameTag(speaker)), span('note', amountOf(speaker))),
        span(
          'tools',
          button('Rename', () => page.ask.rename(speaker), { key: 'R' }),
          button('Merge…', () => page.ask.merge(speaker), { disabled: alone }),
          button('Split…', () => askSplit(page, speaker), { key: 'S', disabled: all.length < 2 }),
        ),
      ),
      section(
        'Most typical',
        el('ul', { id: 'typical' }, ...typical.map((clip) => clipRow(page, clip, all))),
        selectAll,
      ),
      alike.length > 0 &&
        section('Sounds most like', el('ul', {}, ...alike.map((other) => this.alikeItem(other, speaker)))),
      doubtful.length > 0 && section('Most doubtful', this.list('doubtful', doubtful, all)),
    ];
  }

  private list(
    name: 'picked' | 'doubtful',
    clips: readonly Clip[],
    among: readonly Clip[],
    kind?: 'mixed',
  ): HTMLElement {
    const hidden = clips.length - this.shown[name];
    const more = (): void => {
      this.shown[name] += MORE;
      this.draw();
    };
    const label = `Show more (${counted(hidden, 'clip')} left)`;
    const last = hidden > 0 && listItem(`${name}-${hidden}`, '', button(label, more, { className: 'row more' }));
    return el('ul', {}, ...clips.slice(0, this.shown[name]).map((clip) => clipRow(this.page, clip, among, kind)), last);
  }

  private alikeItem({ speaker, similarity }: Speaker['alike'][number], own: Speaker): HTMLElement {
    const { session, actions } = this.page;
    const link = button(nameTag(speaker), () => session.select(speaker), { className: 'link' });
    return listItem(
      `alike-${speaker.id}`,
      'clip',
      playButton(mostTypical(speaker) as Clip),
      span('label', link, span('note', `similarity ${similarity.toFixed(2)} · ${amountOf(speaker)}`)),
      button('Same person', () => actions.merge(...mergeOrder(speaker, own)), { title: 'Merge the two' }),
    );
  }
}

function section(title: string, list: HTMLElement, extra?: HTMLElement): HTMLElement {
  return el('section', { ariaLabel: title }, el('div', { className: 'pair' }, el('h3', {}, title), extra), list);
}
