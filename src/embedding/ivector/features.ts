// The i-vectors' input: cepstra of several bands, cut from one filterbank.

import { type Orders, withDeltas } from '../../numeric/deltas.js';
import type { Matrix } from '../../numeric/matrix.js';
import { dotRows, type PackedRows, packRows } from '../../numeric/quantised.js';
import { centreRows } from '../../numeric/rows.js';
import type { Arena } from '../../runtime/arena.js';
import { filtersWithin } from '../../speech/bandwidth.js';
import type { Frames } from '../../speech/frames.js';
import type { FilterbankSettings } from '../../speech/settings.js';

export interface BandSettings {
  /** The band uses the filters that lie wholly between these frequencies. */
  lowHz: number;
  highHz: number;
  /** Whether each clip's mean is taken off, and with it the colour of the microphone. */
  centred?: boolean;
  /** The smooth part of the spectrum says which sound a frame is. */
  aligned: Orders;
  /** The voice is measured on more detail. Statics and deltas add up to a multiple of 8. */
  measured: Orders;
}

export interface FeatureSettings {
  filterbank: FilterbankSettings;
  /** Frames kept on each side of speech. They hold the breaths and fricatives that are faint in the telephone band. */
  margin: number;
  /** The first is the telephone band. */
  bands: BandSettings[];
}

/** One row per frame. */
export interface BandFeatures {
  aligned: Matrix;
  measured: Matrix;
}

export const widthOf = ({ statics, deltas }: Orders): number => statics + deltas;

/** Settings made ready for the kernels. */
export interface FrontEnd extends FeatureSettings {
  /** Every band's cosine transform, one after the other. */
  basis: PackedRows;
}

export function createFrontEnd(arena: Arena, settings: FeatureSettings): FrontEnd {
  const { filterbank, bands } = settings;
  const orders = bands.reduce((sum, { measured }) => sum + measured.statics, 0);
  const basis = arena.matrix(orders, filterbank.edges.length - 2);
  let at = 0;
  for (const { lowHz, highHz, measured } of bands) {
    const [from, to] = filtersWithin(filterbank, lowHz, highHz);
    for (let order = 0; order < measured.statics; order++, at += basis.cols) {
      for (let i = from; i < to; i++) {
        basis.data[at + i] = Math.cos((Math.PI * order * (i - from + 0.5)) / (to - from)) / Math.sqrt(to - from);
      }
    }
  }
  return { ...settings, basis: packRows(arena, basis) };
}

/** One entry per band. */
export function bandFeatures(arena: Arena, { basis, bands, margin }: FrontEnd, frames: Frames): BandFeatures[] {
  const kept = withMargins(arena, frames, margin);
  const cepstra = dotRows(arena, frames.energies, basis);
  let next = 0;
  return bands.map(({ aligned, measured, centred }) => {
    const first = next;
    next += measured.statics;
    const features = {
      aligned: withDeltas(arena, cepstra, first, kept, aligned),
      measured: withDeltas(arena, cepstra, first, kept, measured),
    };
    if (centred) for (const matrix of Object.values(features)) centreRows(arena, matrix);
    return features;
  });
}

function withMargins(arena: Arena, { energies, speech }: Frames, margin: number): Int32Array {
  const kept = arena.i32(energies.rows);
  let count = 0;
  for (let i = 0, next = 0; i < speech.length; i++) {
    const last = Math.min(speech[i] + margin, energies.rows - 1);
    for (next = Math.max(next, speech[i] - margin); next <= last; next++) kept[count++] = next;
  }
  return kept.subarray(0, count);
}
