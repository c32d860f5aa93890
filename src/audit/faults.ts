// Where the names of a labelled collection disagree with its voices.

import { findCopies } from '../clustering/copies.js';
import { identity } from '../clustering/members.js';
import { inOwnOrder } from '../clustering/rows.js';
import type { Scoring } from '../embedding/embedder.js';
import { groupBy } from '../files/identity.js';
import { sigmoid } from '../numeric/logistic.js';
import { row } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { type Context, nearest } from '../search/context.js';
import { cosineOf, logOddsOf } from '../search/scoring.js';
import { standardiser } from './standardise.js';
import {
  type Labelled,
  likenessOf,
  likenessTo,
  splitInTwo,
  usualLikeness,
  type Voice,
  voiceOf,
  voicePairFeatures,
  wrongNameFeatures,
} from './voices.js';

/** A name belongs to its table: two tables may both have a `speaker-001`. */
export interface Name {
  table: number;
  text: string;
}

export interface Naming {
  names: Name[];
  /** Each clip's name. */
  nameOf: Int32Array;
}

/** Clips are rows, and names are indices. */
export interface Fault {
  kind: 'wrong-name' | 'shared-name' | 'same-person' | 'duplicate' | 'in-several-tables';
  name: number;
  clip?: number;
  otherName?: number;
  otherClip?: number;
  probability: number;
}

/** One question that was weighed, for the script that fits the weights. */
export interface Trial {
  weights: 'wrongName' | 'samePerson' | 'sharedName';
  features: number[];
  /** The clips of the two voices, or the clip and its voice. */
  sides: [number[], number[]];
}

/** A fault that is missed costs more than a listen, so findings are listed from under even odds. */
const LISTED = 0.4;
/** A fault of a whole name spoils many clips, and takes no longer to check. */
const NAME_LISTED = 0.25;
/** Whole voices are moved to another name only on better evidence. */
const LIKELY = 0.6;
/** What is usual: the likeness of the halves of one person, that to the nearest other person, and a rival name's lead. */
const USUAL = { halves: 0.6, nearest: 0.3, lead: -0.6 };
const RIVALS = 4;
/** From this likeness on, the best other name is offered as the right one. */
const FITTING = 0.55;
/** The log-odds that one name in two tables adds. */
const SAME_NAME = 5;
/** Copies differ in their speech by less than this share. */
const SAME_LENGTH = 0.1;

class Audit {
  readonly faults: Fault[] = [];
  private readonly context: Labelled;
  /** One per name, or two where a name is shared. */
  private readonly voices: Voice[] = [];
  /** The probability that a name is shared, where it is listed. */
  private readonly shared = new Map<number, number>();
  /** Pairs of names that are one person, and so no rivals for each other's clips. */
  private readonly aliases = new Set<string>();

  constructor(
    context: Context,
    private readonly naming: Naming,
    private readonly scoring: Scoring,
    private readonly onTrial?: (trial: Trial) => void,
  ) {
    const { nameOf } = naming;
    const whole = [...groupBy(nameOf.keys(), (i) => nameOf[i])].map(([name, rows]) => voiceOf(context, name, rows));
    this.context = { ...context, usual: usualLikeness(whole) };
    const splits = whole.map((voice) => splitInTwo(context, voice));
    const unusual = standardiser(
      splits.flatMap((parts) => (parts ? likenessOf(this.context, ...parts) : [])),
      USUAL.halves,
    );
    for (const [i, voice] of whole.entries()) {
      const parts = splits[i];
      const probability = parts ? sigmoid(this.weighPair('sharedName', ...parts, unusual)) : 0;
      if (probability >= NAME_LISTED) this.shared.set(voice.name, probability);
      this.voices.push(...(parts && probability >= NAME_LISTED ? parts : [voice]));
    }
  }

  async run(engine: Engine): Promise<void> {
    const { arena, points } = this.context;
    const means = arena.matrix(this.voices.length, points.cols);
    for (const [i, { mean }] of this.voices.entries()) row(means, i).set(mean.data);
    const moved = this.pairVoices(await nearest(engine, means, means, RIVALS + 2));
    for (const [name, probability] of this.shared) this.faults.push({ kind: 'shared-name', name, probability });
    const rivals = await nearest(engine, points, means, RIVALS);
    const clips = this.voices
      .filter((voice) => voice.rows.length > 1 && !moved.has(voice))
      .flatMap((voice) => voice.rows.map((clip) => ({ clip, voice, ...this.rivalOf(clip, voice, rivals[clip]) })));
    const unusual = standardiser(
      clips.map(({ lead }) => lead),
      USUAL.lead,
    );
    for (const { clip, voice, lead, otherName } of clips) {
      const features = wrongNameFeatures(this.context, clip, voice, unusual(lead));
      const probability = sigmoid(this.weigh({ weights: 'wrongName', features, sides: [[clip], voice.rows] }));
      if (probability >= LISTED)
        this.faults.push({ kind: 'wrong-name', name: voice.name, clip, otherName, probability });
    }
  }

  private weigh(trial: Trial): number {
    this.onTrial?.(trial);
    return logOddsOf(this.scoring[trial.weights], trial.features);
  }

  private weighPair(weights: Trial['weights'], a: Voice, b: Voice, unusual: (likeness: number) => number): number {
    return this.weigh({ weights, features: voicePairFeatures(this.context, a, b, unusual), sides: [a.rows, b.rows] });
  }

  /** Finds the names that are one person. Returns the parts of shared names that turn out to be another name's clips. */
  private pairVoices(neighbours: number[][]): Set<Voice> {
    const { voices, shared, faults } = this;
    const { names } = this.naming;
    const namesakes = groupBy(voices.keys(), (i) => names[voices[i].name].text);
    const candidates = neighbours.flatMap((others, i) =>
      [...others, ...(namesakes.get(names[voices[i].name].text) ?? [])].map(
        (j) => Math.min(i, j) * voices.length + Math.max(i, j),
      ),
    );
    const nearestOther = (others: number[], i: number): number =>
      Math.max(0, ...others.filter((j) => j !== i).map((j) => likenessOf(this.context, voices[i], voices[j])));
    const unusual = standardiser(neighbours.map(nearestOther), USUAL.nearest);
    const moved = new Set<Voice>();
    for (const pair of new Set(candidates)) {
      const [a, b] = [voices[Math.floor(pair / voices.length)], voices[pair % voices.length]];
      if (a.name === b.name) continue;
      const [first, second] = [names[a.name], names[b.name]];
      const probability = sigmoid(
        this.weighPair('samePerson', a, b, unusual) + (first.text === second.text ? SAME_NAME : 0),
      );
      if (probability < NAME_LISTED || this.aliases.has(`${a.name} ${b.name}`)) continue;
      const [stray, home] = shared.has(a.name) ? [a, b] : [b, a];
      const moving = probability * (shared.get(stray.name) ?? 0);
      if (first.table === second.table && moving >= LIKELY && !shared.has(home.name)) {
        const fault = { name: stray.name, otherName: home.name, probability: moving };
        for (const clip of stray.rows) faults.push({ kind: 'wrong-name', clip, ...fault });
        shared.delete(stray.name);
        moved.add(stray);
      } else {
        this.aliases.add(`${a.name} ${b.name}`).add(`${b.name} ${a.name}`);
        const kind = first.table === second.table ? 'same-person' : 'in-several-tables';
        faults.push({ kind, name: Math.min(a.name, b.name), otherName: Math.max(a.name, b.name), probability });
      }
    }
    return moved;
  }

  /** By how much the best other name fits a clip better than its own, and that name if it fits well. */
  private rivalOf(clip: number, voice: Voice, nearby: number[]): { lead: number; otherName?: number } {
    const { context } = this;
    const { name } = voice;
    const [rival] = nearby
      .map((i) => this.voices[i])
      .filter((other) => other.name !== name && !this.aliases.has(`${name} ${other.name}`))
      .map((other) => ({ name: other.name, likeness: likenessTo(context, clip, other) }))
      .sort((a, b) => b.likeness - a.likeness);
    const lead = Math.max(0, rival?.likeness ?? 0) - likenessTo(context, clip, voice, true);
    return { lead, otherName: rival?.likeness >= FITTING ? rival.name : undefined };
  }
}

/** Wrong, shared and doubled names. */
export function nameFaults(
  engine: Engine,
  context: Context,
  naming: Naming,
  scoring: Scoring,
  onTrial?: (trial: Trial) => void,
): Promise<Fault[]> {
  return context.arena.scopeAsync(async (arena) => {
    const audit = new Audit({ ...context, arena }, naming, scoring, onTrial);
    await audit.run(engine);
    return audit.faults;
  });
}

/** Each copy of a recording after the first. Its probability is the cosine of the two vectors. */
export async function duplicates(engine: Engine, context: Context, { nameOf }: Naming): Promise<Fault[]> {
  const { arena, vectors, clips, calibration } = context;
  const order = inOwnOrder(vectors, identity(vectors.rows));
  const originals = await findCopies(engine, vectors, order, new Int32Array(vectors.rows).fill(-1));
  return [...groupBy(originals.keys(), (i) => originals[i]).values()].flatMap(([first, ...copies]) =>
    copies
      .filter((clip) => Math.abs(clips[clip].speech - clips[first].speech) <= SAME_LENGTH * clips[first].speech)
      .map((clip) => ({
        kind: 'duplicate' as const,
        name: nameOf[clip],
        clip,
        otherName: nameOf[first],
        otherClip: first,
        probability: Math.min(1, cosineOf(arena, calibration, context, clip, context, first)),
      })),
  );
}
