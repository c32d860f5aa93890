// What the user can change, and what the page then says.
import { groupBy } from '../../files/identity.js';
import type { FindingData } from '../data.js';
import { el, tell } from './dom.js';
import { Draft } from './draft.js';
import { type Clip, type Speaker, survivor } from './model.js';
import { numberIn } from './names.js';
import type { Session } from './session.js';
import { correctedCsv } from './table.js';
import { mentionAll } from './words.js';

/** Which of two speakers goes into which. The second keeps its name, unless only the first has more than a number. */
export function mergeOrder(speaker: Speaker, into: Speaker): [from: Speaker, into: Speaker] {
  return numberIn(into.name) !== undefined && numberIn(speaker.name) === undefined ? [into, speaker] : [speaker, into];
}

export class Actions {
  constructor(private readonly session: Session) {}

  rename(speaker: Speaker, name: string): void {
    this.edit(`Renamed ${speaker.name} to ${name}`, (draft) => draft.rename(speaker, name));
  }

  merge(speaker: Speaker, into: Speaker): void {
    this.edit(`Merged ${speaker.name} into ${into.name}`, (draft) => draft.merge(speaker, into));
  }

  move(clips: readonly Clip[], name: string): void {
    if (clips.every(({ speaker }) => speaker?.name === name)) this.keep(clips);
    else this.edit(`Moved ${mentionAll(clips)} to ${name}`, (draft) => draft.move(clips, name, true), clips);
  }

  /** Confirms each clip's speaker. */
  keep(clips: readonly Clip[]): void {
    const open = clips.filter(({ speaker, checked }) => speaker && !checked);
    const groups = groupBy(open, ({ speaker }) => speaker?.name ?? '');
    const says = `Kept ${mentionAll(open)} with ${groups.size === 1 ? open[0].speaker?.name : 'their speakers'}`;
    this.edit(says, (draft) => groups.forEach((own, name) => void draft.move(own, name, true)), clips);
  }

  leaveOut(clips: readonly Clip[]): void {
    const placed = clips.filter(({ speaker }) => speaker);
    this.edit(`Left out ${mentionAll(placed)}`, (draft) => draft.move(placed, '', true), clips);
  }

  /** Returns clips to the speakers that they were taken from, as sure or as doubtful as they were. */
  putBack(clips: readonly Clip[]): void {
    const groups = groupBy(clips, ({ former }) => former?.name ?? '');
    const says = `Put ${mentionAll(clips)} back with ${groups.size === 1 ? clips[0].former?.name : 'their speakers'}`;
    this.edit(says, (draft) => groups.forEach((own, name) => void draft.move(own, name, false)), clips);
  }

  /** The first part stays the speaker, under its `name`. An empty name leaves a part out. */
  split(speaker: Speaker, parts: readonly { clips: Clip[]; name: string }[]): void {
    const { data, model } = this.session;
    const names = [...new Set(parts.map(({ name }) => name || 'nobody'))];
    const says = `Split ${speaker.name} into ${new Intl.ListFormat('en-GB').format(names)}`;
    const isFree = (name: string): boolean =>
      !!name && !model.speakers.some((other) => other.name.normalize() === name);
    const kept = parts.some(({ name }) => name === speaker.name) ? undefined : parts.find(({ name }) => isFree(name));
    this.edit(says, (draft) => {
      const own = kept?.name ?? speaker.name;
      draft.rename(speaker, own);
      for (const { clips, name } of parts) if (name !== own) draft.move(clips, name, false);
      for (const { finding, speaker: id, key } of data.findings) {
        if (finding === 'shared-name' && id >= 0 && survivor(model.everyone[id]) === speaker) draft.dismiss(key);
      }
    });
  }

  dismiss({ key }: FindingData, says: string): void {
    this.edit(says, (draft) => draft.dismiss(key));
  }

  undo(): void {
    this.step(-1, 'Undone', this.session.history.toUndo?.says);
  }

  redo(): void {
    this.step(1, 'Redone', this.session.history.toRedo?.says);
  }

  download(): void {
    const { model, data } = this.session;
    const href = URL.createObjectURL(new Blob([correctedCsv(model.clips, data.headings)], { type: 'text/csv' }));
    el('a', { href, download: `${data.title}-corrected.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.session.change((history) => history.markDownloaded());
    tell('Give the downloaded table to voicesort cluster --known, to export or to split.');
  }

  private step(by: number, verb: string, says?: string): void {
    if (!says) return;
    this.session.change((history) => history.step(by));
    tell(`${verb}: ${says}.`);
  }

  /** `handled` are the clips that need no tick any more. */
  private edit(says: string, write: (draft: Draft) => void, handled: readonly Clip[] = []): void {
    const { session } = this;
    const draft = new Draft(session.model);
    write(draft);
    const done = new Set(handled);
    session.ticked = new Set([...session.ticked].filter((clip) => !done.has(clip)));
    if (handled.length > 1) session.picked = session.picked.filter((clip) => !done.has(clip));
    session.change((history) => draft.steps.length > 0 && history.add({ says, steps: draft.steps }));
    if (draft.steps.length > 0) tell(`${says}.`);
  }
}
