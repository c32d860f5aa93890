// A set of groups that is small enough to hold all its pairs.

import type { Matrix } from '../numeric/matrix.js';
import { dotRows, packRows, quantise } from '../numeric/quantised.js';
import { gatherRows } from '../numeric/rows.js';
import { addToRow } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Tally } from './evidence.js';
import { type Groups, mayMerge } from './groups.js';
import { shapeOf, type Threshold } from './threshold.js';

export class Block {
  /** The dot products of the groups' sums. */
  private readonly products: Matrix;
  readonly sizes: Int32Array;
  readonly names: Int32Array;
  readonly pinned: Int32Array;
  private readonly reliability: Float64Array;
  /** 1 / size, and 0 for a group that is gone. */
  private readonly weights: Float64Array;
  private readonly coherence: Float64Array;
  private readonly norm: Float64Array;
  /** Each group's best score when it was last looked at, and with whom. */
  private readonly best: Float64Array;
  private readonly partners: Int32Array;

  constructor(
    private readonly arena: Arena,
    groups: Groups,
    ids: Int32Array,
    private readonly threshold: Threshold,
  ) {
    const sums = arena.matrix(ids.length, groups.keys.cols);
    gatherRows(arena, sums, groups.keys, ids);
    const rounded = quantise(arena, sums);
    for (let i = 0; i < ids.length; i++) rounded.scales[i] /= groups.scales[ids[i]];
    this.products = dotRows(arena, rounded, packRows(arena, rounded));
    [this.sizes, this.names, this.pinned] = [groups.sizes, groups.names, groups.pinned].map((all) =>
      ids.map((id) => all[id]),
    );
    [this.weights, this.coherence, this.norm, this.best] = Array.from(
      { length: 4 },
      () => new Float64Array(ids.length),
    );
    this.reliability = Float64Array.from(ids, (id) => groups.reliability[id]);
    this.partners = new Int32Array(ids.length);
    for (let i = 0; i < ids.length; i++) this.measure(i);
    for (let i = 0; i < ids.length; i++) this.look(i);
  }

  /** Merges, best first, until no score reaches `least`. After each merge it yields the keeper and the absorbed. */
  *merges(least: number): Generator<[number, number]> {
    for (let i = this.leader(); this.best[i] >= least; i = this.leader()) {
      // A score may be stale. It still leads if a fresh look does not lower it.
      const stale = this.best[i];
      this.look(i);
      if (this.best[i] < stale) continue;
      const j = this.partners[i];
      this.absorb(i, j);
      yield [i, j];
    }
  }

  tally(i: number): Tally {
    const { cols, data } = this.products;
    return { size: this.sizes[i], square: data[i * cols + i], reliability: this.reliability[i] / this.sizes[i] };
  }

  /** This is `thresholdBetween` for a whole row, and the inner loop of the back end. */
  private look(i: number): void {
    const { weights, coherence, norm, threshold } = this;
    const { cols, data } = this.products;
    const [constant, share, chance] = [threshold.constant, threshold.share * coherence[i], threshold.chance * norm[i]];
    let best = 0;
    for (let j = 0, at = i * cols; j < cols; j++, at++) {
      const similarity = data[at] * weights[j];
      const height = constant + share * coherence[j] + chance * norm[j];
      if (similarity > best * height && j !== i && mayMerge(this, i, j)) {
        best = similarity / height;
        this.partners[i] = j;
      }
    }
    this.best[i] = best * weights[i];
  }

  private absorb(i: number, j: number): void {
    const { cols, data } = this.products;
    addToRow(this.arena, this.products, i, this.products, j);
    data[i * cols + i] += data[i * cols + j];
    for (let k = 0; k < cols; k++) data[k * cols + i] = data[i * cols + k];
    this.sizes[i] += this.sizes[j];
    this.reliability[i] += this.reliability[j];
    this.pinned[i] += this.pinned[j];
    this.names[i] = Math.max(this.names[i], this.names[j]);
    this.weights[j] = this.best[j] = 0;
    this.measure(i);
    this.look(i);
  }

  private leader(): number {
    const { best } = this;
    let leader = 0;
    for (let i = 1; i < best.length; i++) if (best[i] > best[leader]) leader = i;
    return leader;
  }

  private measure(i: number): void {
    const { cols, data } = this.products;
    const shape = shapeOf(this.threshold, this.sizes[i], data[i * cols + i]);
    this.coherence[i] = shape.coherence;
    this.norm[i] = shape.norm;
    this.weights[i] = 1 / this.sizes[i];
  }
}
