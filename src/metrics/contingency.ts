/** Any value that names a cluster or a speaker. Equal values are the same one. */
export type Label = string | number;

export interface Cell {
  speaker: number;
  /** Of clips, or of any other whole unit. */
  count: number;
}

/** How many clips of each true speaker every cluster holds. All the metrics are formulas over these counts. */
export interface Contingency {
  clips: number;
  clusterSizes: number[];
  speakerSizes: number[];
  /** Per cluster, the speakers that it holds. Empty cells are left out. */
  cells: Cell[][];
}

export function contingency(found: ArrayLike<Label>, truth: ArrayLike<Label>): Contingency {
  if (found.length !== truth.length) {
    throw new RangeError(`cannot compare ${found.length} labels with ${truth.length}: each clip needs one of both`);
  }
  const speakers = new Map<Label, number>();
  const speakerSizes: number[] = [];
  const clusters = new Map<Label, Map<number, number>>();
  for (let i = 0; i < found.length; i++) {
    const speaker = speakers.get(truth[i]) ?? speakers.size;
    speakers.set(truth[i], speaker);
    speakerSizes[speaker] = (speakerSizes[speaker] ?? 0) + 1;
    const counts = clusters.get(found[i]) ?? new Map<number, number>();
    clusters.set(found[i], counts.set(speaker, (counts.get(speaker) ?? 0) + 1));
  }
  const cells = [...clusters.values()].map((counts) => [...counts].map(([speaker, count]) => ({ speaker, count })));
  const clusterSizes = cells.map((held) => held.reduce((sum, { count }) => sum + count, 0));
  return { clips: found.length, clusterSizes, speakerSizes, cells };
}
