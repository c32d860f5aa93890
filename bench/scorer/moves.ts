// The training speakers come from few rooms, and speak in few ways. So a conversation's segments are moved: toward each
// other for like voices, all alike for a shared channel, and turn by turn for sittings, manner and noise.
import { sumsOf } from '#dist/clustering/groups.js';
import { identity, sizesOf } from '#dist/clustering/members.js';
import type { Segments } from '#dist/diarization/segments.js';
import { type Matrix, row, selectRows } from '#dist/numeric/matrix.js';
import { addScaled, addToRow, dot, scale } from '#dist/numeric/vector.js';
import type { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';
import { sample } from '../accuracy/draws.js';

export interface Labelled extends Segments {
  /** Per segment, its turn, and how many of its steps are each speaker's. */
  turns: number[];
  truth: number[][];
}

/** Of the kinds in which real speakers differ, and in which one speaker's segments do. Each is as long as a window. */
export type Directions = [speakers: Matrix, segments: Matrix];

/** Its chance, and its longest step in voice and in timbre. */
type Move = [chance: number, voice: number, timbre: number];

const CHANNEL: Move = [0.5, 0.5, 0.8];
const SITTINGS: Move = [0.15, 0.7, 1];
const MANNER: Move = [0.3, 0.9, 0.9];
const NOISE: Move = [0.7, 0.5, 0.5];
const LIKE_VOICES: Move = [0.2, 0.45, 0.45];
const FEWER_SPEAKERS = 0.3;

const speakerOf = (counts: number[]): number => counts.indexOf(Math.max(...counts));

const viewsOf = (values: Float32Array, { voiceColumns, voiceShare }: Segments): [Float32Array, number][] => [
  [values.subarray(0, voiceColumns), voiceShare],
  [values.subarray(voiceColumns), 1 - voiceShare],
];

/** The mean window of each segment, and of each speaker's segments. */
function meansOf(arena: Arena, { list, sums, truth }: Labelled): [segments: Matrix, speakers: Matrix] {
  const speakers = Int32Array.from(truth, speakerOf);
  const [own, sizes] = [arena.matrix(sums.rows, sums.cols), sizesOf(speakers)];
  for (const [i, { steps }] of list.entries()) addToRow(arena, own, i, sums, i, 1 / steps);
  const means = sumsOf(arena, own, speakers, sizes.length);
  for (const [speaker, size] of sizes.entries()) scale(arena, row(means, speaker), 1 / Math.max(1, size));
  return [own, means];
}

export function directionsOf(arena: Arena, conversations: Labelled[], random: Random): Directions {
  const { cols } = conversations[0].sums;
  const out: Directions = [arena.matrix(conversations.length, cols), arena.matrix(conversations.length, cols)];
  for (const [k, talk] of conversations.entries()) {
    arena.scope((scratch) => {
      const [own, means] = meansOf(scratch, { ...talk, sums: scratch.matrix(talk.sums.rows, cols, talk.sums.data) });
      const segment = random.below(own.rows);
      addToRow(scratch, out[0], k, means, speakerOf(talk.truth[segment]));
      addToRow(scratch, out[1], k, own, segment);
      addToRow(scratch, out[1], k, out[0], k, -1);
    });
    for (const [view, share] of out.flatMap((kind) => viewsOf(row(kind, k), talk)))
      scale(arena, view, Math.sqrt(share / (dot(arena, view, view) + 1e-9)));
  }
  return out;
}

/** Sometimes only some of the speakers, with pauses where the others were. A call keeps two. */
function thinned(arena: Arena, talk: Labelled, random: Random): Labelled {
  const [people, fewest] = [talk.truth[0].length, talk.isNarrow ? 2 : 1];
  if (people < 3 || random.next() > FEWER_SPEAKERS) return talk;
  const chosen = sample(random, [...identity(people)], fewest + random.below(people - fewest));
  const isKept = talk.truth.map((counts, i) => chosen.some((speaker) => counts[speaker] > 0.7 * talk.list[i].steps));
  const kept = [...isKept.keys()].filter((i) => isKept[i]);
  if (kept.length < 4) return talk;
  return {
    ...talk,
    list: kept.map((i) => (isKept[i - 1] ? talk.list[i] : { ...talk.list[i], joins: [0, 1, 0] })),
    sums: selectRows(arena, talk.sums, kept),
    turns: kept.map((i) => talk.turns[i]),
    truth: kept.map((i) => talk.truth[i]),
  };
}

/** What each segment is moved by. */
function shiftsOf(
  arena: Arena,
  talk: Labelled,
  [own, means]: Matrix[],
  directions: Directions,
  random: Random,
): Matrix {
  const shifts = arena.matrix(own.rows, own.cols);
  const [speakers, turns] = [talk.truth.map(speakerOf), 1 + Math.max(...talk.turns)];
  const many = <T>(length: number, make: () => T): T[] => Array.from({ length }, make);
  const pick = <T>(choices: T[]): T => choices[random.below(choices.length)];
  const term = (kind: Matrix, size = 1): [Float32Array, number] => [
    row(kind, random.below(kind.rows)),
    pick([-size, size]),
  ];
  /** `prepare` draws the move, and says what it adds to each segment. */
  const move = ([chance, ...longest]: Move, prepare: () => (i: number) => [Float32Array, number][]): void => {
    if (random.next() >= chance) return;
    const [strength, termsOf] = [random.next(), prepare()];
    const sizes = longest.map((size) => strength * size * random.between(0.4, 1));
    for (let i = 0; i < own.rows; i++) {
      const views = viewsOf(row(shifts, i), talk);
      for (const [values, weight] of termsOf(i))
        for (const [v, [part]] of viewsOf(values, talk).entries())
          addScaled(arena, views[v][0], part, weight * sizes[v]);
    }
  };
  move(LIKE_VOICES, () => {
    const centre = row(sumsOf(arena, own, new Int32Array(own.rows), 1), 0);
    return (i) => [
      [row(means, speakers[i]), -1],
      [centre, 1 / own.rows],
    ];
  });
  move(CHANNEL, () => {
    const channel = term(directions[0]);
    return () => [channel];
  });
  if (!talk.isNarrow)
    move(SITTINGS, () => {
      const [count, kind] = [pick([2, 3, 6]), pick(directions)];
      const sittings = many(means.rows, () => 1.3 * random.next()).map((size) => many(count, () => term(kind, size)));
      const days = many(turns, () =>
        Math.min(count - 1, Math.floor(Math.log(1 - random.next()) / Math.log(1 - 1.5 / count))),
      );
      return (i) => [sittings[speakers[i]][days[talk.turns[i]]]];
    });
  // People change their manner in partly the same ways: by degrees, or from one style to another.
  move(MANNER, () => {
    const [count, kind, common, inStyles] = [
      pick([1, 2, 4]),
      pick(directions),
      Math.sqrt(random.next()),
      random.next() < 0.5,
    ];
    const shared = many(count, () => term(kind, Math.sqrt(common)));
    const personal = many(means.rows, () => many(count, () => term(kind, Math.sqrt(1 - common))));
    const amounts = many(turns, () => random.below(count + 1)).map((style) =>
      shared.map((_, k) => (inStyles ? 1.4 * Number(k === style) : random.normal() / Math.sqrt(count))),
    );
    return (i) =>
      [shared, personal[speakers[i]]].flatMap((terms) =>
        terms.map(([values, size], k): [Float32Array, number] => [values, size * amounts[talk.turns[i]][k]]),
      );
  });
  move(NOISE, () => {
    const noises = many(turns, () => term(directions[1]));
    return (i) => [noises[talk.turns[i]]];
  });
  return shifts;
}

/** The conversation's sums must be in the arena. They stay as they are. */
export function moved(arena: Arena, whole: Labelled, directions: Directions, random: Random): Labelled {
  const talk = thinned(arena, whole, random);
  const means = meansOf(arena, talk);
  const sums = shiftsOf(arena, talk, means, directions, random);
  for (const [i, { steps }] of talk.list.entries()) {
    addToRow(arena, sums, i, means[0], i);
    const before = viewsOf(row(means[0], i), talk);
    // As if every window had been moved, and then brought back to its length.
    for (const [v, [view, share]] of viewsOf(row(sums, i), talk).entries()) {
      const growth = dot(arena, view, view) - dot(arena, before[v][0], before[v][0]);
      scale(arena, view, steps / Math.sqrt(1 + growth / share));
    }
  }
  return { ...talk, sums };
}
