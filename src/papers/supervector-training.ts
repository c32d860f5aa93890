import { type Clip, OK, type ScannedClip } from '../clip.js';
import { VoicesortError } from '../errors.js';
import type { Gmm } from '../numeric/gmm.js';
import { Random } from '../random.js';
import type { Engine } from '../runtime/engine.js';
import type { ClipVectors } from './models/clip-vectors.js';
import { PldaTrainer } from './models/plda-training.js';
import { encodeSupervectorModel } from './models/supervector-model.js';
import { learnUbm, ownSupervectors, readSupervectors, type SupervectorSettings } from './models/supervectors.js';
import type { PaperOptions } from './papers.js';
import { COMPONENTS, supervectorSettings } from './supervector.js';

export interface SupervectorTrainingOptions extends PaperOptions {
  /** Audio for the UBM, which needs no labels. By default it learns from the labelled clips. */
  ubmClips?: readonly Clip[];
  /** The columns of F: by default one fewer than there are speakers, and at most 100. */
  speakerDirections?: number;
  /** The columns of G: 40 by default. */
  withinDirections?: number;
}

const ROUNDS = 20;

/**
 * Trains the UBM and the PLDA of `--method supervector`. Returns the model file, and a row for each labelled clip that
 * was read.
 */
export async function trainSupervector(
  engine: Engine,
  labelled: readonly (Clip & { speaker: string })[],
  options: SupervectorTrainingOptions,
): Promise<{ bytes: Uint8Array; clips: ScannedClip[] }> {
  // A model meets other microphones than those it was trained on, so each clip's mean is removed.
  const settings = supervectorSettings(options, true);
  const { clips, vectors, ubm } = await readTrainingSet(engine, labelled, settings, options);
  // A scan keeps a clip's own fields on all its rows.
  const labels = clips
    .filter(({ status }) => status === OK)
    .map((clip) => (clip as ScannedClip & { speaker: string }).speaker);
  const speakers = new Set(labels).size;
  if (!ubm || speakers < 2 || labels.length === speakers) {
    throw new VoicesortError(
      'training needs two speakers or more, and several clips of one of them; ' +
        `there are ${labels.length} usable clips of ${speakers}. --segment cuts long recordings into several`,
    );
  }
  const {
    speakerDirections = Math.min(speakers - 1, 100),
    withinDirections = Math.min(40, Math.ceil((labels.length - speakers) / 4)),
  } = options;

  const plda = await engine.stage('plda', async () => {
    const trainer = new PldaTrainer(engine.arena, vectors, labels);
    let model = trainer.start({ speakerDirections, withinDirections }, new Random(options.seed ?? 0));
    for (let round = 1; round <= ROUNDS; round++) {
      model = trainer.improve(model);
      engine.progress(round, ROUNDS);
      await engine.pause();
    }
    return model;
  });
  return { bytes: encodeSupervectorModel({ settings, ubm, plda }), clips };
}

async function readTrainingSet(
  engine: Engine,
  clips: readonly Clip[],
  settings: SupervectorSettings,
  options: SupervectorTrainingOptions,
): Promise<ClipVectors & { ubm?: Gmm }> {
  const { ubmClips, components = COMPONENTS } = options;
  const ubmOptions = { ...options, sizeFor: () => components };
  if (!ubmClips) return ownSupervectors(engine, engine.arena, clips, settings, ubmOptions);
  const { sample, ubm } = await learnUbm(engine, ubmClips, settings, ubmOptions);
  sample.release();
  if (!ubm) throw new VoicesortError('none of the audio for the UBM is usable');
  return { ...(await readSupervectors(engine, engine.arena, clips, settings, ubm, options)), ubm };
}
