// The papers' features: MFCCs of the speech frames of a clip.

import { type Matrix, rowRange } from '../../numeric/matrix.js';
import { centreRows, gatherRows } from '../../numeric/rows.js';
import type { Arena } from '../../runtime/arena.js';
import { cepstra, cosineBasis } from '../../speech/cepstra.js';
import type { Extractor, ExtractorFactory } from '../../speech/scan/extractor.js';
import { type FilterbankSettings, melEdges } from '../../speech/settings.js';

/** Plain JSON, stored in model files. */
export interface CepstralSettings {
  filterbank: FilterbankSettings;
  /** Coefficients per frame, from number 1 on. */
  cepstra: number;
  /** Whether each clip's mean is taken off its frames. */
  removeMean: boolean;
}

export const FILTERS = 40;
/** A longer clip is thinned evenly to between half this and this many frames, so that memory stays bounded. */
const MOST_FRAMES = 16384;

export function cepstralSettings(count: number, removeMean: boolean): CepstralSettings {
  const filterbank = { windowMs: 20, hopMs: 10, preEmphasis: 0.97, edges: melEdges(FILTERS, 20, 7600) };
  return { filterbank, cepstra: count, removeMean };
}

/** An extractor whose output is `summarise` of each clip's frames. Those last only for the call. */
export function cepstralExtractor<Output>(
  arena: Arena,
  settings: CepstralSettings,
  summarise: (scratch: Arena, frames: Matrix) => Output,
): Extractor<Output> {
  const { filterbank, cepstra: cols, removeMean } = settings;
  const basis = cosineBasis(arena, filterbank.edges.length - 2, cols);
  const held = arena.matrix(MOST_FRAMES, cols);
  const outputs: Output[] = [];
  let seen = 0;
  let stride = 1;
  const drop = (): void => {
    seen = 0;
    stride = 1;
  };
  return {
    filterbank,
    add({ energies, speech }) {
      while (seen + speech.length > MOST_FRAMES * stride) {
        gatherRows(
          arena,
          held,
          held,
          Array.from({ length: MOST_FRAMES / 2 }, (_, i) => 2 * i),
        );
        stride *= 2;
      }
      const kept = stride === 1 ? speech : speech.filter((_, i) => (seen + i) % stride === 0);
      const free = rowRange(held, Math.ceil(seen / stride), MOST_FRAMES);
      arena.scope((scratch) => gatherRows(scratch, free, cepstra(scratch, energies, basis), kept));
      seen += speech.length;
    },
    end() {
      arena.scope((scratch) => {
        const frames = rowRange(held, 0, Math.ceil(seen / stride));
        if (removeMean) centreRows(scratch, frames);
        outputs.push(summarise(scratch, frames));
      });
      drop();
    },
    drop,
    flush: () => outputs.splice(0),
  };
}

export const frameExtractor: ExtractorFactory<CepstralSettings, Matrix> = (arena, settings) =>
  cepstralExtractor(arena, settings, (_, frames) => ({ ...frames, data: frames.data.slice() }));
