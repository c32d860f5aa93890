// What the user has decided, by clip, so that it holds for another result in which speakers and indices differ.
import { LEFT_OUT } from '../../clip.js';
import { mix } from '../../random.js';
import { Draft } from './draft.js';
import { type Clip, isMovable, type Model, type Speaker, type Step, survivor } from './model.js';
import { freshNames, numberIn } from './names.js';

/** One speaker. Lists of clips are their keys, joined. */
interface Entry {
  name: string;
  /** Whether its `members` stay with it wherever clustering puts them. Otherwise they only serve to recognise it. */
  shaped: boolean;
  /** Without those that the user moved here. */
  members: string;
  /** The number of clips that each of the `members` stands for. */
  weight: number;
  checked: string;
}

export interface Ledger {
  entries: Entry[];
  leftOut: string;
  dismissed: string[];
}

const KEY_LENGTH = 9;
/** The clips that are stored of a speaker that the user has not shaped. */
const SAMPLE = 12;

const keys = new WeakMap<Clip, string>();

/** A 46-bit hash of the clip's file and part, since browsers store only about 5 MB. */
function keyOf(clip: Clip): string {
  let key = keys.get(clip);
  if (key) return key;
  const text = `${clip.folder.path}${clip.file}\0${clip.start ?? 0}\0${clip.end}\0${clip.channel}`;
  let [low, high] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    low = mix(low + text.charCodeAt(i));
    high = mix(high ^ low);
  }
  key = ((high >>> 18) * 2 ** 32 + low).toString(36).padStart(KEY_LENGTH, '0');
  keys.set(clip, key);
  return key;
}

const joined = (clips: readonly Clip[]): string => clips.map(keyOf).join('');
const keysIn = (list: string): string[] => list.match(new RegExp(`.{${KEY_LENGTH}}`, 'g')) ?? [];

/** `absent` has the decisions on clips that this result lacks. They wait for a result that has them. */
export function ledgerOf({ clips, speakers, everyone, dismissed }: Model, absent?: Ledger): Ledger {
  const entries = speakers.map(({ name, shaped, clips }): Entry => {
    const own = clips.filter(
      ({ checked, origin, speaker }) => !checked || (origin >= 0 && survivor(everyone[origin]) === speaker),
    );
    const step = shaped ? 1 : Math.ceil(own.length / SAMPLE);
    const members = own.filter((_, i) => i % step === 0);
    const checked = joined(clips.filter(({ checked }) => checked));
    return { name, shaped, members: joined(members), weight: own.length / members.length || 1, checked };
  });
  for (const entry of absent?.entries ?? []) {
    const same =
      numberIn(entry.name) === undefined && entries.find(({ name, shaped }) => shaped && name === entry.name);
    if (same) Object.assign(same, { members: same.members + entry.members, checked: same.checked + entry.checked });
    else entries.push(entry);
  }
  const leftOut = joined(clips.filter(({ status }) => status === LEFT_OUT)) + (absent?.leftOut ?? '');
  return { entries, leftOut, dismissed: [...new Set([...dismissed, ...(absent?.dismissed ?? [])])] };
}

/**
 * The steps that repeat the ledger's decisions on an unedited model, and what is left of the ledger. `isNewer` tells
 * the names that came from a table which the user wrote after these decisions.
 */
export function carryOver(
  ledger: Ledger,
  model: Model,
  isNewer: (name: string) => boolean,
): { steps: Step[]; absent: Ledger } {
  const byKey = new Map(model.clips.filter(isMovable).map((clip) => [keyOf(clip), clip]));
  const present = (list: string): Clip[] => keysIn(list).flatMap((key) => byKey.get(key) ?? []);
  const missing = (list: string): string =>
    keysIn(list)
      .filter((key) => !byKey.has(key))
      .join('');
  const found = ledger.entries.map((entry) => ({
    ...entry,
    members: present(entry.members),
    checked: present(entry.checked),
  }));

  const fresh = freshNames(model.everyone);
  const wanted = new Map(model.speakers.map((speaker) => [speaker, speaker.name]));
  const shaped = new Set<Speaker>();
  const names = heirsOf(found).map((heirs, i) => {
    const entry = found[i];
    const own = heirs[0]?.name;
    const given = numberIn(entry.name) === undefined;
    // Numbers mean nothing from one result to the next.
    if (own && (!given || !entry.shaped || isNewer(own))) entry.name = own;
    else if (!given && entry.checked.length + (entry.shaped ? entry.members.length : 0) > 0) entry.name = fresh();
    for (const heir of entry.shaped ? heirs : []) {
      wanted.set(heir, entry.name);
      shaped.add(heir);
    }
    return entry.name;
  });

  const draft = new Draft(model);
  const holders = new Map<string, Speaker>();
  for (const [speaker, name] of wanted) {
    const holder = holders.get(name);
    if (holder) draft.merge(speaker, holder);
    else holders.set(name, speaker);
  }
  for (const [name, speaker] of holders) if (shaped.has(speaker) || name !== speaker.name) draft.rename(speaker, name);
  for (const [i, entry] of found.entries()) {
    const strays = entry.members.filter(({ speaker }) => speaker && wanted.get(speaker) !== names[i]);
    draft.move(entry.shaped ? strays : [], names[i], false).move(entry.checked, names[i], true);
  }
  draft.move(
    present(ledger.leftOut).filter(({ speaker }) => speaker),
    '',
    true,
  );

  const entries = ledger.entries
    .map((entry) => ({
      ...entry,
      members: entry.shaped ? missing(entry.members) : '',
      checked: missing(entry.checked),
    }))
    .filter(({ members, checked }) => members || checked);
  return { steps: draft.steps, absent: { entries, leftOut: missing(ledger.leftOut), dismissed: ledger.dismissed } };
}

/** For each entry, the new speakers in which it has more clips than any other entry, with the most first. */
function heirsOf(entries: readonly { members: Clip[]; checked: Clip[]; weight: number }[]): Speaker[][] {
  const winners = new Map<Speaker, { entry: number; votes: number }>();
  for (const [entry, { members, checked, weight }] of entries.entries()) {
    const tally = new Map<Speaker, number>();
    const count = ({ speaker }: Clip, votes: number): unknown =>
      speaker && tally.set(speaker, (tally.get(speaker) ?? 0) + votes);
    for (const clip of members) count(clip, weight);
    // Clips that were moved here only name a speaker that nobody else claims, or they would take the rest along.
    for (const clip of checked) count(clip, 1e-9);
    for (const [speaker, votes] of tally) {
      if (votes > (winners.get(speaker)?.votes ?? 0)) winners.set(speaker, { entry, votes });
    }
  }
  const heirs = entries.map((): Speaker[] => []);
  for (const [speaker, { entry }] of [...winners].sort(([, a], [, b]) => b.votes - a.votes)) heirs[entry].push(speaker);
  return heirs;
}
