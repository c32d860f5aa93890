// Finds beeps, ring tones and key tones within a clip. A machine repeats itself far more exactly than any singer.
import type { Matrix } from '../numeric/matrix.js';
import { mean } from '../numeric/signal.js';
import { type Analyser, analyse, FFT_SIZE } from '../numeric/spectrum.js';
import { argmax } from '../numeric/speech.js';
import { type Range, rowChange, runsBelow, steadyColumns } from '../numeric/steadiness.js';
import { dot } from '../numeric/vector.js';
import type { Arena } from '../runtime/arena.js';
import type { Filterbank } from './filterbank.js';
import type { Sound } from './screen.js';
import { SAMPLE_RATE } from './settings.js';

/**
 * A tone on its own: for this many seconds, the spectrum differs by less than `change` from the one `lag` later. The
 * beats of a telephone's tone pairs repeat in 0.1 s.
 */
const REPEATS = [
  { lag: 0.02, seconds: 0.04, change: 0.012 },
  { lag: 0.1, seconds: 0.06, change: 0.025 },
];
/** Vibrato stands still at its turning points too, but a short tone starts and stops at once. */
const ONSET = { seconds: 0.06, change: 0.3 };
/** So does a very even note. A run this long must keep to a share of the change, or else hold a sine. */
const LONG = { seconds: 0.25, share: 0.3 };
/**
 * A tone over speech, or blurred by a codec: a band keeps its energy within a ratio for some seconds, and holds a sine
 * of which only the share `straying` departs from one pitch and level.
 */
const SINES = [
  { seconds: 0.18, ratio: 1.25, straying: 0.001 },
  { seconds: 0.4, ratio: 2.5, straying: 0.03 },
];
/** The sine's least share of the whole sound. */
const LEAST_SHARE = 0.1;
/** The sine is measured in blocks of samples. */
const BLOCK = 256;
/** 250 Hz. A voice's lower harmonics move too little to tell. */
const LOWEST_COLUMN = 4;
/** Frames of the probe that find its pitch. */
const PROBED = 4;
const MOST_BLOCKS = 32;
/** Seconds on either side, for the clicks and fades at a tone's ends. */
const EDGE = 0.03;

/** In turns per sample, the strongest peak as the probe hears it, and without its pre-emphasis. They may be one. */
function peaks(arena: Arena, probe: Analyser, { samples, offset }: Sound, [from, to]: Range): Set<number> {
  const start = (from + to - PROBED * probe.hop) >> 1;
  const { data, cols } = analyse(arena, probe, samples.subarray(start, start + PROBED * probe.hop), offset).energies;
  const strongest = (): number => (2 * argmax(arena, data, 0, cols) + 0.5) / FFT_SIZE;
  // What lasts is in the weakest frame too.
  for (let i = cols; i < data.length; i++) data[i % cols] = Math.min(data[i % cols], data[i]);
  const emphasised = strongest();
  for (let i = 0; i < cols; i++) data[i] = i < LOWEST_COLUMN ? 0 : data[i] / (i * i);
  return new Set([emphasised, strongest()]);
}

/** Whether a sine near `pitch` keeps its phase and its level between two samples, and has a fair share of the sound. */
function holdsSine(arena: Arena, sound: Sound, [from, to]: Range, pitch: number, straying: number): boolean {
  const [cosine, sine] = [arena.f32(BLOCK), arena.f32(BLOCK)];
  for (let i = 0; i < BLOCK; i++) {
    const weight = (1 - Math.cos((2 * Math.PI * i) / BLOCK)) / BLOCK;
    cosine[i] = weight * Math.cos(2 * Math.PI * pitch * i);
    sine[i] = weight * Math.sin(2 * Math.PI * pitch * i);
  }
  const count = Math.min(MOST_BLOCKS, Math.floor((to - from) / BLOCK));
  const step = Math.floor((to - from - BLOCK) / (count - 1));
  const blocks = Array.from({ length: count }, (_, i) =>
    sound.samples.subarray(from + i * step, from + i * step + BLOCK),
  );
  const [re, im] = [cosine, sine].map((wave) => blocks.map((block) => dot(arena, block, wave)));
  const total = (term: (i: number) => number, first = 0): number =>
    re.reduce((sum, _, i) => (i < first ? sum : sum + term(i)), 0);
  // The phase's advance per block, from neighbours and then more exactly from blocks far apart.
  let advance = 0;
  for (const lag of [1, count >> 1]) {
    const along = total((i) => re[i] * re[i - lag] + im[i] * im[i - lag], lag);
    const across = total((i) => im[i] * re[i - lag] - re[i] * im[i - lag], lag);
    const error = Math.atan2(across, along) - lag * advance;
    advance += Math.atan2(Math.sin(error), Math.cos(error)) / lag;
  }
  const steadyRe = total((i) => re[i] * Math.cos(advance * i) + im[i] * Math.sin(advance * i));
  const steadyIm = total((i) => im[i] * Math.cos(advance * i) - re[i] * Math.sin(advance * i));
  const steady = (steadyRe ** 2 + steadyIm ** 2) / count;
  const power = total((i) => dot(arena, blocks[i], blocks[i]) / BLOCK - sound.offset ** 2);
  return steady > (1 - straying) * total((i) => re[i] ** 2 + im[i] ** 2) && 2 * steady > LEAST_SHARE * power;
}

/** A whine that lies under most of the speech cannot be cut out. */
function isEverywhere({ data, cols }: Matrix, speech: Int32Array, [from, to]: Range, column: number): boolean {
  const level = data[((from + to) >> 1) * cols + column] / 2;
  const others = speech.filter((row) => row < from || row >= to);
  return others.filter((row) => data[row * cols + column] > level).length >= 0.8 * others.length;
}

/** The ranges of samples with tones that are loud enough to pass for speech. `energies` are linear. */
export function findTones(arena: Arena, { probe, window, hop }: Filterbank, sound: Sound, energies: Matrix): Range[] {
  const rows = (seconds: number): number => Math.max(1, Math.round((seconds * SAMPLE_RATE) / hop));
  const isLoud = ([from, to]: Range): boolean => sound.speech.includes((from + to) >> 1);
  const found: Range[] = [];
  for (const { lag, seconds, change } of REPEATS) {
    const changes = rowChange(arena, energies, rows(lag));
    const reach = rows(ONSET.seconds);
    const isAbrupt = (from: number): boolean =>
      from < 0 || from + reach > changes.length || changes.subarray(from, from + reach).some((x) => x > ONSET.change);
    for (const [from, to] of runsBelow(arena, changes, change, rows(seconds))) {
      const isLong = to - from >= rows(LONG.seconds);
      const isTone = isLong
        ? mean(arena, changes.subarray(from, to)) < LONG.share * change
        : isAbrupt(from - reach) && isAbrupt(to);
      if (isTone) found.push([from, to + rows(lag)]);
    }
  }
  for (const { seconds, ratio, straying } of SINES) {
    for (const { range, column } of steadyColumns(arena, energies, {
      ratio,
      least: rows(seconds),
      stride: rows(seconds / 2),
    })) {
      const inside: Range = [range[0] * hop + window, range[1] * hop - window];
      if (!isLoud(range) || inside[1] - inside[0] < PROBED * probe.hop) continue;
      const isTone = [...peaks(arena, probe, sound, inside)].some((pitch) =>
        holdsSine(arena, sound, inside, pitch, straying),
      );
      if (isTone && !isEverywhere(energies, sound.speech, range, column)) found.push(range);
    }
  }
  const edge = EDGE * SAMPLE_RATE;
  return found.filter(isLoud).map(([from, to]) => [Math.max(0, from * hop - edge), (to - 1) * hop + window + edge]);
}
