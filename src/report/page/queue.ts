// The queue of doubts: one question at a time, with what to hear and the answers.
import { mergeOrder } from './actions.js';
import { button, byId, type Child, el, listItem, nameTag, refill, span } from './dom.js';
import { type Doubt, doubtsOf } from './doubts.js';
import { LongList } from './long-list.js';
import { type Clip, type Model, mostTypical, type Speaker } from './model.js';
import { play, stop } from './player.js';
import { fileTag, type Page, playButton } from './rows.js';
import { askSplit } from './split.js';
import { dotted, extentOf, mention, percent } from './words.js';

type Answer = [key: string, label: string, act: () => void];

export class Queue {
  private readonly card = byId('doubt');
  private readonly list = new LongList<Doubt>(byId('doubt-list'), 32, (doubt) => this.item(doubt));
  private known?: { model: Model; doubts: Doubt[] };
  private at = 0;
  /** The doubt that the user has been shown. */
  private shownId?: number;

  constructor(private readonly page: Page) {}

  get doubts(): Doubt[] {
    const { data, model } = this.page.session;
    if (this.known?.model === model) return this.known.doubts;
    const [before, doubts] = [this.known?.doubts, doubtsOf(data, model)];
    this.known = { model, doubts };
    // After an undo the doubt that has come back is next. Otherwise it is the same one, or the first open one after it.
    const [had, ranks] = [new Set(before?.map(({ id }) => id)), new Map(doubts.map(({ id }, rank) => [id, rank]))];
    const next = doubts.find(({ id }) => !had.has(id)) ?? before?.slice(this.at).find(({ id }) => ranks.has(id));
    this.at = next ? (ranks.get(next.id) ?? 0) : 0;
    return doubts;
  }

  open(): void {
    this.shownId = Number.NaN;
    this.page.session.show('doubts');
    this.card.focus();
  }

  /** Goes to the previous or the next doubt. */
  step(by: number): void {
    this.go(Math.max(0, Math.min(this.doubts.length - 1, this.at + by)));
  }

  draw(): void {
    const { session } = this.page;
    if (session.view !== 'doubts') return;
    const { doubts } = this;
    const doubt: Doubt | undefined = doubts[this.at];
    const [isNew, isFirst] = [doubt?.id !== this.shownId, this.shownId === undefined];
    // A new question takes the focus off the buttons, so that a second press answers nothing.
    if (isNew && (isFirst || byId('doubts').contains(document.activeElement))) this.card.focus({ preventScroll: true });
    this.shownId = doubt?.id;
    refill(this.card, ...(doubt ? this.question(doubt) : [el('p', { className: 'empty' }, 'No doubts are left.')]));
    this.list.show(doubts);
    if (!isNew) return;
    if (!doubt) {
      stop();
      return;
    }
    this.list.reveal(doubt);
    // Browsers play nothing before the first click or key.
    if (!isFirst) play(doubt.clip ?? (mostTypical(doubt.speaker) as Clip));
    session.select(doubt.speaker);
  }

  private go(at: number): void {
    this.at = at;
    this.draw();
  }

  private item(doubt: Doubt): HTMLElement {
    const { finding, clip, id, speaker, other } = doubt;
    const about = finding ? headingOf(doubt) : `${speaker.name}${other ? ` or ${other.name}` : ''}`;
    const text = span('label', span('', clip ? `${mention(clip)} ` : about, clip && span('note', about)));
    const chance = span('note', percent(finding?.probability ?? clip?.confidence ?? 0));
    const more = { className: 'row', ariaCurrent: String(id === this.shownId), tabIndex: -1 };
    return listItem(
      id,
      '',
      button(span('pair', text, chance), () => this.go(this.doubts.indexOf(doubt)), more),
    );
  }

  private question(doubt: Doubt): Child[] {
    const { finding, clip, twin, speaker, other } = doubt;
    const chance = finding ? `${percent(finding.probability)} likely` : `confidence ${percent(clip?.confidence ?? 0)}`;
    const place = `${(this.at + 1).toLocaleString('en')} of ${this.doubts.length.toLocaleString('en')}`;
    const hear = (heard: Clip | undefined, key: string, title: Child, note: string): Child =>
      heard &&
      el(
        'li',
        { className: 'clip' },
        playButton(heard, key),
        span('label', title, span('note', note)),
        el('kbd', {}, key),
      );
    const voice = (own: Speaker | undefined, key: string): Child => {
      const typical = own && mostTypical(own, clip);
      return typical && hear(typical, key, nameTag(own), `a typical clip: ${mention(typical)}`);
    };
    const answer = ([key, label, act]: Answer): HTMLElement =>
      button(span('keyed', span('', label), el('kbd', { ariaHidden: 'true' }, key)), act, { key });
    return [
      el(
        'header',
        {},
        span('label', el('h2', {}, headingOf(doubt)), span('note', dotted(place, chance))),
        button('‹', () => this.step(-1), { ariaLabel: 'Previous doubt', className: 'again' }),
        button('›', () => this.step(1), { ariaLabel: 'Next doubt', className: 'again' }),
      ),
      el(
        'ul',
        {},
        clip && hear(clip, 'Space', fileTag(clip), extentOf(clip)),
        twin ? hear(twin, '1', fileTag(twin), dotted(extentOf(twin), twin.speaker?.name)) : voice(speaker, '1'),
        voice(other, '2'),
      ),
      el('div', { className: 'answers' }, ...this.answers(doubt).map(answer)),
    ];
  }

  private answers({ finding, clip, speaker, other }: Doubt): Answer[] {
    const { actions, ask } = this.page;
    const subject = clip ? mention(clip) : speaker.name;
    const dismiss = (label: string): Answer => [
      'K',
      label,
      () => finding && actions.dismiss(finding, `Dismissed the finding on ${subject}`),
    ];
    const leaveOut: Answer = ['X', 'Leave out', () => actions.leaveOut(clip ? [clip] : speaker.clips)];
    const merge: Answer[] = other ? [['O', 'Same person', () => actions.merge(...mergeOrder(other, speaker))]] : [];
    const kind = finding?.finding;
    if (kind === 'shared-name') return [dismiss('One person'), ['S', 'Split…', () => askSplit(this.page, speaker)]];
    if (kind === 'same-person') return [dismiss('Two people'), ...merge];
    if (kind === 'duplicate') return [dismiss('Keep both'), leaveOut];
    if (kind === 'in-several-tables' || !clip) return [dismiss('Keep'), ...merge, leaveOut];
    const rival = other?.name ?? (finding?.otherSpeaker === -1 && finding.other);
    return [
      ['K', `Keep with ${speaker.name}`, () => actions.keep([clip])],
      ...(rival ? [['O', `Move to ${rival}`, () => actions.move([clip], rival)] satisfies Answer] : []),
      ['M', 'Move…', () => ask.move([clip])],
      leaveOut,
    ];
  }
}

function headingOf({ finding, speaker: { name }, other, twin }: Doubt): string {
  const second = other?.name ?? finding?.other;
  switch (finding?.finding) {
    case 'shared-name':
      return `Is ${name} more than one person?`;
    case 'same-person':
      return `Are ${name} and ${second} one person?`;
    case 'duplicate':
      return `Is this a copy of ${twin ? mention(twin) : second || 'another clip'}?`;
    case 'in-several-tables':
      return `${name} is in several tables${second ? `: ${second}` : ''}`;
    default:
      return second ? `Is this ${name} or ${second}?` : `Is this ${name}?`;
  }
}
