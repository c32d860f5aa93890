import { row } from '../../numeric/matrix.js';
import { clear } from '../../numeric/vector.js';
import { topEvidence } from '../../speech/bandwidth.js';
import { type ExtractorFactory, MOST_UNFLUSHED } from '../../speech/scan/extractor.js';
import { bandFeatures } from './features.js';
import { addFrames, centre, emptyStatistics, ivectors, statisticsRange } from './ivector.js';
import type { IvectorModel } from './model.js';
import { project, VIEWS } from './views.js';

/** Frames to one vector per clip. The algebra waits for the flush, where it runs as matrix products over the batch. */
export const ivectorExtractor: ExtractorFactory<IvectorModel, Float32Array> = (
  arena,
  { frontEnd, bands, projection },
) => {
  const statistics = bands.map(({ aligner }) => emptyStatistics(arena, aligner, MOST_UNFLUSHED + 1));
  let tops: number[] = [];
  let top = 0;
  const begin = (): void => {
    top = 0;
    for (const { counts, sums } of statistics)
      for (const totals of [counts, sums]) clear(arena, row(totals, tops.length));
  };
  return {
    filterbank: frontEnd.filterbank,
    add(frames) {
      arena.scope((scratch) => {
        top += topEvidence(scratch, frontEnd.filterbank, frames);
        for (const [b, features] of bandFeatures(scratch, frontEnd, frames).entries()) {
          addFrames(scratch, statistics[b], tops.length, bands[b].aligner, features);
        }
      });
    },
    end() {
      for (const [b, { aligner }] of bands.entries()) centre(arena, statistics[b], tops.length, aligner);
      tops.push(top);
      begin();
    },
    drop: begin,
    flush() {
      const outputs = arena.scope((scratch) => {
        const perBand = bands.map(({ subspace }, b) =>
          ivectors(scratch, subspace, statisticsRange(statistics[b], 0, tops.length)),
        );
        const vectors = project(scratch, projection, perBand);
        return tops.map((evidence, i) =>
          (evidence > 0 ? row(vectors, i) : row(vectors, i).fill(0, VIEWS.narrow.to)).slice(),
        );
      });
      tops = [];
      begin();
      return outputs;
    },
  };
};
