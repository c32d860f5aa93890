// The judge: a small network that gives every two clips of a collection the log-odds of being one voice.
import { loadBundled } from '../../embedding/models.js';
import type { ModelFile } from '../../formats/safetensors.js';
import { linear, rectified } from '../../numeric/linear.js';
import { sigmoid } from '../../numeric/logistic.js';
import type { Matrix } from '../../numeric/matrix.js';
import { addToRow } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import { type Features, type Table, total } from './features.js';

export type Judge = ModelFile<{ rounds: number; voiceColumns: number }>;

/** The log-odds of every pair before the first round. */
const APART = -12;

/** `file` is one of the bundled models. */
export const loadJudge = (file: string): Promise<Judge> => loadBundled(file, 'judge');

function forEachPair(count: number, visit: (i: number, j: number, pair: number) => void): void {
  for (let i = 1, pair = 0; i < count; i++) for (let j = 0; j < i; j++) visit(i, j, pair++);
}

/** Per clip, its notes on its own group, those on strangers, and the mean of both over all clips. */
function summarised(arena: Arena, notes: Matrix, odds: Table, sizes: number[]): number[][] {
  const count = sizes.length;
  const [sums, weights] = [arena.matrix(2 * count, notes.cols), new Float64Array(2 * count).fill(0.5)];
  const add = (at: number, pair: number, weight: number): void => {
    addToRow(arena, sums, at, notes, pair, weight);
    weights[at] += weight;
  };
  forEachPair(count, (i, j, pair) => {
    const together = sigmoid(odds[i * count + j]);
    for (const clip of [i, j]) {
      add(2 * clip, pair, together * sizes[i + j - clip]);
      add(2 * clip + 1, pair, (1 - together) * sizes[i + j - clip]);
    }
  });
  const [whole, all] = [arena.matrix(1, notes.cols), total(sizes)];
  for (const [at, weight] of weights.entries()) {
    addToRow(arena, sums, at, sums, at, 1 / weight, 0);
    addToRow(arena, whole, 0, sums, at, sizes[Math.floor(at / 2)] / all);
  }
  const width = 2 * notes.cols;
  return Array.from({ length: count }, (_, i) => [...sums.data.subarray(i * width, (i + 1) * width), ...whole.data]);
}

/** Writes new log-odds into `odds`, and returns each clip's notes for the next round. The first round has none. */
function runRound(
  arena: Arena,
  judge: Judge,
  round: number,
  { pairs, clips, collection }: Features,
  { odds, noted, sizes }: { odds: Table; noted: number[][]; sizes: number[] },
): number[][] {
  const count = clips[0].length;
  const apply = (x: Matrix, layer: string): Matrix => linear(arena, x, judge, `rounds.${round}.${layer}`);
  const own = arena.matrix(count, judge.f32(`rounds.${round}.clip.weight`).shape[1]);
  for (let i = 0; i < count; i++)
    own.data.set([...clips.map((values) => values[i]), ...collection, ...(noted[i] ?? [])], i * own.cols);
  const sides = apply(rectified(apply(own, 'clip')), 'side');
  const inputs = arena.matrix((count * (count - 1)) / 2, pairs.length);
  forEachPair(count, (i, j, pair) => {
    for (let k = 0; k < pairs.length; k++) inputs.data[pair * pairs.length + k] = pairs[k][i * count + j];
  });
  const hidden = apply(inputs, 'pair');
  forEachPair(count, (i, j, pair) => {
    addToRow(arena, hidden, pair, sides, i);
    addToRow(arena, hidden, pair, sides, j);
  });
  const notes = rectified(apply(rectified(hidden), 'notes'));
  const verdicts = apply(notes, 'odds').data;
  forEachPair(count, (i, j, pair) => {
    odds[i * count + j] = odds[j * count + i] = verdicts[pair];
  });
  return summarised(arena, notes, odds, sizes);
}

/**
 * Clips × clips. It takes two clips or more, and the diagonal means nothing. A clip's size is its weight in the others'
 * notes, and `featuresOf` is given the log-odds of the round before.
 */
export function judgePairs(
  arena: Arena,
  judge: Judge,
  sizes: number[],
  featuresOf: (arena: Arena, odds: Table) => Features,
): Table {
  const odds = new Float32Array(sizes.length ** 2).fill(APART);
  let noted: number[][] = [];
  for (let round = 0; round < judge.settings.rounds; round++)
    noted = arena.scope((scratch) =>
      runRound(scratch, judge, round, featuresOf(scratch, odds), { odds, noted, sizes }),
    );
  return odds;
}
