// Conversations spliced from the clips of one labelled set, with their true turns.
import { resolve } from 'node:path';
import type { Samples } from '#dist/clip.js';
import { groupBy } from '#dist/files/identity.js';
import type { Turn } from '#dist/metrics/diarization.js';
import { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';
import { sample } from '../accuracy/draws.js';
import { RATE, toTelephoneBand } from '../accuracy/sets.js';
import { readCorpus } from '../corpus.js';
import { decodeClip } from '../decode.js';

export interface Conversation {
  audio: Samples;
  truth: Turn[];
}

/** A person's clips, without the silence at their ends, and all at one level. */
export interface Person {
  name: string;
  clips: Float32Array[];
}

const FRAME = RATE / 50;
const LEAST_CLIPS = 15;
const MOST_CLIPS = 80;
/** The shares of the turns that are cut to 0.7–2 s, and that start before the last one ends. */
const SHORT = 0.3;
const OVERLAPPING = 0.15;

function trimmed(samples: Float32Array): Float32Array {
  const powers = Array.from({ length: Math.floor(samples.length / FRAME) }, (_, i) =>
    samples.subarray(i * FRAME, (i + 1) * FRAME).reduce((sum, value) => sum + (value * value) / FRAME, 0),
  );
  const sorted = powers.toSorted((a, b) => a - b);
  const [noise, loud] = [0.05, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]);
  const isSpeech = (power: number): boolean => power > Math.max(loud / 1000, Math.min(4 * noise, loud / 10));
  const part = samples.subarray(FRAME * powers.findIndex(isSpeech), FRAME * (powers.findLastIndex(isSpeech) + 1));
  return part.map((value) => (0.1 * value) / Math.sqrt(loud));
}

/** Up to `count` of a set's people who have several clips. */
export async function castOf(
  arena: Arena,
  shared: string,
  set: string,
  random: Random,
  count: number,
): Promise<Person[]> {
  const speakers = [...groupBy(readCorpus(resolve(shared, 'corpora', set)), ({ speaker }) => speaker)];
  const chosen = sample(
    random,
    speakers.filter(([, { length }]) => length >= LEAST_CLIPS),
    count,
  );
  const cast: Person[] = [];
  for (const [name, recordings] of chosen) {
    const clips: Float32Array[] = [];
    for (const { path } of sample(random, recordings, MOST_CLIPS)) {
      clips.push(await arena.scopeAsync(async (scratch) => trimmed(await decodeClip(scratch, { path }))));
    }
    cast.push({ name, clips: clips.filter(({ length }) => length > RATE / 2) });
  }
  return cast;
}

/** No clip is heard twice, so a conversation ends early when someone has none left. */
export function splice(cast: readonly Person[], seconds: number, random: Random): Conversation {
  const samples = new Float32Array((seconds + 12) * RATE);
  const gains = cast.map(() => 10 ** (random.between(-4, 4) / 20));
  const unheard = cast.map(({ clips }) => sample(random, clips, clips.length));
  const truth: Turn[] = [];
  let [time, speaker] = [0.5, 0];
  for (; time < seconds; speaker = (speaker + 1 + random.below(Math.max(1, cast.length - 1))) % cast.length) {
    const length = random.next() < SHORT ? Math.round(RATE * random.between(0.7, 2)) : Infinity;
    const clip = unheard[speaker].pop()?.subarray(0, length);
    if (!clip) break;
    const at = Math.round(time * RATE);
    for (let i = 0; i < clip.length; i++) samples[at + i] += gains[speaker] * clip[i];
    const end = time + clip.length / RATE;
    truth.push({ speaker: cast[speaker].name, start: time, end });
    const overlaps = cast.length > 1 && random.next() < OVERLAPPING;
    time = end + (overlaps ? -Math.min((end - time) / 2, random.between(0.2, 1)) : random.between(0, 0.8));
  }
  const whole = samples.slice(0, Math.round((time + 1.5) * RATE)).map((value) => value + 1e-3 * (random.next() - 0.5));
  return { audio: { samples: whole, sampleRate: RATE }, truth };
}

/** `singing` and `acted` were each recorded in one room. */
export const SPLICED_SETS = ['audiobooks', 'crowd', 'singing', 'acted', 'talk-shows', 'prolific', 'telephone'];

/** Up to five minutes each, of 1 to 8 people or of two on the telephone, so many from every set. */
export async function conversations(
  arena: Arena,
  shared: string,
  kind: 'room' | 'call',
  each: number,
  seed: number,
): Promise<Conversation[]> {
  const all: Conversation[] = [];
  for (const [s, set] of SPLICED_SETS.entries()) {
    const random = new Random(100 * seed + s);
    const people = await castOf(arena, shared, set, random, kind === 'call' ? 2 * each : 8);
    for (let i = 0; i < each; i++) {
      const cast = sample(random, people, kind === 'call' ? 2 : 1 + ((3 * all.length + seed) % 8));
      const conversation = splice(cast, 300, random);
      if (kind === 'call') conversation.audio.samples = toTelephoneBand(arena, conversation.audio.samples);
      all.push(conversation);
    }
  }
  return all;
}

/** Thirty episodes of two minutes, each with the same two hosts and another guest. */
export async function episodes(arena: Arena, shared: string): Promise<Conversation[]> {
  const random = new Random(7);
  const [first, second, ...guests] = await castOf(arena, shared, 'audiobooks', random, 32);
  return guests.map((guest) => splice([first, second, guest], 120, random));
}
