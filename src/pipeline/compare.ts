import { UsageError } from '../errors.js';
import { type Input, type Inputs, readInputs } from '../inputs/inputs.js';
import { sigmoid } from '../numeric/logistic.js';
import { withEngine } from '../runtime/engine.js';
import { cosineOf, pairLogOdds, rounded } from '../search/scoring.js';
import type { Gathered } from './gather.js';
import type { RunOptions } from './options.js';
import { gatherSamples, hasVectors, voicesOf } from './samples.js';

export interface CompareOptions extends RunOptions {
  /** A bundled model's name, or the path of a model file. */
  model?: string;
}

export interface Comparison {
  /** That both clips are one person, given even odds beforehand. */
  probability: number;
  /** In natural units. Add the log of other prior odds to it. */
  logLikelihoodRatio: number;
  cosine: number;
}

export function runCompare(a: Input, b: Input, options: CompareOptions): Promise<Comparison> {
  return withEngine(options, async (engine) => {
    engine.warm(1);
    const sides: { name: string; inputs: Inputs }[] = [];
    for (const [name, input] of [
      ['the first clip', a],
      ['the second clip', b],
    ] as const)
      sides.push({ name, inputs: await readInputs([input], options, true) });
    // A stored vector says which model the other side needs.
    if (hasVectors(sides[1].inputs)) sides.reverse();
    const gathered: Gathered[] = [];
    for (const { name, inputs } of sides) {
      const checkCount = (count: number): void => {
        if (count > 1)
          throw new UsageError(`${name} is ${count} clips; compare takes one a side, and search takes many`);
      };
      checkCount(inputs.clips.length);
      const side = await gatherSamples(engine, inputs, options, name, gathered[0]);
      checkCount(side.embedded.clips.length);
      gathered.push(side);
    }
    const [{ calibration }, [first, second]] = [gathered[0], gathered.map(voicesOf)];
    if (!calibration.scoring)
      options.onNotice?.('this model has no calibration of its own, so the probability is a rough guide');
    const logOdds = pairLogOdds(engine.arena, calibration, [first, 0], [second, 0]);
    return {
      probability: rounded(sigmoid(logOdds)),
      logLikelihoodRatio: rounded(logOdds),
      cosine: rounded(cosineOf(engine.arena, calibration, first, 0, second, 0)),
    };
  });
}
