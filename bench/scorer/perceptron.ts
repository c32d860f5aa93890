// Trains a network of one hidden layer on weighted examples, by Adam.
import type { Tensor } from '#dist/formats/safetensors.js';
import { sigmoid } from '#dist/numeric/logistic.js';
import type { Random } from '#dist/random.js';
import { mean } from '../corpus.js';

export interface Example {
  features: Float32Array;
  /** The probability of a yes. */
  truth: number;
  weight: number;
}

const [HIDDEN, BATCH] = [48, 512];
const [RATE, DECAY] = [0.005, 0.01];
/** Added to each feature, in its deviations. */
const NOISE = 0.1;

/** The layers `hidden` and `odds`, which take the features as they are. */
export function fitPerceptron(
  examples: readonly Example[],
  random: Random,
  steps = 12000,
): Record<string, Tensor<Float32Array>> {
  const size = examples[0].features.length;
  const columns = Array.from({ length: size }, (_, k) => examples.map(({ features }) => features[k]));
  const means = columns.map(mean);
  const deviations = columns.map((values, k) => Math.sqrt(mean(values.map((value) => (value - means[k]) ** 2))));
  // Per hidden unit its weights, its bias and its weight in the odds; and last the bias of the odds.
  const width = size + 2;
  const values = Float64Array.from({ length: HIDDEN * width + 1 }, () => random.between(-0.2, 0.2));
  const [slopes, firsts, seconds] = [0, 1, 2].map(() => new Float64Array(values.length));
  const [x, hidden] = [new Float64Array(size + 1).fill(1), new Float64Array(HIDDEN)];
  const learn = ({ features, truth, weight }: Example): void => {
    for (let k = 0; k < size; k++)
      x[k] = (features[k] - means[k]) / deviations[k] + NOISE * Math.sqrt(3) * random.between(-1, 1);
    let odds = values[HIDDEN * width];
    for (let unit = 0, at = 0; unit < HIDDEN; unit++, at += width) {
      let sum = 0;
      for (let k = 0; k <= size; k++) sum += values[at + k] * x[k];
      hidden[unit] = Math.max(0, sum);
      odds += hidden[unit] * values[at + size + 1];
    }
    const error = weight * (sigmoid(odds) - truth);
    slopes[HIDDEN * width] += error;
    for (let unit = 0, at = 0; unit < HIDDEN; unit++, at += width) {
      if (hidden[unit] === 0) continue;
      slopes[at + size + 1] += error * hidden[unit];
      for (let k = 0; k <= size; k++) slopes[at + k] += error * values[at + size + 1] * x[k];
    }
  };
  for (let step = 1; step <= steps; step++) {
    slopes.fill(0);
    for (let i = 0; i < BATCH; i++) learn(examples[random.below(examples.length)]);
    const [rate, early, late] = [RATE * (1 - step / steps), 1 - 0.9 ** step, 1 - 0.999 ** step];
    for (let at = 0; at < values.length; at++) {
      firsts[at] += 0.1 * (slopes[at] - firsts[at]);
      seconds[at] += 0.001 * (slopes[at] ** 2 - seconds[at]);
      values[at] -= rate * (firsts[at] / early / (Math.sqrt(seconds[at] / late) + 1e-8) + DECAY * values[at]);
    }
  }
  const units = Array.from({ length: HIDDEN }, (_, unit) => [...values.subarray(unit * width, (unit + 1) * width)]);
  const weights = units.map((own) => deviations.map((deviation, k) => own[k] / deviation));
  const biases = units.map((own, unit) => means.reduce((sum, usual, k) => sum - usual * weights[unit][k], own[size]));
  const tensor = (data: number[], ...shape: number[]): Tensor<Float32Array> => ({
    shape,
    data: Float32Array.from(data),
  });
  return {
    'hidden.weight': tensor(weights.flat(), HIDDEN, size),
    'hidden.bias': tensor(biases, HIDDEN),
    'odds.weight': tensor(
      units.map((own) => own[size + 1]),
      1,
      HIDDEN,
    ),
    'odds.bias': tensor([values[HIDDEN * width]], 1),
  };
}
