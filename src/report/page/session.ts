import type { ReportData } from '../data.js';
import { History } from './history.js';
import { type Clip, isMovable, type Model, type Speaker, survivor } from './model.js';

/** `speakers` is a view of its own only in a narrow window. A wide one shows the map beside the list. */
export type View = 'speakers' | 'map' | 'timeline' | 'doubts' | 'skipped';

/** What the user has in view and in hand. */
export class Session {
  readonly history: History;
  view: View;
  /** The clips that were found on the map or by name. They are listed above the speaker's own. */
  picked: readonly Clip[] = [];
  /** The clips that are ticked, to be moved together. */
  ticked: ReadonlySet<Clip> = new Set();
  private selectedId = -1;
  private readonly listeners: (() => void)[] = [];

  constructor(readonly data: ReportData) {
    this.history = new History(data, () => localStorage);
    const isDiarization = data.headings.includes('overlap') && this.model.clips.some(({ end }) => end);
    this.view = data.findings.length > 0 ? 'doubts' : isDiarization ? 'timeline' : 'speakers';
    // Without this, two tabs of one report would overwrite each other's edits.
    addEventListener('storage', ({ key }) => {
      if (key === this.history.key) this.change((history) => history.load());
    });
  }

  get model(): Model {
    return this.history.model;
  }

  get selected(): Speaker | undefined {
    const chosen = this.model.everyone[this.selectedId];
    return chosen && survivor(chosen).clips.length > 0 ? survivor(chosen) : this.model.speakers[0];
  }

  /** Calls `listener` now and after every change. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  show(view: View): void {
    this.view = view;
    this.announce();
  }

  select(speaker: Speaker | undefined, picked: readonly Clip[] = []): void {
    this.selectedId = speaker?.id ?? this.selectedId;
    this.picked = picked;
    this.announce();
  }

  tick(clips: Iterable<Clip>): void {
    this.ticked = new Set([...clips].filter(isMovable));
    this.announce();
  }

  change(how: (history: History) => void): void {
    // An edit can change who comes first.
    this.selectedId = this.selected?.id ?? -1;
    how(this.history);
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
