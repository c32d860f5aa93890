// A network's input from 16 kHz samples, computed as the toolkit that trained it does.
import { kaldiFrames } from '../../numeric/frames.js';
import type { Matrix } from '../../numeric/matrix.js';
import { centreRows } from '../../numeric/rows.js';
import { analyse, BINS, createAnalyser, FFT_SIZE, type Filter, hamming, takeLog } from '../../numeric/spectrum.js';
import { scale } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import { melOf, SAMPLE_RATE } from '../../speech/settings.js';

export const TAPERS = {
  hamming,
  hann: (cosine: number) => 0.5 - 0.5 * cosine,
  povey: (cosine: number) => (0.5 - 0.5 * cosine) ** 0.85,
};

export interface MelFeatures {
  kind: 'kaldi' | 'nemo';
  /** What full scale is to the toolkit: 1 or 32,768. */
  gain: number;
  bands: number;
  /** In samples. */
  window: number;
  hop: number;
  taper: keyof typeof TAPERS;
}

export type Features = MelFeatures | { kind: 'waveform'; gain: number };

/** Takes samples in an arena. The result is the tensor for one clip, without its batch axis. */
export type Featuriser = (arena: Arena, samples: Float32Array) => Matrix;

const PRE_EMPHASIS = 0.97;
const KALDI_LOW_HZ = 20;
const KALDI_FLOOR = 2 ** -23;
const NEMO_FLOOR = 2 ** -24;
const NEMO_LEAST_DEVIATION = 1e-5;

export function createFeaturiser(arena: Arena, features: Features): Featuriser {
  if (features.kind !== 'waveform') return { kaldi, nemo }[features.kind](arena, features);
  return (scratch, samples) => {
    const waveform = scratch.matrix(1, samples.length, samples);
    scale(scratch, waveform.data, features.gain);
    return waveform;
  };
}

/** The samples that fill a time axis of `steps`. */
export function samplesFor(features: Features, steps: number): number {
  if (features.kind === 'waveform') return steps;
  return (steps - 1) * features.hop + (features.kind === 'kaldi' ? features.window : 0);
}

/** `compute-fbank-feats` without dither, less each band's mean. Frames × bands. */
function kaldi(arena: Arena, { gain, bands, window, hop, taper }: MelFeatures): Featuriser {
  const low = melOf(KALDI_LOW_HZ);
  const step = (melOf(SAMPLE_RATE / 2) - low) / (bands + 1);
  const mels = BIN_HZ.map(melOf);
  const filters = Array.from({ length: bands }, (_, i) =>
    triangle(mels, low + i * step, low + (i + 1) * step, low + (i + 2) * step),
  );
  const framing = { window, hop: window, preEmphasis: 0, taper: TAPERS[taper] };
  const analyser = createAnalyser(arena, framing, filters, filters[0]);
  const floor = KALDI_FLOOR / gain ** 2;
  return (scratch, samples) => {
    const frames = kaldiFrames(scratch, samples, { window, hop, preEmphasis: PRE_EMPHASIS });
    const { energies } = analyse(scratch, analyser, frames, 0);
    const { data } = energies;
    for (let i = 0; i < data.length; i++) if (data[i] < floor) data[i] = floor;
    takeLog(scratch, data, gain ** 2, 0);
    centreRows(scratch, energies);
    return energies;
  };
}

/** NeMo's `FilterbankFeatures` with `per_feature` normalisation. Bands × frames. */
function nemo(arena: Arena, { gain, bands, window, hop, taper }: MelFeatures): Featuriser {
  const filters = slaneyFilters(bands);
  const analyser = createAnalyser(arena, { window, hop, preEmphasis: 0, taper: TAPERS[taper] }, filters, filters[0]);
  return (scratch, samples) => {
    // Frames are centred on their samples, so the ends are mirrored. `analyse` skips the first value.
    const padded = scratch.f32(1 + samples.length + window);
    const last = samples.length - 1;
    for (let i = 1; i < padded.length; i++) {
      const at = last - Math.abs(last - Math.abs(i - 1 - window / 2));
      padded[i] = at > 0 ? samples[at] - PRE_EMPHASIS * samples[at - 1] : samples[0];
    }
    const { energies } = analyse(scratch, analyser, padded, 0);
    takeLog(scratch, energies.data, gain ** 2, NEMO_FLOOR);
    centreRows(scratch, energies);
    return standardisedColumns(scratch, energies);
  };
}

/** Each centred column, divided by its deviation, as a row. */
function standardisedColumns(arena: Arena, { rows, cols, data }: Matrix): Matrix {
  const out = arena.blankMatrix(cols, rows);
  for (let j = 0; j < cols; j++) {
    let squares = 0;
    for (let i = 0; i < rows; i++) squares += data[i * cols + j] ** 2;
    const deviation = Math.sqrt(squares / (rows - 1)) + NEMO_LEAST_DEVIATION;
    for (let i = 0; i < rows; i++) out.data[j * rows + i] = data[i * cols + j] / deviation;
  }
  return out;
}

const BIN_HZ = Array.from({ length: BINS }, (_, bin) => (bin * SAMPLE_RATE) / FFT_SIZE);

/** librosa's filters: linear up to 1 kHz and logarithmic above, each with an area of 1. */
function slaneyFilters(bands: number): Filter[] {
  const [kneeHz, kneeMel, growth] = [1000, 15, Math.log(6.4) / 27];
  const hzOf = (mel: number): number => kneeHz * (mel < kneeMel ? mel / kneeMel : Math.exp(growth * (mel - kneeMel)));
  const step = (kneeMel + Math.log(SAMPLE_RATE / 2 / kneeHz) / growth) / (bands + 1);
  return Array.from({ length: bands }, (_, i) => {
    const [low, centre, high] = [i, i + 1, i + 2].map((corner) => hzOf(corner * step));
    return triangle(BIN_HZ, low, centre, high, 2 / (high - low));
  });
}

/** A triangle over the bins, which lie at `places` on some scale. It may be so narrow that no bin is under it. */
function triangle(places: number[], low: number, centre: number, high: number, height = 1): Filter {
  const first = places.findIndex((place) => place > low);
  const weights = places
    .filter((place, bin) => bin === first || (place > low && place < high))
    .map((place) => height * Math.max(0, Math.min((place - low) / (centre - low), (high - place) / (high - centre))));
  return { first, weights };
}
