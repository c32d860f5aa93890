// A small collection cannot show what its channel is, or how far one voice varies, so the thresholds take a few people in
// one room for one. The judge has learnt that from many collections, and parts such groups. It joins none, since it
// takes voices unlike those that it has heard for one person's sittings.
import { sigmoid } from '../../numeric/logistic.js';
import type { Matrix } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Partition } from '../groups.js';
import { linkGroups } from '../linkage.js';
import { voicesAndTimbres } from '../rows.js';
import { TUNING } from '../tuning.js';
import { featuresOf, type Hearing } from './features.js';
import { type Judge, judgePairs, loadJudge } from './network.js';

/** What is known of the partition's clips: their `rows` among the `vectors`. */
export interface Heard extends Omit<Hearing, 'views'> {
  vectors: Matrix;
  rows: Int32Array;
}

/** Average linkage on `together`, which it overwrites. Clips with one name start as a group, and two names never merge. */
export function linkClips(together: Float32Array, names: Int32Array, least: number): Int32Array {
  const [sizes, named] = [Array.from(names, () => 1), names.slice()];
  const costOf = (a: number, b: number): number => {
    if (named[a] >= 0 && named[b] >= 0) return named[a] === named[b] ? -Infinity : 0;
    return -together[a * names.length + b] / (sizes[a] * sizes[b]);
  };
  const merged = (keeper: number, other: number): void => {
    named[keeper] = Math.max(named[keeper], named[other]);
  };
  return linkGroups({ tables: [together], sizes, costOf, dearest: -least, merged });
}

/** Clips × clips: the log-odds of being one voice. */
export function judgeClips(arena: Arena, judge: Judge, hearing: Hearing): Float32Array {
  const sizes = hearing.seconds.map(() => 1);
  return judgePairs(arena, judge, sizes, (scratch, odds) => featuresOf(scratch, hearing, odds));
}

/** Changes the partition's labels. `file` is the model's judge. */
export async function regroup({ engine, labels, names }: Partition, file: string, heard: Heard): Promise<void> {
  const judge = await loadJudge(file);
  const { vectors, rows } = heard;
  const odds = engine.arena.scope((scratch) => {
    const views = voicesAndTimbres(scratch, vectors, rows, judge.settings.voiceColumns);
    return judgeClips(scratch, judge, { ...heard, views });
  });
  const { joined, least } = TUNING.judge;
  const isJoined = (at: number): boolean => labels[Math.floor(at / rows.length)] === labels[at % rows.length];
  const together = odds.map((own, at) => (isJoined(at) ? sigmoid(own + joined) : 0));
  labels.set(linkClips(together, names, least));
}
