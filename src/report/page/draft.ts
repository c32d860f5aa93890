import { type Clip, type Model, NOBODY, type Speaker, type Step } from './model.js';

/** Collects the steps of one edit. Speakers are given by name, and made if the name is new. */
export class Draft {
  readonly steps: Step[] = [];
  private readonly ids = new Map<string, number>();
  private nextId: number;

  constructor({ everyone, speakers }: Model) {
    // An emptied speaker keeps its place on the map, for clips that come back.
    for (const { name, id, mergedInto } of [...everyone, ...speakers])
      if (!mergedInto) this.ids.set(name.normalize(), id);
    this.nextId = everyone.length;
  }

  rename({ id, name: old }: Speaker, name: string): this {
    if (this.ids.get(old.normalize()) === id) this.ids.delete(old.normalize());
    this.ids.set(name.normalize(), id);
    this.steps.push({ speaker: id, name });
    return this;
  }

  merge(speaker: Speaker, into: Speaker): this {
    if (this.ids.get(speaker.name.normalize()) === speaker.id) this.ids.delete(speaker.name.normalize());
    this.steps.push({ speaker: speaker.id, into: into.id });
    return this;
  }

  /** An empty name leaves the clips out. */
  move(clips: readonly Clip[], name: string, checked: boolean): this {
    if (clips.length === 0) return this;
    const to = name ? this.idOf(name) : NOBODY;
    this.steps.push({ clips: clips.map(({ index }) => index), to, checked });
    return this;
  }

  dismiss(key: string): this {
    this.steps.push({ dismiss: key });
    return this;
  }

  private idOf(name: string): number {
    const known = this.ids.get(name.normalize());
    if (known !== undefined) return known;
    this.ids.set(name.normalize(), this.nextId);
    this.steps.push({ speaker: this.nextId, name });
    return this.nextId++;
  }
}
