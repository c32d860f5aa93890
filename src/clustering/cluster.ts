// The default back end: vectors to speakers.
import type { ScannedClip } from '../clip.js';
import type { Calibration } from '../embedding/embedder.js';
import { VoicesortError } from '../errors.js';
import type { Matrix } from '../numeric/matrix.js';
import { Random } from '../random.js';
import type { Engine } from '../runtime/engine.js';
import type { Block } from '../runtime/task.js';
import { confidenceOf, gatherEvidence, type Weights } from './confidence.js';
import { honourCount } from './count.js';
import { reliabilityOf } from './evidence.js';
import type { Grouping, SpeakerCount } from './grouping.js';
import { MANY_ROWS, type Partition } from './groups.js';
import { halveGroups } from './halve.js';
import { renumber } from './members.js';
import type { Outcome } from './refine.js';
import { paddedWidth, type Selection, unitRows } from './rows.js';
import { clusterAndSubdivide } from './subdivide.js';
import { TUNING, UNCALIBRATED } from './tuning.js';

export interface GroupOptions extends SpeakerCount {
  /** Per row, the index of its name, or −1. Labels below the number of names are those names. */
  known?: Int32Array;
  /** The number of names, if some are on no row. */
  names?: number;
  /** Per row, how far its name can be trusted, from 0 to 1. It keeps the name, but counts for less as an example. */
  knownWeights?: Float32Array;
  /** What is known of each row's clip. Without it, or with no speech, a clip counts as long. */
  clips?: readonly Pick<ScannedClip, 'speech' | 'bandwidth'>[];
  seed?: number;
  calibration?: Calibration;
  /** Also returns what each row's confidence was made from, to fit its weights. */
  explain?: boolean;
  /** Uses no index, however many rows there are. */
  exact?: boolean;
}

/** Some rows of the vectors in random order, and the columns on which to compare them. */
export interface Pass {
  rows: Int32Array;
  view: Block;
  steady?: Block;
}

interface Sorted {
  rows: Int32Array;
  partition: Partition;
  outcome: Outcome;
}

/** Comparisons per query in a neighbour search, and in a large collection, whose index has finer cells. */
const BUDGET = 6144;
const LARGE_BUDGET = 3072;
/** The judge has heard no longer clip. */
const JUDGED_SECONDS = 8;

function countRange(
  { speakers, minSpeakers, maxSpeakers }: SpeakerCount,
  names: number,
  unnamed: number,
): [least: number, most: number] {
  const [least, most] = [speakers ?? minSpeakers ?? 0, speakers ?? maxSpeakers ?? Infinity];
  if (least > names + unnamed) {
    throw new VoicesortError(`cannot find ${least} speakers: the usable clips allow at most ${names + unnamed}`);
  }
  if (most < names) throw new VoicesortError(`cannot stop at ${most} speakers: ${names} are named already`);
  return [least, most];
}

/** Copies a pass's groups to `labels`. A group goes by its name's index, or else by `firstFree` plus one of its rows. */
function record(labels: Int32Array, { rows, partition }: Sorted, firstFree: number): void {
  const titles = new Int32Array(renumber(partition.labels)).fill(2 ** 31 - 1);
  for (let i = 0; i < rows.length; i++) {
    const [group, name] = [partition.labels[i], partition.names[i]];
    titles[group] = Math.min(titles[group], name < 0 ? firstFree + rows[i] : name);
  }
  for (let i = 0; i < rows.length; i++) labels[rows[i]] = titles[partition.labels[i]];
}

async function consultJudge(partition: Partition, selection: Selection, options: GroupOptions): Promise<void> {
  const { calibration, clips } = options;
  const { rows } = selection;
  if (!calibration?.judge || rows.length > TUNING.judge.mostClips) return;
  // Lone clips leave it nothing to part.
  if (new Set(partition.labels).size === rows.length) return;
  const { regroup } = await import('./judge/regroup.js');
  await regroup(partition, calibration.judge, {
    ...selection,
    seconds: Array.from(rows, (i) => Math.min(clips?.[i].speech || Infinity, JUDGED_SECONDS)),
    narrow: Array.from(rows, (i) => clips?.[i].bandwidth === 'narrow'),
  });
}

/** Each row is judged in the first pass that has it. */
async function assessAll(
  labels: Int32Array,
  passes: readonly Sorted[],
  { calibration, explain }: GroupOptions,
): Promise<Grouping> {
  const evidence: Weights[] | undefined = explain ? [] : undefined;
  const grouping = {
    ...(evidence && { evidence }),
    labels,
    confidence: new Float32Array(labels.length),
    runnerUp: new Int32Array(labels.length),
  };
  for (const { rows, partition, outcome } of passes.toReversed()) {
    partition.labels.set(rows.map((index) => labels[index]));
    const titles = new Int32Array(renumber(partition.labels));
    for (let i = 0; i < rows.length; i++) titles[partition.labels[i]] = labels[rows[i]];
    const { evidenceOf, rivals } = await gatherEvidence(partition, outcome);
    for (let i = 0; i < rows.length; i++) {
      const own = evidenceOf(i);
      if (evidence) evidence[rows[i]] = own;
      grouping.confidence[rows[i]] = partition.names[i] >= 0 ? 1 : confidenceOf(own, calibration?.confidence);
      grouping.runnerUp[rows[i]] = titles[rivals[i]] ?? -1;
    }
  }
  return grouping;
}

/** Each pass adds rows, on weaker evidence, to the groups of the one before, and the last has all that count. */
export async function clusterPasses(
  engine: Engine,
  vectors: Matrix,
  passes: readonly Pass[],
  options: GroupOptions,
): Promise<Grouping> {
  const { known = new Int32Array(vectors.rows).fill(-1), clips, seed = 0 } = options;
  const names = options.names ?? 1 + known.reduce((most, name) => Math.max(most, name), -1);
  const all = passes.at(-1)?.rows ?? new Int32Array(0);
  const range = countRange(options, names, all.filter((i) => known[i] < 0).length);
  const labels = known.map((name, i) => (name < 0 ? names + i : name));
  const placed = known.map((name) => Number(name >= 0));
  return engine.arena.scopeAsync(async (arena) => {
    const done: Sorted[] = [];
    for (const { rows, view, steady } of passes) {
      const pick = (values: Int32Array): Int32Array => rows.map((i) => values[i]);
      const partition: Partition = {
        engine,
        points: arena.blankMatrix(rows.length, paddedWidth(view)),
        labels: pick(labels),
        reliability: Float32Array.from(
          rows,
          (i) => reliabilityOf(clips?.[i].speech || Infinity) * (options.knownWeights?.[i] ?? 1),
        ),
        names: pick(known),
        pinned: pick(placed),
        fewest: (range[0] * rows.length) / all.length,
        calibration: { ...UNCALIBRATED, ...options.calibration?.clustering },
        budget: options.exact ? Infinity : rows.length > MANY_ROWS ? LARGE_BUDGET : BUDGET,
        random: new Random(seed),
      };
      const selection = { vectors, rows, view };
      const outcome = await clusterAndSubdivide(partition, selection, steady && unitRows(arena, vectors, rows, steady));
      halveGroups(partition, selection, options.calibration);
      await consultJudge(partition, selection, options);
      if (rows.length === all.length) await honourCount(partition, outcome.threshold, ...range);
      done.push({ rows, partition, outcome });
      record(labels, { rows, partition, outcome }, names);
      for (const index of rows) placed[index] = 1;
    }
    return assessAll(labels, done, options);
  });
}
