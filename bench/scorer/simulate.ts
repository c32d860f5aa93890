// Conversations for the scorer to learn from: the frames of training clips, in made-up rooms and ways of taking turns.
import { STEP_SECONDS, type Steps, stepsOf } from '#dist/diarization/steps.js';
import { Augmenter, placeAmong } from '#dist/embedding/ivector/training/augment.js';
import type { NeuralModel } from '#dist/embedding/neural/model.js';
import { groupBy } from '#dist/files/identity.js';
import { multiply, rowRange } from '#dist/numeric/matrix.js';
import { takeLog } from '#dist/numeric/spectrum.js';
import type { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';
import type { Engine } from '#dist/runtime/engine.js';
import type { Frames } from '#dist/speech/frames.js';
import { streamClips } from '#dist/speech/scan/scan.js';
import { floorOf, SAMPLE_RATE } from '#dist/speech/settings.js';
import { sample, weighted } from '../accuracy/draws.js';
import { readCorpus } from '../corpus.js';

interface Take extends Frames {
  session?: string;
}

/** By corpus, each person's clips. */
export type People = Map<string, Take[][]>;

export interface Simulated {
  steps: Steps;
  /** Per step, the turn that fills most of it, and whose that is. */
  turns: Int32Array;
  speakers: Int32Array;
}

const FEWEST_CLIPS = 6;
/** How often each corpus is drawn, against 10 for any other, and each number of people from 1 on. */
const CORPORA: Record<string, number> = { 'crema-d': 30, librispeech: 32, crowd: 22 };
const CAST = [8, 32, 14, 12, 9, 8, 7, 7, 3, 2, 2, 2, 2, 1, 1, 1];
const FRAMES_PER_SECOND = 50;

export async function readPeople(engine: Engine, { filterbank }: NeuralModel, folder: string): Promise<People> {
  const speakers = [...groupBy(readCorpus(folder), ({ speaker }) => speaker).values()];
  const recordings = speakers.filter(({ length }) => length >= FEWEST_CLIPS).flat();
  const takes: Take[] = [];
  const clips = recordings.map(({ path }) => ({ path }));
  const request = { id: 'openingExtractor' as const, settings: { filterbank, frames: 10 * FRAMES_PER_SECOND } };
  await streamClips<Frames>(engine, clips, {}, request, (batch) => {
    for (const { index, output } of batch) if (output) takes[index] = { ...output, session: recordings[index].session };
  });
  const usable = [...recordings.keys()].filter((i) => takes[i]);
  return new Map(
    [...groupBy(usable, (i) => recordings[i].corpus ?? '')].map(([corpus, own]) => [
      corpus,
      [...groupBy(own, (i) => recordings[i].speaker).values()].map((rows) => rows.map((i) => takes[i])),
    ]),
  );
}

/** The speech of a clip, or some seconds of it. */
function excerpt(random: Random, { energies, speech }: Frames, seconds = Infinity): Frames {
  const count = Math.min(speech.length, Math.round(seconds * FRAMES_PER_SECOND));
  const first = random.next() < 0.5 ? 0 : random.below(speech.length - count + 1);
  const [from, to] = [speech[first], speech[first + count - 1] + 1];
  return {
    energies: rowRange(energies, from, to),
    speech: speech.slice(first, first + count).map((frame) => frame - from),
  };
}

interface Placed extends Frames {
  speaker: number;
  /** Its first frame in the conversation. */
  at: number;
}

/** In some conversations every clip is another person's. In others, some talk far more, and for several clips on end. */
function takeTurns(random: Random, cast: Frames[][], seconds: number): Placed[] {
  const skew = random.next() < 0.5 ? 0 : random.between(0, 1.5);
  const shares = cast.map(() => Math.exp(skew * random.normal()));
  const goesOn = random.next() < 0.35 ? 0 : 0.85 * random.next();
  const [brief, overlapping] = [0.6, 0.4].map((most) => most * random.next() ** 1.5);
  // As in a formal or edited talk, where nobody interrupts.
  const isTidy = random.next() < 0.25;
  const shortestPause = isTidy ? random.between(0.1, 0.5) : 0;
  const longestPause = shortestPause + 0.4 + 2 * random.next() ** 3;
  const unheard = cast.map((clips) => sample(random, clips, clips.length));
  const turns: Placed[] = [];
  for (let at = 0, speaker = -1; at < seconds * FRAMES_PER_SECOND; ) {
    const others = shares.map((share, i) => (i === speaker || unheard[i].length === 0 ? 0 : share));
    const stays = cast.length === 1 || (speaker >= 0 && random.next() < goesOn);
    const next = stays ? Math.max(0, speaker) : weighted(random, others);
    const clip = unheard[next]?.pop();
    if (!clip && (next < 0 || cast.length === 1)) break;
    if (!clip) continue;
    const last = turns.at(-1)?.energies.rows ?? 0;
    const interrupts = !isTidy && next !== speaker && random.next() < overlapping;
    const gap =
      FRAMES_PER_SECOND * (interrupts ? -random.between(0.2, 1.5) : random.between(shortestPause, longestPause));
    const turn = excerpt(random, clip, random.next() < brief ? random.between(0.4, 2) : Infinity);
    const start = at + Math.round(Math.max(gap, -0.7 * last));
    turns.push({ ...turn, speaker: next, at: start });
    [at, speaker] = [Math.max(at, start + turn.energies.rows), next];
  }
  return turns;
}

/** Clips as one, with their powers added. `quiet` is the power between them. */
function mixed(arena: Arena, parts: readonly Omit<Placed, 'speaker'>[], gains: number[], quiet: number): Frames {
  const { cols } = parts[0].energies;
  const power = arena.matrix(Math.max(...parts.map(({ at, energies }) => at + energies.rows)), cols);
  for (const [k, { at, energies }] of parts.entries())
    for (let i = 0; i < energies.data.length; i++) power.data[at * cols + i] += gains[k] * Math.exp(energies.data[i]);
  takeLog(arena, power.data, 1, quiet);
  const speech = Int32Array.from(new Set(parts.flatMap(({ at, speech }) => [...speech].map((frame) => at + frame))));
  return { energies: power, speech: speech.sort() };
}

/** Changes some turns all in the same way. */
function changeAlike(arena: Arena, turns: Placed[], change: (frames: Frames) => Frames): void {
  if (turns.length === 0) return;
  let end = 0;
  const parts = turns.map((turn) => {
    end += turn.energies.rows;
    return { ...turn, at: end - turn.energies.rows };
  });
  const { energies } = change(mixed(arena, parts, Array(parts.length).fill(1), 0));
  for (const [k, { at }] of parts.entries()) turns[k].energies = rowRange(energies, at, at + turns[k].energies.rows);
}

function toTelephoneBand({ energies: { cols, data } }: Frames, { filterbank }: NeuralModel): void {
  const floor = floorOf(filterbank);
  const gains = filterbank.edges.slice(1).map((hz) => 1e-6 + 1 / (1 + (280 / hz) ** 14) / (1 + (hz / 3450) ** 60));
  for (let i = 0; i < data.length; i++)
    data[i] = Math.log(floor + Math.max(0, Math.exp(data[i]) - floor) * gains[i % cols]);
}

/** Another voice: all its frequencies are so many times higher. */
function stretched(arena: Arena, frames: Frames, { filterbank }: NeuralModel, ratio: number): Frames {
  const centres = filterbank.edges.slice(1, -1);
  const map = arena.matrix(centres.length, centres.length);
  for (const [j, hz] of centres.entries()) {
    const { below, share } = placeAmong(centres, hz / ratio);
    map.data[below * map.cols + j] = 1 - share;
    map.data[(below + 1) * map.cols + j] = share;
  }
  return { ...frames, energies: multiply(arena, frames.energies, map) };
}

function drawCast(random: Random, people: People, count: number): Frames[][] {
  const corpora = [...people.keys()];
  const draw = (): Take[][] =>
    people.get(
      corpora[
        weighted(
          random,
          corpora.map((name) => CORPORA[name] ?? 10),
        )
      ],
    ) ?? [];
  const pool = random.next() < 0.1 ? [...new Set([...draw(), ...draw()])] : draw();
  // A few people need many clips each to fill some minutes.
  const offered = sample(random, pool, count < 4 ? 5 * count : 2 * count).sort((a, b) => b.length - a.length);
  const oneSession = random.next() < 0.3;
  return offered
    .slice(0, count)
    .map((takes) => takes.filter(({ session }) => !oneSession || session === takes[0].session));
}

export function simulate(arena: Arena, model: NeuralModel, people: People, random: Random): Simulated {
  const happens = (chance: number): boolean => random.next() < chance;
  const augmenter = new Augmenter(model.filterbank, random);
  const isLong = happens(0.05);
  const count = 1 + weighted(random, CAST) + (isLong && happens(0.6) ? random.below(30) : 0);
  const seconds = isLong ? random.between(500, 1800) : 330 / 20 ** (random.next() ** 5);
  const turns = takeTurns(random, drawCast(random, people, count), seconds);
  const isNarrow = happens(count === 2 ? 0.65 : 0.16);
  const [distant, sittings, manners] = [0.15, isNarrow ? 0.05 : 0.2, 0.3].map(happens);
  for (const own of groupBy(turns, ({ speaker }) => speaker).values()) {
    if (happens(0.4))
      changeAlike(arena, own, (frames) => stretched(arena, frames, model, Math.exp(random.between(-0.15, 0.15))));
    const split = (parts: number): Placed[][] => [...groupBy(own, () => random.below(parts)).values()];
    for (const some of manners && happens(0.8) ? split(2 + random.below(3)).slice(1) : [])
      changeAlike(arena, some, (frames) => augmenter.apply(arena, frames, { pitch: 1, colour: 0.4 }));
    for (const some of sittings && happens(0.6) ? split(2 + random.below(4)) : [])
      changeAlike(arena, some, (frames) =>
        augmenter.apply(arena, frames, { colour: 1, reverberation: 0.3, noise: 0.3 }),
      );
    if (distant) changeAlike(arena, own, (frames) => augmenter.apply(arena, frames, { colour: 0.3, reverberation: 1 }));
  }
  const levels = Array.from({ length: count }, () => 10 ** (random.between(-4, 4) / 10));
  const gains = turns.map(({ speaker }) => levels[speaker] * 10 ** (random.between(-1.5, 1.5) / 10));
  const room = distant || happens(0.3) ? { colour: 1, reverberation: 0.4, noise: 0.7, bandLimit: 0.15 } : {};
  const whole = augmenter.apply(arena, mixed(arena, turns, gains, floorOf(model.filterbank)), room);
  if (isNarrow) toTelephoneBand(whole, model);
  const steps = stepsOf(arena, model, { ...whole, start: 0, hop: SAMPLE_RATE / FRAMES_PER_SECOND });
  const heard = Int32Array.from(steps.starts, (start) => {
    const [from, to] = [start, start + STEP_SECONDS].map((time) => time * FRAMES_PER_SECOND);
    const shared = turns.map(({ at, energies }) => Math.min(to, at + energies.rows) - Math.max(from, at));
    return shared.indexOf(Math.max(...shared));
  });
  return { steps, turns: heard, speakers: heard.map((turn) => turns[turn].speaker) };
}
