// Recordings in, turns out, on all threads.
import { type Clip, type CutOptions, contentOf, NOT_SPEECH, OK, type ScannedClip } from '../clip.js';
import type { Embedder } from '../embedding/embedder.js';
import { loadDetector } from '../embedding/models.js';
import { statOf } from '../files/files.js';
import { groupBy } from '../files/identity.js';
import { withoutTranscript } from '../formats/carried.js';
import type { Engine } from '../runtime/engine.js';
import { SILENT } from '../speech/frames.js';
import type { Wanted } from '../speech/scan/clip-reader.js';
import type { ExtractorRequest } from '../speech/scan/extractor.js';
import { groupByRecording, type Scanned, scanRecordings } from '../speech/scan/scan.js';
import { diarizeRecording, type EmbeddedTurn } from './recording.js';
import { isWideBand, type Steps } from './steps.js';

type Row = Scanned<Float32Array>;

/** Every thread that shares a file decodes all of it, so more would gain little. */
const MOST_STRIPES = 16;
/** About a minute of the most compressed speech. */
const STRIPE_BYTES = 1 << 17;

const sizeOf = ({ path, audio }: Clip): number => (audio ? contentOf(audio).length : Number(statOf(path)?.size ?? 0));
const rounded = (value: number): number => Math.round(1000 * value) / 1000;

function rowOf({ index, clip: whole }: Scanned<unknown>, turn: EmbeddedTurn, number: number): Row {
  const { start: from = 0, duration } = whole;
  const [start, end] = [rounded(Math.max(from, turn.start)), rounded(Math.min(from + duration, turn.end))];
  const clip: ScannedClip = {
    ...withoutTranscript(whole),
    start,
    end,
    duration: rounded(end - start),
    speech: rounded(Math.min(turn.speech, end - start)),
    overlap: rounded(Math.min(turn.overlap, end - start)),
    possibleChanges: turn.possibleChanges.map(rounded),
    local: { recording: from, speaker: turn.speaker, posterior: rounded(turn.posterior) },
  };
  if (whole.id !== undefined) clip.id = `${whole.id}-${String(number + 1).padStart(4, '0')}`;
  return { index, clip, output: turn.embedding };
}

/** The turns of one clip and channel, from what each stripe found in it. */
async function diarizeClip(engine: Engine, stripes: Scanned<Steps[]>[], { turns }: CutOptions): Promise<Row[]> {
  const usable = stripes.filter(({ clip }) => clip.status === OK);
  // A stripe with nothing but pauses says nothing about the others. Any other failure is the whole clip's.
  const failed = stripes.find(({ clip }) => clip.status !== OK && !/^(silent|too short|not speech)/.test(clip.status));
  if (failed || usable.length === 0) {
    const { index, clip } = failed ?? stripes.find((stripe) => stripe.clip.status !== SILENT) ?? stripes[0];
    return [{ index, clip }];
  }
  const stretches = usable.flatMap(({ output = [] }) => output);
  const found = await engine.run(diarizeRecording, { stretches, bounds: [turns?.least ?? 1, turns?.most ?? Infinity] });
  const [{ index, clip }] = usable;
  if (found.length === 0) return [{ index, clip: { ...clip, status: NOT_SPEECH, speech: 0, bandwidth: undefined } }];
  const bandwidth = isWideBand(stretches) ? 'wide' : 'narrow';
  return found.map((turn, i) => rowOf({ index, clip: { ...clip, bandwidth } }, turn, i));
}

/** Gives turns the vectors of another model. One that it cannot embed takes that of its speaker's longest turn. */
async function embedAgain(engine: Engine, rows: Row[], { audio }: Clip, extractor: ExtractorRequest): Promise<void> {
  const turns = rows.filter(({ output }) => output);
  const wanted = turns.map(({ clip: { path, start, end, channel } }, index) => ({
    index,
    clip: { path, audio, start, end, channel },
  }));
  if (wanted.length === 0) return;
  const scanned = await scanRecordings<Float32Array>(engine, [wanted], {}, extractor);
  for (const { index, output } of scanned) turns[index].output = output;
  const speakers = groupBy(scanned, ({ index }) => {
    const { channel, local } = turns[index].clip;
    return [channel, local?.recording, local?.speaker].join();
  });
  for (const own of speakers.values()) {
    const best = own.filter(({ output }) => output).sort((a, b) => b.clip.speech - a.clip.speech)[0];
    for (const { index, clip } of own) {
      turns[index].output ??= best?.output;
      if (!best) turns[index].clip.status = clip.status;
    }
  }
}

/**
 * Hands over each file's turns as it is done, like `streamClips`. The bundled network finds the turns, and `embedder`
 * gives their vectors.
 */
export async function streamTurns(
  engine: Engine,
  clips: readonly Clip[],
  options: CutOptions,
  embedder: Embedder,
  onBatch: (batch: Row[]) => void | Promise<void>,
): Promise<void> {
  const detector = await loadDetector(engine, embedder);
  const files = groupByRecording(clips).map((indices) => ({
    wanted: indices.map((index): Wanted => ({ index, clip: clips[index] })),
    size: sizeOf(clips[indices[0]]),
  }));
  const total = files.reduce((sum, { size }) => sum + size, 1);
  let done = 0;
  await engine.forEach(
    files.sort((a, b) => b.size - a.size),
    async ({ wanted, size }) => {
      const count = Math.max(
        1,
        Math.round(Math.min((engine.threads * size) / total, size / STRIPE_BYTES, MOST_STRIPES)),
      );
      const scan = (index: number): Promise<Scanned<Steps[]>[]> =>
        scanRecordings(engine, [wanted], options, { id: 'stepExtractor', settings: detector, stripe: [index, count] });
      const scanned = (await Promise.all(Array.from({ length: count }, (_, index) => scan(index)))).flat();
      const parts = [...groupBy(scanned, ({ index, clip }) => `${index} ${clip.channel}`).values()];
      const rows = (await Promise.all(parts.map((stripes) => diarizeClip(engine, stripes, options)))).flat();
      if (detector !== embedder.extractor.settings) await embedAgain(engine, rows, wanted[0].clip, embedder.extractor);
      await onBatch(rows);
      done += wanted.length;
      engine.progress(done, clips.length);
    },
  );
}
