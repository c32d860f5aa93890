// A small collection cannot show what its channel is, or how far one voice varies, so the thresholds take a few people in
// one room for one. The judge has learnt that from many collections, and parts such groups. It joins none, since it
// takes voices unlike those that it has heard for one person's sittings.
import { sigmoid } from '../../numeric/logistic.js';
import type { Matrix } from '../../numeric/matrix.js';
import type { Partition } from '../groups.js';
import { voicesAndTimbres } from '../rows.js';
import { TUNING } from '../tuning.js';
import type { Hearing } from './features.js';
import { judgePairs, loadJudge } from './network.js';

/** What is known of the partition's clips: their `rows` among the `vectors`. */
export interface Heard extends Omit<Hearing, 'views'> {
  vectors: Matrix;
  rows: Int32Array;
}

/** Average linkage on `together`, which it overwrites. Clips with one name start as a group, and two names never merge. */
export function linkClips(together: Float32Array, names: Int32Array, least: number): Int32Array {
  const count = names.length;
  const labels = names.map((_, i) => i);
  const groups = new Map([...labels].map((i) => [i, { size: 1, name: names[i] }]));
  for (;;) {
    let best = { score: least, keeper: -1, other: -1 };
    for (const [keeper, a] of groups) {
      for (const [other, b] of groups) {
        if (other >= keeper) break;
        const mean = together[keeper * count + other] / (a.size * b.size);
        const score = a.name < 0 || b.name < 0 ? mean : a.name === b.name ? Infinity : 0;
        if (score > best.score) best = { score, keeper, other };
      }
    }
    const { keeper, other } = best;
    const [a, b] = [groups.get(keeper), groups.get(other)];
    if (!a || !b) return labels;
    groups.delete(other);
    groups.set(keeper, { size: a.size + b.size, name: Math.max(a.name, b.name) });
    for (let i = 0; i < count; i++) {
      together[keeper * count + i] += together[other * count + i];
      together[i * count + keeper] = together[keeper * count + i];
      if (labels[i] === other) labels[i] = keeper;
    }
  }
}

/** Changes the partition's labels. `file` is the model's judge. */
export async function regroup({ engine, labels, names }: Partition, file: string, heard: Heard): Promise<void> {
  const judge = await loadJudge(file);
  const { vectors, rows } = heard;
  const odds = engine.arena.scope((scratch) => {
    const views = voicesAndTimbres(scratch, vectors, rows, judge.settings.voiceColumns);
    return judgePairs(scratch, judge, { ...heard, views });
  });
  const { joined, least } = TUNING.judge;
  const isJoined = (at: number): boolean => labels[Math.floor(at / rows.length)] === labels[at % rows.length];
  const together = odds.map((own, at) => (isJoined(at) ? sigmoid(own + joined) : 0));
  labels.set(linkClips(together, names, least));
}
