import { type Clip, OK, type ScannedClip } from '../../clip.js';
import { VoicesortError } from '../../errors.js';
import { rowRange } from '../../numeric/matrix.js';
import type { Engine } from '../../runtime/engine.js';
import type { Frames } from '../../speech/frames.js';
import type { ExtractorFactory } from '../../speech/scan/extractor.js';
import { type Scanned, streamClips } from '../../speech/scan/scan.js';
import type { FilterbankSettings } from '../../speech/settings.js';
import { encodeIvectorModel } from './model.js';
import { fit } from './training/fit.js';
import { RECIPE } from './training/recipe.js';

/** Training holds every clip's frames and statistics in memory. These two limits keep them under 4 GiB. */
const MOST_CLIPS = 50_000;
const MOST_FRAMES = 7_000_000;
/** A model learns little more from a longer clip. */
const MOST_FRAMES_PER_CLIP = 1500;

/** Keeps the first `frames` rows of each clip, from just before its first speech. */
export const openingExtractor: ExtractorFactory<{ filterbank: FilterbankSettings; frames: number }, Frames> = (
  _arena,
  { filterbank, frames },
) => {
  const ended: Frames[] = [];
  let opening: Frames | undefined;
  return {
    filterbank,
    add({ energies, speech }) {
      const from = Math.max(0, speech[0] - RECIPE.features.margin);
      const kept = rowRange(energies, from, Math.min(energies.rows, from + frames));
      opening ??= {
        energies: { ...kept, data: kept.data.slice() },
        speech: speech.map((frame) => frame - from).filter((frame) => frame < kept.rows),
      };
    },
    end() {
      if (opening) ended.push(opening);
      opening = undefined;
    },
    drop() {
      opening = undefined;
    },
    flush: () => ended.splice(0),
  };
};

/** One entry per clip, in order, with its frames in the engine's arena. */
async function readFrames(engine: Engine, clips: readonly Clip[]): Promise<Scanned<Frames>[]> {
  const { arena } = engine;
  const frames = Math.min(MOST_FRAMES_PER_CLIP, Math.floor(MOST_FRAMES / clips.length));
  const request = { id: 'openingExtractor' as const, settings: { filterbank: RECIPE.features.filterbank, frames } };
  const all: Scanned<Frames>[] = [];
  await streamClips<Frames>(engine, clips, {}, request, (batch) => {
    for (const scanned of batch) {
      all[scanned.index] = scanned;
      if (!scanned.output) continue;
      const { energies, speech } = scanned.output;
      scanned.output = {
        energies: arena.matrix(energies.rows, energies.cols, energies.data),
        speech: arena.i32(speech.length),
      };
      scanned.output.speech.set(speech);
    }
  });
  return all;
}

/** Trains the default method's model, and returns the bytes of its file and what became of each clip. */
export async function trainIvectorModel(
  engine: Engine,
  labelled: readonly { clip: Clip; speaker: string }[],
  { seed = 0 }: { seed?: number },
): Promise<{ bytes: Uint8Array; clips: ScannedClip[] }> {
  if (labelled.length > MOST_CLIPS) {
    throw new VoicesortError(
      `training takes at most ${MOST_CLIPS} clips, and there are ${labelled.length}; keep fewer of each speaker`,
    );
  }
  const scanned = await engine.stage('read audio', () =>
    readFrames(
      engine,
      labelled.map(({ clip }) => clip),
    ),
  );
  const usable = scanned.filter(({ clip }) => clip.status === OK);
  const numbers = new Map<string, number>();
  for (const { index } of usable)
    numbers.set(labelled[index].speaker, numbers.get(labelled[index].speaker) ?? numbers.size);
  if (numbers.size < 2 || usable.length === numbers.size) {
    throw new VoicesortError(
      `training needs two speakers or more, and two clips of at least one; found ${usable.length} usable clips of ${numbers.size} speakers`,
    );
  }
  const speakers = Int32Array.from(usable, ({ index }) => numbers.get(labelled[index].speaker) ?? 0);
  const weights = await fit(
    engine,
    usable.flatMap(({ output }) => output ?? []),
    speakers,
    RECIPE,
    seed,
  );
  return { bytes: encodeIvectorModel(weights), clips: scanned.map(({ clip }) => clip) };
}
