// The dialog that proposes a speaker's parts, to hear, name and accept.
import { byId, el, focus, listItem, span } from './dom.js';
import type { Clip, Speaker } from './model.js';
import { freshNames, meansNobody, named, tidy } from './names.js';
import { proposeSplit } from './parts.js';
import { close } from './picker.js';
import { stop } from './player.js';
import { nearNameHint } from './questions.js';
import { type Page, playButton } from './rows.js';
import { amountOf, counted, dotted } from './words.js';

const SAMPLES = 4;

const dialog = byId<HTMLDialogElement>('split');
dialog.addEventListener('close', stop);

export function askSplit({ session, actions }: Page, speaker: Speaker): void {
  const { speakers, everyone } = session.model;
  const proposal = proposeSplit(session.data, speaker);
  const others = speakers.filter((other) => other !== speaker);
  let { count } = proposal;
  let parts: { clips: Clip[]; field: HTMLInputElement }[] = [];

  const nameIn = (field: HTMLInputElement): string => {
    const typed = tidy(field.value);
    return named(speakers, typed)?.name ?? (meansNobody(typed) ? '' : typed || field.placeholder);
  };

  function partItem({ clips, field }: (typeof parts)[number], i: number): HTMLElement {
    const amount = amountOf({ clips, speech: clips.reduce((sum, { speech }) => sum + speech, 0) });
    const note = span('note', amount);
    field.oninput = () => {
      const name = nameIn(field);
      const fate = name ? named(others, name.normalize()) && `joins ${name}` : 'left out';
      note.textContent = dotted(amount, fate || nearNameHint(others, name));
    };
    const tint = { id: i === 0 ? speaker.id : everyone.length + i - 1 };
    const plays = samplesOf(clips).map((clip) => playButton(clip, undefined, tint));
    return listItem(i, 'part', span('label', field, note), span('samples', ...plays));
  }

  function draw(by: number): void {
    count = Math.max(2, Math.min(proposal.most, count + by));
    const [fresh, before] = [freshNames(everyone), parts];
    parts = proposal.parts(count).map((clips, i) => {
      const placeholder = i === 0 ? speaker.name : fresh();
      // A name that was typed stays with the clip that was heard first.
      const own = new Set(clips);
      const value = before.find((part) => own.has(samplesOf(part.clips)[0]))?.field.value ?? '';
      return {
        clips,
        field: el('input', { placeholder, value, ariaLabel: `Name of part ${i + 1}`, spellcheck: false }),
      };
    });
    byId('split-count').textContent = counted(parts.length, 'part');
    byId('split-parts').replaceChildren(...parts.map(partItem));
    byId<HTMLButtonElement>('split-accept').disabled = parts.length < 2;
  }

  byId('split-title').textContent = `Split ${speaker.name}`;
  byId('split-fewer').onclick = () => draw(-1);
  byId('split-more').onclick = () => draw(1);
  byId('split-form').onsubmit = (event) => {
    event.preventDefault();
    close(dialog);
    actions.split(
      speaker,
      parts.map(({ clips, field }) => ({ clips, name: nameIn(field) })),
    );
  };
  draw(0);
  dialog.showModal();
  focus(dialog.querySelector<HTMLElement>('.play:enabled'));
}

/** Clips from all over a part, so that a second voice in it would be heard. */
function samplesOf(clips: readonly Clip[]): Clip[] {
  const count = Math.min(SAMPLES, clips.length);
  return Array.from({ length: count }, (_, i) => clips[Math.floor(((i + 0.5) * clips.length) / count)]);
}
