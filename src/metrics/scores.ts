import { type Contingency, contingency, type Label } from './contingency.js';
import { bestPartners } from './matching.js';

export type { Label };

/**
 * How well clusters agree with the true speakers. A perfect result has a `randIndex` of 0 and 1 in the other measures.
 */
export interface Scores {
  clips: number;
  foundSpeakers: number;
  trueSpeakers: number;
  /** Average cluster purity: Tsai et al., eq. 8–9. */
  purity: number;
  /** The number of clip pairs that are wrongly together or wrongly apart: Tsai et al., eq. 10. */
  randIndex: number;
  /** The share of clips that are right under the best one-to-one match of clusters to speakers. */
  accuracy: number;
  /** Hubert and Arabie's index: about 0 for labels drawn by chance. */
  adjustedRandIndex: number;
  /** Mutual information over the arithmetic mean of the two entropies. */
  nmi: number;
  /** The harmonic mean of B-cubed precision and recall. */
  bCubedF: number;
}

/** Scores the clusters in `found` against the speakers in `truth`. Both have one label per clip, in the same order. */
export function scoreLabels(found: ArrayLike<Label>, truth: ArrayLike<Label>): Scores {
  const table = contingency(found, truth);
  if (table.clips === 0) throw new RangeError('there are no labels to score');
  // B-cubed precision is the same sum as the average cluster purity.
  const purity = sumCells(table, (clips, clusterSize) => clips ** 2 / clusterSize) / table.clips;
  const recall = sumCells(table, (clips, _, speakerSize) => clips ** 2 / speakerSize) / table.clips;
  return {
    clips: table.clips,
    foundSpeakers: table.clusterSizes.length,
    trueSpeakers: table.speakerSizes.length,
    purity,
    ...randIndices(table),
    accuracy: sum(bestPartners(table.cells, table.speakerSizes.length), (cell) => cell?.count ?? 0) / table.clips,
    nmi: normalisedMutualInformation(table),
    bCubedF: (2 * purity * recall) / (purity + recall),
  };
}

function randIndices(table: Contingency): Pick<Scores, 'randIndex' | 'adjustedRandIndex'> {
  const pairs = (count: number): number => (count * (count - 1)) / 2;
  const sameCluster = sum(table.clusterSizes, pairs);
  const sameSpeaker = sum(table.speakerSizes, pairs);
  const randIndex = sameCluster + sameSpeaker - 2 * sumCells(table, pairs);
  const byChance = sameCluster + sameSpeaker - (2 * sameCluster * sameSpeaker) / pairs(table.clips);
  return { randIndex, adjustedRandIndex: randIndex === 0 ? 1 : 1 - randIndex / byChance };
}

function normalisedMutualInformation(table: Contingency): number {
  const surprise = (count: number): number => (count / table.clips) * Math.log(table.clips / count);
  const separate = sum(table.clusterSizes, surprise) + sum(table.speakerSizes, surprise);
  return separate === 0 ? 1 : Math.max(0, 2 - (2 * sumCells(table, surprise)) / separate);
}

function sum<T>(items: T[], term: (item: T, index: number) => number): number {
  return items.reduce((total, item, index) => total + term(item, index), 0);
}

function sumCells(
  { cells, clusterSizes, speakerSizes }: Contingency,
  term: (clips: number, clusterSize: number, speakerSize: number) => number,
): number {
  return sum(cells, (held, i) =>
    sum(held, ({ speaker, count }) => term(count, clusterSizes[i], speakerSizes[speaker])),
  );
}
