// Both halves of a clip are one voice, so they show how far a model's vectors move within a speaker.
import { createHash } from 'node:crypto';
import type { Clip, Embedded, ScannedClip } from '../clip.js';
import type { Embedder, Halves } from '../embedding/embedder.js';
import { compareText } from '../files/identity.js';
import { row } from '../numeric/matrix.js';
import type { Engine } from '../runtime/engine.js';
import { streamClips } from '../speech/scan/scan.js';

const MOST_CLIPS = 200;
/** Halves cost as much as their clip, so this bounds what they add to a run. */
const SHARE_OF_AUDIO = 1 / 8;
const LEAST_SPEECH_SECONDS = 2;
const LONGEST_HALF_SECONDS = 5;

const halfLength = ({ duration }: ScannedClip): number => Math.min(duration / 2, LONGEST_HALF_SECONDS);

/** Chosen by a hash of their vectors, which neither names, order nor threads can change. */
function sampleOf({ clips, vectors }: Embedded, atHand: (clip: Clip) => boolean): ScannedClip[] {
  const keyed = clips.flatMap((clip) => {
    if (clip.row === undefined || clip.speech < LEAST_SPEECH_SECONDS || !atHand(clip)) return [];
    return { clip, key: createHash('sha1').update(row(vectors, clip.row)).digest('hex') };
  });
  let seconds = SHARE_OF_AUDIO * clips.reduce((sum, { duration }) => sum + duration, 0);
  const sample: ScannedClip[] = [];
  for (const { clip } of keyed.sort((a, b) => compareText(a.key, b.key))) {
    seconds -= 2 * halfLength(clip);
    if (seconds < 0 || sample.push(clip) === MOST_CLIPS) break;
  }
  return sample;
}

/** Embeds the halves of a sample of the clips that came from `sources`. */
export async function embedHalves(
  engine: Engine,
  model: Embedder,
  embedded: Embedded,
  sources: readonly Clip[],
): Promise<Halves[]> {
  const audioOf = new Map(sources.map(({ path, audio }) => [path, audio]));
  const sample = sampleOf(embedded, ({ path }) => audioOf.has(path));
  const parts = sample.flatMap((clip): Clip[] => {
    const { path, channel, start = 0, duration } = clip;
    const [middle, half] = [start + duration / 2, halfLength(clip)];
    return [middle - half, middle].map((from) => ({
      path,
      audio: audioOf.get(path),
      channel,
      start: from,
      end: from + half,
    }));
  });
  const found: (Halves['parts'][number] | undefined)[] = [];
  await streamClips<Float32Array>(engine, parts, {}, model.extractor, (batch) => {
    for (const { index, clip, output } of batch) found[index] = output && { vector: output, speech: clip.speech };
  });
  return sample.flatMap((clip, i): Halves[] => {
    const [first, second] = [found[2 * i], found[2 * i + 1]];
    return first && second ? [{ row: clip.row as number, parts: [first, second] }] : [];
  });
}
