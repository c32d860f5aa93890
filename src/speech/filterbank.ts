import { VoicesortError } from '../errors.js';
import { type Analyser, BINS, createAnalyser, FFT_SIZE, type Filter } from '../numeric/spectrum.js';
import type { Arena } from '../runtime/arena.js';
import { createProbe } from './screen.js';
import { type FilterbankSettings, floorOf, SAMPLE_RATE } from './settings.js';

const BIN_HZ = SAMPLE_RATE / FFT_SIZE;

/** Settings made ready for one thread. */
export interface Filterbank extends Analyser {
  floor: number;
  /** For screening, which does not depend on the settings. */
  probe: Analyser;
}

/** The bins between two frequencies, and at least one. */
function filterBetween(low: number, high: number, weight: (hz: number) => number): Filter {
  const first = Math.min(BINS - 1, Math.floor(low / BIN_HZ) + 1);
  const length = Math.max(1, Math.min(BINS, Math.ceil(high / BIN_HZ)) - first);
  return { first, weights: Array.from({ length }, (_, i) => weight((first + i) * BIN_HZ)) };
}

function triangle(low: number, centre: number, high: number): Filter {
  return filterBetween(low, high, (hz) =>
    Math.max(0, Math.min((hz - low) / (centre - low), (high - hz) / (high - centre))),
  );
}

/** The telephone band, without pre-emphasis. Speech is found in it, so a narrow-band copy keeps the same frames. */
function telephoneBand(preEmphasis: number): Filter {
  const emphasis = (hz: number): number =>
    1 + preEmphasis * preEmphasis - 2 * preEmphasis * Math.cos((2 * Math.PI * hz) / SAMPLE_RATE);
  return filterBetween(300, 3400, (hz) => 1 / emphasis(hz));
}

export function prepareFilterbank(arena: Arena, settings: FilterbankSettings): Filterbank {
  const { windowMs, hopMs, preEmphasis, edges } = settings;
  const floor = floorOf(settings);
  const window = Math.round((windowMs * SAMPLE_RATE) / 1000);
  const hop = Math.round((hopMs * SAMPLE_RATE) / 1000);
  const framed = window >= 2 && window <= FFT_SIZE && hop >= 1 && hop <= SAMPLE_RATE;
  const rising = edges.length >= 3 && edges.every((hz, i) => (i === 0 ? hz >= 0 : hz > edges[i - 1]));
  if (!(framed && rising && Math.abs(preEmphasis) <= 1 && Math.abs(Math.log10(floor)) <= 20)) {
    throw new VoicesortError('invalid filterbank settings: they need a window of at most 32 ms and rising edges');
  }
  const filters = edges.slice(2).map((high, i) => triangle(edges[i], edges[i + 1], high));
  const analyser = createAnalyser(arena, { window, hop, preEmphasis }, filters, telephoneBand(preEmphasis));
  return { ...analyser, floor, probe: createProbe(arena) };
}
