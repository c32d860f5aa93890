// The questions that come before an edit: which name, or which speaker.
import { type Actions, mergeOrder } from './actions.js';
import { nameTag } from './dom.js';
import { type Clip, othersLike, type Speaker } from './model.js';
import { fold, freshNames, matching, meansNobody, named, namesakes } from './names.js';
import { type Choice, pick } from './picker.js';
import type { Session } from './session.js';
import { amountOf, counted, dotted, mentionAll } from './words.js';

const MOST_CHOICES = 50;

/** Warns of a name that differs from another only in case or accents. */
export function nearNameHint(speakers: readonly Speaker[], typed: string): string | undefined {
  const [near] = namesakes(speakers, typed);
  return near && near.name.normalize() !== typed ? `There is already a speaker called “${near.name}”.` : undefined;
}

export class Questions {
  constructor(
    private readonly session: Session,
    private readonly actions: Actions,
  ) {}

  rename(speaker: Speaker): void {
    const { actions } = this;
    const others = this.session.model.speakers.filter((other) => other !== speaker);
    const choices = (typed: string): Choice[] => {
      if (!typed || typed === speaker.name.normalize()) return [];
      const merges = namesakes(others, typed).map((other) => ({
        label: `Merge into “${other.name}”`,
        note: amountOf(other),
        choose: () => actions.merge(speaker, other),
      }));
      if (named(others, typed)) return merges;
      if (meansNobody(typed)) return [this.nobody(speaker.clips), ...merges];
      return [{ label: `Rename to “${typed}”`, choose: () => actions.rename(speaker, typed) }, ...merges];
    };
    const hint = (typed: string): string | undefined => nearNameHint(others, typed);
    pick({ title: `Rename ${speaker.name}`, placeholder: 'New name', value: speaker.name, choices, hint });
  }

  merge(speaker: Speaker): void {
    const likely = othersLike(speaker).map((other) => other.speaker);
    const others = this.inOrder(likely).filter((other) => other !== speaker);
    const choices = (typed: string): Choice[] =>
      matching(others, typed)
        .slice(0, MOST_CHOICES)
        .map((other) => {
          const [from, into] = mergeOrder(speaker, other);
          const note = dotted(into === speaker && `becomes ${speaker.name}`, noteOn(other, likely));
          return { label: nameTag(other), note, choose: () => this.actions.merge(from, into) };
        });
    const hint = (typed: string): string => (matching(others, typed).length > 0 ? '' : 'No speaker has that name.');
    pick({ title: `Merge ${speaker.name} with…`, placeholder: 'Find a speaker', choices, hint });
  }

  /** Enter takes the name as typed. A name that merely holds it takes a click or an arrow key. */
  move(clips: readonly Clip[]): void {
    const { model } = this.session;
    const likely = likelyFor(clips);
    const all = this.inOrder(likely);
    const others = all.filter(
      (speaker) => speaker !== clips[0].speaker || clips.some((clip) => clip.speaker !== speaker),
    );
    const moveTo = (name: string) => (): void => this.actions.move(clips, name);
    const speakerChoice = (speaker: Speaker): Choice => ({
      label: nameTag(speaker),
      note: noteOn(speaker, likely),
      choose: moveTo(speaker.name),
    });
    const newChoice = (name: string): Choice => ({ label: `New speaker “${name}”`, choose: moveTo(name) });
    const choices = (typed: string): Choice[] => {
      const same = typed ? namesakes(all, typed) : likely.slice(0, 1);
      const rest = matching(others, typed).filter((speaker) => !same.includes(speaker));
      const nobody = 'nobody'.startsWith(fold(typed)) ? [this.nobody(clips)] : [];
      const fresh = named(all, typed) || meansNobody(typed) ? [] : [newChoice(typed || freshNames(model.everyone)())];
      return [...same.map(speakerChoice), ...fresh, ...nobody, ...rest.slice(0, MOST_CHOICES).map(speakerChoice)];
    };
    const hint = (typed: string): string | undefined => (/^\d+$/.test(typed) ? '' : nearNameHint(all, typed));
    pick({ title: `Move ${mentionAll(clips)} to…`, placeholder: 'Find a speaker, or type a new name', choices, hint });
  }

  private nobody(clips: readonly Clip[]): Choice {
    const note = `leave ${clips.length === 1 ? 'the clip' : counted(clips.length, 'clip')} out`;
    return { label: 'Nobody', note, choose: () => this.actions.leaveOut(clips) };
  }

  private inOrder(likely: readonly Speaker[]): Speaker[] {
    return [...new Set([...likely, ...this.session.model.speakers])];
  }
}

function noteOn(speaker: Speaker, likely: readonly Speaker[]): string {
  return dotted(likely.includes(speaker) && 'sounds alike', amountOf(speaker));
}

/** The runner-up of most of the clips. */
function likelyFor(clips: readonly Clip[]): Speaker[] {
  const votes = new Map<Speaker, number>();
  for (const { runnerUp } of clips) if (runnerUp?.clips.length) votes.set(runnerUp, (votes.get(runnerUp) ?? 0) + 1);
  return [...votes].filter(([, count]) => 2 * count > clips.length).map(([speaker]) => speaker);
}
