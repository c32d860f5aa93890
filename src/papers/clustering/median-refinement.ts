// The second stage of Mehrabani and Hansen, for any number of clusters.
import { type Matrix, row } from '../../numeric/matrix.js';

/**
 * One round: cluster by cluster, each clip moves to the cluster with whose other clips it has the highest median
 * ratio. No cluster is emptied: if all its clips would leave, the most loyal stays. Returns whether any clip moved.
 */
export function refineByMedians(ratios: Matrix, labels: Int32Array, count: number): boolean {
  const members = Array.from({ length: count }, (): number[] => []);
  for (const [i, label] of labels.entries()) members[label].push(i);
  const buffer = new Float32Array(labels.length);
  let moved = false;
  for (let home = 0; home < count; home++) {
    if (members[home].length < 2) continue;
    const verdicts = members[home].map((clip) => {
      const medians = members.map((others) => medianRatio(row(ratios, clip), others, clip, buffer));
      const best = medians.reduce((most, median, label) => (median > medians[most] ? label : most), home);
      return { clip, best, gain: medians[best] - medians[home] };
    });
    const loyal = verdicts.reduce((least, verdict) => (verdict.gain < least.gain ? verdict : least));
    loyal.best = home;
    members[home] = [];
    for (const { clip, best } of verdicts) {
      members[best].push(clip);
      labels[clip] = best;
      moved ||= best !== home;
    }
  }
  return moved;
}

function medianRatio(ratios: Float32Array, members: number[], self: number, buffer: Float32Array): number {
  let length = 0;
  for (const other of members) if (other !== self) buffer[length++] = ratios[other];
  const sorted = buffer.subarray(0, length).sort();
  return (sorted[(length - 1) >> 1] + sorted[length >> 1]) / 2;
}
