// Prints the table of docs/diarization.md, and fails if a figure misses its limit.
// Usage: npm run accuracy:diarization [-- --shared FOLDER] [--music FOLDER]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { encodeWav } from '#dist/audio/encode.js';
import { OK, type ResultRow, SEVERAL_VOICES } from '#dist/clip.js';
import { diarize, embed, exportClips, readResult } from '#dist/index.js';
import { type DiarizationScores, scoreTurns, type Turn } from '#dist/metrics/diarization.js';
import { Random } from '#dist/random.js';
import { Arena } from '#dist/runtime/arena.js';
import { type Check, printChecks } from '../accuracy/checks.js';
import { sample } from '../accuracy/draws.js';
import { RATE } from '../accuracy/sets.js';
import { mean } from '../corpus.js';
import { COLLAR, meetingsOf, turnsIn } from './meetings.js';
import { type Conversation, castOf, conversations, episodes, SPLICED_SETS } from './splice.js';

const text = { type: 'string' } as const;
const { shared = '../shared', music } = parseArgs({ options: { shared: text, music: text } }).values;
const arena = Arena.create();
const work = mkdtempSync(join(tmpdir(), 'voicesort-diarization-'));

const inCommon = (a: Omit<Turn, 'speaker'>, b: Turn): number =>
  Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

function saved(name: string, spliced: Conversation[]): Files {
  return spliced.map(({ audio, truth }, i) => {
    const path = join(work, `${name}-${i}.wav`);
    writeFileSync(path, encodeWav(audio.samples, RATE));
    return { path, truth };
  });
}

type Files = { path: string; truth: Turn[] }[];

const scoresOf = (files: Files, rows: ResultRow[]): DiarizationScores =>
  scoreTurns(
    files.map(({ path, truth }) => ({ truth, found: turnsIn(rows, path) })),
    COLLAR,
  );

async function scored(files: Files, speakersPerFile?: number): Promise<DiarizationScores & { rows: ResultRow[] }> {
  const { rows } = await diarize(
    files.map(({ path }) => path),
    { speakersPerFile },
  );
  return { rows, ...scoresOf(files, rows) };
}

/** Those that are not from the two sets that were each recorded in one room. */
const ownMicrophones = (files: Files): Files =>
  files.filter(
    (_, i) => !['singing', 'acted'].includes(SPLICED_SETS[Math.floor((i * SPLICED_SETS.length) / files.length)]),
  );

/** The share of the exported clips with over 0.3 s of a second voice, and the share of the speech that is in them. */
async function exported(files: Files, rows: ResultRow[]): Promise<[number, number]> {
  await exportClips(rows, join(work, 'clips'));
  const clips = readResult(join(work, 'clips/clips.csv')).map(({ extra = {} }) => {
    const span = { start: Number(extra.source_start), end: Number(extra.source_end) };
    const { truth = [] } = files.find(({ path }) => basename(path) === basename(String(extra.source))) ?? {};
    const speakers = [...new Set(truth.map(({ speaker }) => speaker))];
    const seconds = speakers.map((name) =>
      total(truth.map((turn) => (turn.speaker === name ? inCommon(span, turn) : 0))),
    );
    return { own: Math.max(...seconds), others: total(seconds) - Math.max(...seconds) };
  });
  const speech = total(files.flatMap(({ truth }) => truth.map(({ start, end }) => end - start)));
  return [mean(clips.map(({ others }) => Number(others > 0.3))), total(clips.map(({ own }) => own)) / speech];
}

/** The share of clips that are flagged, when each joins two clips of so many people. */
async function flagged(people: 1 | 2): Promise<number> {
  const pairs = [];
  for (const [seed, set] of SPLICED_SETS.entries()) {
    const random = new Random(seed);
    const cast = await castOf(arena, shared, set, random, 8);
    for (let i = 0; i < 50; i++) {
      const chosen = sample(random, cast, people);
      const [a, b] =
        people === 1
          ? sample(random, chosen[0].clips, 2)
          : chosen.map(({ clips }) => clips[random.below(clips.length)]);
      const samples = new Float32Array(a.length + b.length + RATE / 5);
      samples.set(a);
      samples.set(b, samples.length - b.length);
      pairs.push({ samples, sampleRate: RATE });
    }
  }
  return mean((await embed(pairs)).clips.map(({ status }) => Number(status === SEVERAL_VOICES)));
}

/** Of 10 s clips from the first minute of each piece, and of those minutes. */
async function musicChecks(folder: string): Promise<Check[]> {
  const paths = (await embed(folder, { model: 'ivector' })).clips
    .filter(({ duration }) => duration > 60)
    .map(({ path }) => path);
  const clips = paths.flatMap((path) => [0, 10, 20, 30, 40, 50].map((start) => ({ path, start, end: start + 10 })));
  const { rows } = await diarize(paths.map((path) => ({ path, start: 0, end: 60 })));
  const seconds = total(rows.map(({ status, duration }) => (status === OK ? duration : 0)));
  return [
    [
      'Instrumental clips that `cluster` gives a speaker',
      mean((await embed(clips)).clips.map(({ status }) => Number(status === OK))),
      { most: 0.05 },
    ],
    ['Instrumental seconds that `diarize` gives a speaker', seconds / (60 * paths.length), { most: 0.05 }],
  ];
}

try {
  const meetings = meetingsOf(shared);
  const rooms = saved('room', await conversations(arena, shared, 'room', 3, 2));
  const [inMeetings, inRooms] = [await scored(meetings), await scored(rooms)];
  const calls = saved('call', await conversations(arena, shared, 'call', 2, 2));
  const inCalls = await scored(calls);
  const inEpisodes = await scored(saved('episode', await episodes(arena, shared)));
  const [mixed, kept] = await exported(rooms, inRooms.rows);
  const errors = (name: string, scores: DiarizationScores, most: number): Check => {
    const [missed, invented, confused] = [scores.missedSpeech, scores.falseAlarm, scores.confusion].map((rate) =>
      rate.toFixed(3),
    );
    return [
      `${name}: error (missed ${missed}, false alarm ${invented}, confusion ${confused})`,
      scores.diarizationErrorRate,
      { most },
    ];
  };
  printChecks([
    errors('`meetings`', inMeetings, 0.37),
    errors('Spliced conversations', inRooms, 0.12),
    errors('The same without `singing` and `acted`', scoresOf(ownMicrophones(rooms), inRooms.rows), 0.09),
    errors('Spliced calls', inCalls, 0.12),
    errors('The same without `singing` and `acted`', scoresOf(ownMicrophones(calls), inCalls.rows), 0.07),
    errors('All the calls, with `--speakers-per-file 2`', await scored(calls, 2), 0.11),
    [
      'Thirty episodes: speech under the right name',
      1 - inEpisodes.linkedErrorRate + inEpisodes.falseAlarm,
      { least: 0.97 },
    ],
    ['Exported clips with over 0.3 s of another voice', mixed, { most: 0.03 }],
    ['Speech that is exported', kept, { least: 0.6 }],
    ['Two-voice clips that `cluster` flags', await flagged(2), { least: 0.8 }],
    ["The same for two of one person's clips, from any sittings and moods", await flagged(1), { most: 0.09 }],
    ...(music ? await musicChecks(music) : []),
  ]);
} finally {
  rmSync(work, { recursive: true });
}
