// What the user can change, each with its question and its confirmation.
import { el, nameTag, tell } from './dom.js';
import { type Clip, othersLike, type Speaker } from './model.js';
import { type Choice, pick } from './picker.js';
import type { Session } from './session.js';
import { correctedCsv } from './table.js';
import { amountOf, fileOf } from './words.js';

const MOST_CHOICES = 50;

/** The speakers whose names hold the text, an exact match first. */
export function matching(speakers: readonly Speaker[], typed: string): Speaker[] {
  const wanted = typed.normalize().toLowerCase();
  const found = speakers.filter(({ name }) => name.normalize().toLowerCase().includes(wanted));
  return found.sort((a, b) => Number(isNamed(b, typed)) - Number(isNamed(a, typed)));
}

const isNamed = ({ name }: Speaker, typed: string): boolean => name.normalize() === typed;

export class Actions {
  constructor(private readonly session: Session) {}

  rename(speaker: Speaker): void {
    const renameTo = (to: string): void => {
      this.session.edit({ rename: speaker.name, to });
      tell(`Renamed ${speaker.name} to ${to}.`);
    };
    pick(`Rename ${speaker.name}`, 'New name', (typed) => {
      const owner = this.session.model.speakers.find((other) => isNamed(other, typed));
      if (!typed || owner === speaker) return [];
      if (!owner) return [{ label: `Rename to “${typed}”`, choose: () => renameTo(typed) }];
      return [{ label: `Merge into “${typed}”`, note: 'the name is in use', choose: () => this.merge(speaker, owner) }];
    });
  }

  askMerge(speaker: Speaker): void {
    const likely = othersLike(speaker).map((other) => other.speaker);
    pick(`Merge ${speaker.name} into…`, 'Find a speaker', (typed) =>
      this.others(speaker, likely, typed, (other) => this.merge(speaker, other)),
    );
  }

  /** The name of `into` stays, unless only `speaker` has a name that someone gave it. */
  merge(speaker: Speaker, into: Speaker): void {
    const numbered = ({ name }: Speaker): boolean => /^speaker-\d+$/.test(name);
    const [from, to] = numbered(into) && !numbered(speaker) ? [into.name, speaker.name] : [speaker.name, into.name];
    this.session.edit({ rename: from, to });
    tell(`Merged ${from} into ${to}.`);
  }

  askMove(clip: Clip): void {
    pick(`Move ${clip.file} to…`, 'Find a speaker, or type a new name', (typed) => {
      const likely = clip.runnerUp?.clips.length ? [clip.runnerUp] : [];
      const choices = this.others(clip.speaker, likely, typed, ({ name }) => this.move(clip, name));
      if (this.session.model.speakers.some((speaker) => isNamed(speaker, typed))) return choices;
      const last = typed ? { label: `New speaker “${typed}”` } : { label: 'Nobody', note: 'leave the clip out' };
      // Without a name to look for, the list is long and its end is out of sight.
      return choices.toSpliced(typed ? choices.length : 1, 0, { ...last, choose: () => this.move(clip, typed) });
    });
  }

  move(clip: Clip, to: string): void {
    this.session.edit({ move: clip.index, to });
    if (!to) tell(`Left out ${fileOf(clip)}.`);
    else tell(to === clip.speaker?.name ? `Kept ${fileOf(clip)} with ${to}.` : `Moved ${fileOf(clip)} to ${to}.`);
  }

  undo(): void {
    if (this.session.edits.length === 0) return;
    this.session.undo();
    tell('Undid the last edit.');
  }

  download(): void {
    const { model, data } = this.session;
    const href = URL.createObjectURL(new Blob([correctedCsv(model.clips, data.headings)], { type: 'text/csv' }));
    el('a', { href, download: `${data.title}-corrected.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    tell('Give the downloaded table to voicesort cluster --known, to export or to split.');
  }

  private others(own: Speaker | undefined, likely: Speaker[], typed: string, take: (other: Speaker) => void): Choice[] {
    const speakers = [...new Set([...likely, ...this.session.model.speakers])].filter((speaker) => speaker !== own);
    return matching(speakers, typed)
      .slice(0, MOST_CHOICES)
      .map((speaker) => ({
        label: nameTag(speaker),
        note: `${likely.includes(speaker) ? 'sounds alike · ' : ''}${amountOf(speaker)}`,
        choose: () => take(speaker),
      }));
  }
}
