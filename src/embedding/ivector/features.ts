// What the default method hears: cepstra of several bands, cut from one filterbank.

import { type Orders, withDeltas } from '../../numeric/deltas.js';
import type { Matrix } from '../../numeric/matrix.js';
import { dotRows, type PackedRows, packRows } from '../../numeric/quantised.js';
import { centreRows } from '../../numeric/rows.js';
import { mean } from '../../numeric/signal.js';
import { addToRow } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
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

/** Speech is compared in these two ranges to see whether a recording has a top at all. */
const CORE_HZ = [300, 3400];
const TOP_FRAMES = 32;
const TOP_HZ = [6200, 7000];
/** Hardly any wide-band speech is this much weaker on top. Telephones and the smallest MP3s leave only leakage. */
const LEAST_TOP = -24 * (Math.LN10 / 10);

export const widthOf = ({ statics, deltas }: Orders): number => statics + deltas;

/** The first filter inside a range, and the one after the last. */
export function filtersWithin({ edges }: FilterbankSettings, low: number, high: number): [from: number, to: number] {
  return [edges.findIndex((hz) => hz >= low), edges.findLastIndex((hz) => hz <= high) - 1];
}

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

/** Positive when the speech has energy above the telephone band. The values of a clip's windows add up. */
export function topEvidence(arena: Arena, { filterbank }: FeatureSettings, { energies, speech }: Frames): number {
  const sums = arena.matrix(1, energies.cols);
  const step = Math.ceil(speech.length / TOP_FRAMES);
  for (let i = 0; i < speech.length; i += step) addToRow(arena, sums, 0, energies, speech[i]);
  const level = ([low, high]: number[]): number =>
    mean(arena, sums.data.subarray(...filtersWithin(filterbank, low, high)));
  const contrast = (level(TOP_HZ) - level(CORE_HZ)) / Math.ceil(speech.length / step);
  return (contrast - LEAST_TOP) * speech.length;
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
