import { messageOf } from '../../errors.js';
import { Random } from '../../random.js';
import { defineTask } from '../../runtime/task.js';
import { SAMPLE_RATE } from '../../speech/settings.js';
import { modelError, Network, type OnnxFile } from './network.js';

/** What only running a model shows. */
export interface Probed {
  dimension: number;
  /** The fewest and the most samples for one run. */
  least: number;
  most: number;
}

const TRIED_SECONDS = [0.2, 0.5, 1, 2, 4];
/** A network's memory grows with its input, and attention's with the square of it. */
const LONGEST_SECONDS = 30;

async function probe(network: Network): Promise<Probed> {
  const { fixedSamples, output } = network.signature;
  const random = new Random(0);
  const noise = Float32Array.from({ length: SAMPLE_RATE / 10 }, () => 0.1 * random.normal());
  let failure = '';
  for (const least of fixedSamples ? [fixedSamples] : TRIED_SECONDS.map((seconds) => seconds * SAMPLE_RATE)) {
    const vector = await network.run(noise, least).catch(messageOf);
    if (typeof vector === 'string' || !vector.every(Number.isFinite)) {
      failure = typeof vector === 'string' ? vector : 'it gives NaN or infinite values';
      continue;
    }
    if (!fixedSamples && (await network.run(noise, least + SAMPLE_RATE / 2)).length !== vector.length) {
      throw new Error(`its output "${output}" grows with the audio; it needs a pooling layer that gives one embedding`);
    }
    return { dimension: vector.length, least, most: fixedSamples ?? LONGEST_SECONDS * SAMPLE_RATE };
  }
  throw new Error(`it fails on test audio: ${failure}`);
}

export const probeOnnx = defineTask<OnnxFile, Probed>('probeOnnx', ({ lasting }, file) =>
  Network.open(lasting, file)
    .then(probe)
    .catch((cause: unknown) => Promise.reject(modelError(file, cause))),
);
