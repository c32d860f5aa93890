import type { Cell } from './contingency.js';

const FREE = -1;

/** For each cluster, its cell in the one-to-one match with `speakers` speakers whose counts add up highest. */
export function bestPartners<T extends Cell>(cells: readonly T[][], speakers: number): (T | undefined)[] {
  // Each cluster also gets a speaker of its own that is worth nothing, which stands for staying unmatched.
  const offers = cells.map((held, cluster) => [...held, { speaker: speakers + cluster, count: 0 }]);
  const matching = new Matching(offers, speakers + cells.length);
  for (let cluster = 0; cluster < offers.length; cluster++) matching.add(cluster);
  return cells.map((held, cluster) => held.find(({ speaker }) => speaker === matching.partner[cluster]));
}

/**
 * The Hungarian method by shortest augmenting paths. It visits only non-empty cells, so thousands of speakers are
 * quick.
 */
class Matching {
  private readonly owner: Int32Array;
  readonly partner: Int32Array;
  /** The dual variables: profit[cluster] + price[speaker] ≥ count in every cell, and equal in a matched one. */
  private readonly profit: Float64Array;
  private readonly price: Float64Array;

  constructor(
    private readonly offers: Cell[][],
    speakers: number,
  ) {
    this.owner = new Int32Array(speakers).fill(FREE);
    this.price = new Float64Array(speakers);
    this.partner = new Int32Array(offers.length).fill(FREE);
    this.profit = new Float64Array(offers.length);
  }

  add(start: number): void {
    const { owner, partner, profit, price } = this;
    profit[start] = this.offers[start].reduce((best, { speaker, count }) => Math.max(best, count - price[speaker]), 0);
    const { end, length, steps } = this.shortestPath(start);
    profit[start] -= length;
    for (const [speaker, { distance }] of steps) {
      if (distance >= length) continue;
      price[speaker] += length - distance;
      profit[owner[speaker]] -= length - distance;
    }
    for (let step = steps.get(end); step; ) {
      const released = partner[step.cluster];
      owner[step.speaker] = step.cluster;
      partner[step.cluster] = step.speaker;
      step = steps.get(released);
    }
  }

  /** Dijkstra's search for the nearest free speaker. */
  private shortestPath(start: number): { end: number; length: number; steps: Map<number, Step> } {
    const steps = new Map<number, Step>();
    /** The nearest last. */
    const queue: Step[] = [];
    let end = FREE;
    let length = Number.POSITIVE_INFINITY;
    const expand = (cluster: number, reached: number): void => {
      for (const { speaker, count } of this.offers[cluster]) {
        const distance = reached + this.profit[cluster] + this.price[speaker] - count;
        if (distance >= (steps.get(speaker)?.distance ?? length)) continue;
        const step = { cluster, speaker, distance };
        steps.set(speaker, step);
        if (this.owner[speaker] !== FREE)
          queue.splice(queue.findLastIndex((other) => other.distance >= distance) + 1, 0, step);
        else if (distance < length) [end, length] = [speaker, distance];
      }
    };
    expand(start, 0);
    for (let step = queue.pop(); step && step.distance < length; step = queue.pop()) {
      if (steps.get(step.speaker) === step) expand(this.owner[step.speaker], step.distance);
    }
    return { end, length, steps };
  }
}

interface Step {
  cluster: number;
  speaker: number;
  distance: number;
}
