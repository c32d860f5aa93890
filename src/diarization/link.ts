// One name per person across recordings: each recording's speakers are clustered like clips, and then two speakers of
// one recording are never left under one name.
import type { ScannedClip } from '../clip.js';
import type { GroupOptions } from '../clustering/cluster.js';
import type { Grouping } from '../clustering/grouping.js';
import { groupVectors } from '../clustering/passes.js';
import { UNCALIBRATED } from '../clustering/tuning.js';
import { groupBy } from '../files/identity.js';
import type { Matrix } from '../numeric/matrix.js';
import { addToRow, dotOfRows, normaliseRows } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Engine } from '../runtime/engine.js';

export interface LinkOptions extends GroupOptions {
  /** One per row of the vectors. A clip that is no turn, such as a known example, is a recording's only speaker. */
  clips: readonly ScannedClip[];
  /** The user has said how many speakers each recording has. */
  counted?: boolean;
}

/** Where more than this share of a group's recordings have it twice, it is several people who share a studio. */
const COMMON = 1 / 3;
const ROUNDS = 4;
const LINKING = {
  /** A recording's speaker is a mean over many windows, and such means are more alike than clips: the threshold rises. */
  share: 1.5,
  /** Two speakers of a recording may be one person from this cosine on, if the group is in so many recordings. */
  same: 0.65,
  recordings: 3,
};
/** The confidence of a speaker whom the clustering put with another of the same recording. */
const PARTED = 0.7;

/** The name that has most of these turns' named speech, or −1. */
function nameOf(turns: number[], { known, clips }: LinkOptions): number {
  const named = groupBy(turns, (turn) => known?.[turn] ?? -1);
  named.delete(-1);
  const seconds = ([, own]: [number, number[]]): number => own.reduce((sum, turn) => sum + clips[turn].speech, 0);
  return [...named].sort((a, b) => seconds(b) - seconds(a))[0]?.[0] ?? -1;
}

/**
 * Deals a group's speakers to as many parts as any recording needs, each recording's to different ones: spherical
 * k-means with one-to-one assignments. Part 0 keeps the group's name, and its named speakers. Returns each one's part.
 */
function partGroup(arena: Arena, vectors: Matrix, recordings: number[][], named: Int32Array): Map<number, number> {
  const fullest = recordings.reduce((a, b) => (b.length > a.length ? b : a));
  const isCommon = recordings.filter(({ length }) => length > 1).length > COMMON * recordings.length;
  const anchors = recordings.flat().filter((speaker) => named[speaker] >= 0);
  const whole = anchors.length > 0 ? anchors : recordings.flat();
  const centres = arena.matrix(fullest.length, vectors.cols);
  for (const speaker of whole) addToRow(arena, centres, 0, vectors, speaker);
  const fit = (speaker: number, part: number): number =>
    named[speaker] >= 0 && part === 0 ? Infinity : dotOfRows(arena, vectors, speaker, centres, part);
  const byFit = (own: number[]): number[] => own.toSorted((a, b) => fit(b, 0) - fit(a, 0) || 0);
  let next = 0;
  if (!isCommon) return new Map(recordings.flatMap((own) => byFit(own).map((speaker, i) => [speaker, i && ++next])));

  let parts = new Map(byFit(fullest).map((speaker, part) => [speaker, part]));
  for (let round = 0; round < ROUNDS; round++) {
    centres.data.fill(0);
    for (const [speaker, part] of parts) addToRow(arena, centres, part, vectors, speaker);
    normaliseRows(arena, centres);
    parts = new Map();
    for (const own of recordings) {
      const pairs = own.flatMap((speaker) => fullest.map((_, part) => ({ speaker, part, fit: fit(speaker, part) })));
      const taken = new Set<number>();
      for (const { speaker, part } of pairs.sort((a, b) => b.fit - a.fit || 0)) {
        if (parts.has(speaker) || taken.has(part)) continue;
        parts.set(speaker, part);
        taken.add(part);
      }
    }
  }
  return parts;
}

/** Changes `grouping` so that no recording has a speaker twice, as far as `most` speakers allow. */
function keepApart(
  arena: Arena,
  vectors: Matrix,
  { labels, confidence, runnerUp }: Grouping,
  { recordingOf, named, most, counted }: { recordingOf: string[]; named: Int32Array; most: number; counted?: boolean },
): void {
  const groups = groupBy(labels.keys(), (speaker) => labels[speaker]);
  let [count, free] = [groups.size, 1 + labels.reduce((a, b) => Math.max(a, b), 0)];
  for (const [label, speakers] of groups) {
    const recordings = [...groupBy(speakers, (speaker) => recordingOf[speaker]).values()];
    const cosines = recordings.flatMap(([first, ...rest]) =>
      rest.map((other) => dotOfRows(arena, vectors, first, vectors, other)),
    );
    const isOnePerson =
      !counted &&
      recordings.length >= LINKING.recordings &&
      cosines.reduce((a, b) => a + b, 0) >= LINKING.same * cosines.length;
    if (cosines.length === 0 || isOnePerson) continue;
    const parts = arena.scope((scratch) => partGroup(scratch, vectors, recordings, named));
    const moved = [...parts].filter(([speaker, part]) => part > 0 && named[speaker] < 0);
    const added = new Set(moved.map(([, part]) => part)).size;
    if (count + added > most) continue;
    for (const [speaker, part] of moved) {
      [labels[speaker], runnerUp[speaker]] = [free + part, label];
      confidence[speaker] = Math.min(confidence[speaker], PARTED);
    }
    count += added;
    free += speakers.length;
  }
}

/** Groups turns, each with the others of its speaker in its recording. */
export async function linkTurns(engine: Engine, vectors: Matrix, options: LinkOptions): Promise<Grouping> {
  const { clips, known, speakers: exact, minSpeakers, maxSpeakers } = options;
  const keyOf = (turn: number): string => {
    const { path, channel, local } = clips[turn];
    return local ? [path, channel, local.recording].join('\0') : String(turn);
  };
  const speakers = [...groupBy(clips.keys(), (turn) => `${keyOf(turn)}\0${clips[turn].local?.speaker}`).values()];
  const named = Int32Array.from(speakers, (turns) => nameOf(turns, options));
  const names = new Set(known?.filter((name) => name >= 0)).size;
  // The count parts what was one speaker in a recording: only single turns can say how.
  const possible = names + named.filter((name) => name < 0).length;
  if (possible < (exact ?? minSpeakers ?? 0)) return groupVectors(engine, vectors, options);

  const linked = await engine.arena.scopeAsync(async (scratch) => {
    const sums = scratch.matrix(speakers.length, vectors.cols);
    const summaries = speakers.map((turns, speaker) => {
      let speech = 0;
      for (const turn of turns) {
        addToRow(
          scratch,
          sums,
          speaker,
          vectors,
          turn,
          Math.max(0.01, clips[turn].speech - (clips[turn].overlap ?? 0)),
        );
        speech += clips[turn].speech;
      }
      return { speech, bandwidth: clips[turns[0]].bandwidth };
    });
    normaliseRows(scratch, sums);
    const own = { ...UNCALIBRATED, ...options.calibration?.clustering };
    const clustering = { ...own, share: LINKING.share * own.share, steady: LINKING.share * own.steady };
    const how = {
      ...options,
      calibration: { ...options.calibration, clustering },
      clips: summaries,
      known: named,
      knownWeights: undefined,
      names,
    };
    const grouping = await groupVectors(engine, sums, how);
    const recordingOf = speakers.map(([turn]) => keyOf(turn));
    keepApart(scratch, sums, grouping, {
      recordingOf,
      named,
      most: exact ?? maxSpeakers ?? Infinity,
      counted: options.counted,
    });
    return grouping;
  });
  const speakerOf = new Int32Array(clips.length);
  for (const [speaker, turns] of speakers.entries()) for (const turn of turns) speakerOf[turn] = speaker;
  return {
    labels: speakerOf.map((speaker) => linked.labels[speaker]),
    runnerUp: speakerOf.map((speaker) => linked.runnerUp[speaker]),
    confidence: Float32Array.from(speakerOf, (s, turn) => linked.confidence[s] * (clips[turn].local?.posterior ?? 1)),
  };
}
