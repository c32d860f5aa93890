import type { ExtractorFactory } from '../../speech/scan/extractor.js';
import { type FilterbankSettings, melEdges } from '../../speech/settings.js';
import { modelError, Network, type OnnxFile } from './network.js';
import type { Probed } from './probe.js';
import { windowsOf } from './windows.js';

/** These frames only find the speech and its bandwidth. The network's features come from the samples. */
const FILTERBANK: FilterbankSettings = { windowMs: 25, hopMs: 10, preEmphasis: 0.97, edges: melEdges(64, 20, 7600) };

interface Sum {
  values: Float64Array;
  samples: number;
}

/** A clip's vector is the mean of its windows' embeddings, weighted by their lengths. */
export const onnxExtractor: ExtractorFactory<OnnxFile & Probed, Float32Array> = (arena, model) => {
  const emptySum = (): Sum => ({ values: new Float64Array(model.dimension), samples: 0 });
  const addWindows = async (sum: Sum, windows: Float32Array[]): Promise<void> => {
    const network = await Network.open(arena, model);
    for (const window of windows) {
      const vector = await network.run(window, model.least);
      for (let i = 0; i < vector.length; i++) sum.values[i] += window.length * vector[i];
      sum.samples += window.length;
    }
  };
  const ended: Sum[] = [];
  let current = emptySum();
  let queue = Promise.resolve();
  return {
    filterbank: FILTERBANK,
    add(stretch) {
      const [sum, windows] = [current, windowsOf(stretch, model.most)];
      queue = queue.then(() => addWindows(sum, windows)).catch((cause) => Promise.reject(modelError(model, cause)));
      return queue;
    },
    end() {
      ended.push(current);
      current = emptySum();
    },
    drop() {
      current = emptySum();
    },
    async flush() {
      const sums = ended.splice(0);
      await queue;
      return sums.map(({ values, samples }) => new Float32Array(values.map((value) => value / samples)));
    },
  };
};
