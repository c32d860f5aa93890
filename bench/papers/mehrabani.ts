// Mehrabani and Hansen, table 1: two-speaker clustering accuracy, averaged over all pairs of speakers.

import { decodeModel } from '#dist/formats/safetensors.js';
import { scoreLabels } from '#dist/metrics/scores.js';
import { selectRows } from '#dist/numeric/matrix.js';
import { supervectorModelOf } from '#dist/papers/models/supervector-model.js';
import { readSupervectors } from '#dist/papers/models/supervectors.js';
import { groupSupervectors, type SupervectorOptions } from '#dist/papers/supervector.js';
import { trainSupervector } from '#dist/papers/supervector-training.js';
import { withEngine } from '#dist/runtime/engine.js';
import { mean, type Recording, requireAllUsable } from '../corpus.js';

export const STYLES = ['reading', 'singing', 'mixture'];

export interface System {
  name: string;
  options: SupervectorOptions;
  /** The paper's accuracy for each of the styles, in per cent. */
  paper: number[];
}

export const SYSTEMS: System[] = [
  { name: 'k-means', options: { refine: 0 }, paper: [99.7, 91.3, 80.6] },
  { name: 'Ward', options: { firstStage: 'ward', refine: 0 }, paper: [99.9, 92.8, 82.9] },
  { name: 'k-means + PLDA', options: { refine: 1 }, paper: [99.0, 92.5, 87.2] },
  { name: 'Ward + PLDA', options: { firstStage: 'ward', refine: 1 }, paper: [99.4, 92.2, 86.3] },
  { name: 'Linkage on −LLR', options: { firstStage: 'llr', refine: 0 }, paper: [98.8, 87.1, 85.7] },
  { name: 'k-means + PLDA, 3 rounds', options: { refine: 3 }, paper: [99.1, 92.8, 89.9] },
  { name: 'Ward + PLDA, 3 rounds', options: { firstStage: 'ward', refine: 3 }, paper: [99.2, 92.8, 89.2] },
];

/** For each system, its accuracy for each of the styles, in per cent. */
export function mehrabaniTable(training: Recording[], corpus: Recording[]): Promise<number[][]> {
  return withEngine({}, async (engine) => {
    const { bytes } = await trainSupervector(engine, training, {});
    const { settings, ubm, plda } = supervectorModelOf(decodeModel(bytes, 'supervector', 'the trained model'));
    const { clips, vectors } = await readSupervectors(engine, engine.arena, corpus, settings, ubm, {});
    requireAllUsable(clips);

    const accuracy = (rows: number[], options: SupervectorOptions): Promise<number> =>
      engine.arena.scopeAsync(async (scratch) => {
        const some = selectRows(scratch, vectors, rows);
        const { grouping } = await groupSupervectors(engine, scratch, some, plda, { ...options, speakers: 2 });
        return (
          100 *
          scoreLabels(
            grouping.labels,
            rows.map((i) => corpus[i].speaker),
          ).accuracy
        );
      });
    const table = SYSTEMS.map((): number[] => []);
    for (const style of STYLES) {
      for (const [i, { options }] of SYSTEMS.entries()) {
        const accuracies: number[] = [];
        for (const rows of speakerPairs(corpus, style)) accuracies.push(await accuracy(rows, options));
        table[i].push(mean(accuracies));
      }
    }
    return table;
  });
}

/** The row numbers of each pair of speakers' clips in one style. */
function speakerPairs(corpus: Recording[], wanted: string): number[][] {
  const speakers = [...new Set(corpus.map(({ speaker }) => speaker))];
  const rowsOf = (pair: string[]): number[] =>
    corpus.flatMap(({ speaker, style }, i) =>
      pair.includes(speaker) && [style, 'mixture'].includes(wanted) ? [i] : [],
    );
  return speakers.flatMap((first, i) => speakers.slice(0, i).map((second) => rowsOf([first, second])));
}
