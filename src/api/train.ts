import type { ScannedClip } from '../clip.js';
import { UsageError } from '../errors.js';
import { canonicalClips, labelFinder } from '../files/identity.js';
import { type Input, readInputs } from '../inputs/inputs.js';
import { clipOf, type LabelTable, loadLabels, namedRows } from '../inputs/labels.js';
import type { SupervectorTrainingOptions } from '../papers/supervector-training.js';
import type { RunOptions } from '../pipeline/options.js';
import { type Summary, summarise } from '../pipeline/summary.js';
import { withEngine } from '../runtime/engine.js';
import { checkOutputs, writeAtomically } from '../store/output.js';
import { checkMethodOptions, TRAINING_OPTIONS, UBM_RULES } from './methods.js';
import { checkOptions, oneOf, PATH, SCAN_RULES, SEED, UNCHECKED, whole } from './options.js';

export interface TrainOptions
  extends RunOptions,
    Omit<SupervectorTrainingOptions, 'ubmClips' | 'model' | 'speakers' | 'minSpeakers' | 'maxSpeakers'> {
  /** The model file to write. */
  output: string;
  /** `auto` by default. */
  method?: keyof typeof TRAINING_OPTIONS;
  /** For `supervector`: other audio, which needs no labels, for the UBM. */
  ubm?: Input | readonly Input[];
}

const RULES = {
  output: PATH,
  method: oneOf(...Object.keys(TRAINING_OPTIONS)),
  seed: SEED,
  ...SCAN_RULES,
  ...UBM_RULES,
  ubm: UNCHECKED,
  speakerDirections: whole(1, 500),
  withinDirections: whole(1, 500),
};

/** Trains a model on labelled clips, for the `model` option. Rows with an empty speaker are left out. */
export async function train(
  labels: LabelTable,
  options: TrainOptions,
): Promise<{ clips: ScannedClip[]; summary: Summary }> {
  const started = performance.now();
  const { output, method = 'auto', seed = 0, signal } = options;
  checkOptions(options, RULES);
  checkMethodOptions(TRAINING_OPTIONS, method, options);
  if (!output) throw new UsageError('train needs an output file');
  const { rows, source } = await loadLabels(labels);
  const named = namedRows({ rows, source });
  // Looking each clip up refuses one that has two speakers.
  const find = labelFinder(named, source);
  const labelled = canonicalClips(named).map((row) => ({ clip: clipOf(row), speaker: (find(row) ?? row).speaker }));
  const ubm = options.ubm === undefined ? undefined : await readInputs([options.ubm].flat(), options);
  checkOutputs([output], [source, ...(ubm?.tables ?? []), ...[...rows, ...(ubm?.clips ?? [])].map(({ path }) => path)]);

  return withEngine(options, async (engine) => {
    const { bytes, clips } =
      method === 'auto'
        ? await (await import('../embedding/ivector/train.js')).trainIvectorModel(engine, labelled, { seed })
        : await (await import('../papers/supervector-training.js')).trainSupervector(
            engine,
            labelled.map(({ clip, speaker }) => ({ ...clip, speaker })),
            { ...options, ubmClips: ubm?.clips },
          );
    await writeAtomically(output, bytes, signal);
    return { clips, summary: summarise(clips, engine, started) };
  });
}
