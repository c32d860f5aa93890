/** What is assumed of a collection that has too few values of its own, with the weight of so many. */
const ASSUMED = { spread: 0.2, weight: 3 };
/** The median absolute deviation of a normal distribution, in standard deviations. */
const NORMAL_MAD = 0.6745;
/** Among fewer values than this, the faults may be the majority. */
const FEWEST = 8;
const FARTHEST = 6;

const median = (values: readonly number[]): number => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

/** Says how unusual a value is among `values`, most of which are no fault: a robust z-score. */
export function standardiser(values: readonly number[], assumedCentre: number): (value: number) => number {
  const trust = values.length < FEWEST ? 0 : values.length / (values.length + ASSUMED.weight);
  const middle = median(values);
  const centre = trust * middle + (1 - trust) * assumedCentre;
  const spread =
    (trust * median(values.map((value) => Math.abs(value - middle)))) / NORMAL_MAD + (1 - trust) * ASSUMED.spread;
  return (value) => Math.max(-FARTHEST, Math.min(FARTHEST, (value - centre) / Math.max(spread, ASSUMED.spread / 2)));
}
