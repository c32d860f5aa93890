import { expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { argmax, countAbove, residualVariance, selectAbove, whitenBands } from '../../src/numeric/speech.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { prepareFilterbank } from '../../src/speech/filterbank.js';
import { extractFrames, NOT_FINITE, SILENT, TOO_SHORT } from '../../src/speech/frames.js';
import { NOISE, TONE } from '../../src/speech/screen.js';
import { expectClose, forAll, size, toRows } from '../support/arrays.js';
import { FILTERBANK, joined, rms } from '../support/audio.js';

const arena = Arena.create();
const filterbank = prepareFilterbank(arena, FILTERBANK);
const framesOf = (samples) => extractFrames(arena, filterbank, arena.matrix(1, samples.length, samples).data);
const random = new Random(1);
const signal = (seconds, at) => new Float32Array(16000 * seconds).map((_, i) => at(i / 16000));
const sine = (hz, t) => Math.sin(2 * Math.PI * hz * t);
const harmonics = (hz, t) =>
  Array.from({ length: 12 }, (_, k) => sine(hz * (k + 1), t) / (k + 1)).reduce((a, b) => a + b);
const silence = (seconds) => signal(seconds, () => 0);
const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
const speech = synthesise(VOICES[2], 1, 4);
const speechLevel = rms(speech);

/** A resonant filter over noise. */
function noise(seconds, feedback = 0, damping = 0) {
  let [last, earlier] = [0, 0];
  return signal(seconds, () => {
    [last, earlier] = [0.01 * random.normal() + feedback * last - damping * earlier, last];
    return last;
  });
}

test('the synthesiser repeats itself for one seed only, and every voice passes as speech with pauses', () => {
  expect(synthesise(VOICES[0], 1, 0.5)).toEqual(synthesise(VOICES[0], 1, 0.5));
  expect(synthesise(VOICES[0], 2, 0.5)).not.toEqual(synthesise(VOICES[0], 1, 0.5));
  for (const voice of VOICES) {
    const frames = framesOf(synthesise(voice, 3, 4));
    expect(frames.status).toBe('ok');
    expect(frames.speech.length).toBeGreaterThan(240);
    expect(frames.speech.length).toBeLessThan(390);
  }
});

test.each([
  ['60 dB quieter', speech.map((x) => x / 1000)],
  ['in the scale of 16-bit integers', speech.map((x) => x * 32768)],
  ['with a DC offset', speech.map((x) => x + 0.3)],
  ['between 20 s of digital silence', joined(silence(20.003), speech, silence(20))],
])('a clip gives the same frames %s', (_, copy) => {
  const [original, changed] = [speech, copy].map(framesOf);
  expect(changed.speech).toEqual(original.speech);
  expectClose(changed.energies.data, original.energies.data, 0.01);
});

test('a word is found in half a minute of noise 20 dB below it', () => {
  const samples = noise(30).map((x) => 10 * x * speechLevel);
  for (let i = 0; i < 16000; i++) samples[160_000 + i] += speech[i];
  const frames = framesOf(samples).speech;
  expect(frames.length).toBeGreaterThan(60);
  expect(frames.filter((row) => row < 990 || row > 1110).length).toBeLessThan(10);
});

test.each([
  ['a single word', speech.subarray(0, 4800)],
  ['speech as loud as its noise', speech.map((x) => x + speechLevel * random.normal())],
  ['a breathy voice', synthesise({ ...VOICES[1], breath: 30 }, 1, 3)],
  ['a held note with vibrato', signal(2, (t) => 0.2 * harmonics(220, t + 0.0004 * sine(5.5, t)))],
])('%s is speech', (_, samples) => {
  expect(framesOf(samples).status).toBe('ok');
});

test.each([
  ['digital silence', SILENT, silence(2)],
  ['a DC offset alone', SILENT, signal(2, () => 0.2)],
  ['dither', SILENT, signal(2, () => (random.below(3) - 1) / 32768)],
  ['a tenth of a second', TOO_SHORT, speech.subarray(0, 1600)],
  ['a click in silence', TOO_SHORT, joined(silence(1), noise(0.01), silence(1))],
  ['one NaN', NOT_FINITE, speech.with(30000, NaN)],
  ['an infinite sample', NOT_FINITE, speech.with(0, Infinity)],
])('%s is refused as "%s"', (_, status, samples) => {
  expect(framesOf(samples).status).toBe(status);
});

test.each([
  ['a sine', TONE, signal(2, (t) => 0.3 * sine(440, t))],
  ['a high sine', TONE, signal(2, (t) => 0.3 * sine(6100, t))],
  ['a dial tone', TONE, signal(2, (t) => 0.3 * (sine(350, t) + sine(440, t)))],
  ['a sweep', TONE, signal(2, (t) => 0.3 * sine(200 + 500 * t, t))],
  ['mains hum', TONE, signal(2, (t) => 0.1 * harmonics(60, t) + 0.001 * random.normal())],
  ['white noise', NOISE, noise(2)],
  ['rumble', NOISE, noise(2, 0.98)],
  ['noise with a resonance', NOISE, noise(2, 1.6, 0.8)],
])('%s is refused as "%s", also faded and padded', (_, status, samples) => {
  const faded = samples.map((x, i) => x * Math.sin((Math.PI * i) / samples.length));
  expect(framesOf(samples).status).toBe(status);
  expect(framesOf(joined(silence(1), faded, silence(1))).status).toBe(status);
});

test('the kernels of speech detection match plain loops, ties included', () => {
  forAll([size(1, 90), size(0, 3)], (random, length, margin) => {
    const values = Array.from({ length }, () => -random.below(12));
    const { data } = arena.matrix(1, length, values);
    const top = Math.max(...values);
    const from = random.below(length);
    expect(argmax(arena, data, from)).toBe(values.indexOf(Math.max(...values.slice(from)), from));
    const counts = [1, 2, 3, 4].map((step) => values.filter((value) => value > top - 2 * step).length);
    expectClose(countAbove(arena, data, top, 2, 4), counts, 0);
    const above = values.filter((value) => value >= top - 1);
    const near = [...values.keys()].filter((i) =>
      values.some((value, j) => value >= top - 1 && Math.abs(i - j) <= margin),
    );
    const selected = selectAbove(arena, data, top - 1, margin);
    expectClose([...selected.indices, selected.mean], [...near, average(above)], 1e-5);
  });
});

test('the kernels of screening match plain loops', () => {
  forAll([size(2, 9)], (random, count) => {
    const spectra = arena.matrix(
      count,
      14,
      Array.from({ length: 14 * count }, (_, i) => (i % 14 < 5 ? 0 : 1 + random.next())),
    );
    const rows = toRows(spectra);
    const ratio = (spectrum, j) => (spectrum[j] + 0.01) / (average(rows.map((other) => other[j])) + 0.1);
    const expected = [5, 9].map((j) =>
      rows.map((spectrum) => 4 * average([0, 1, 2, 3].map((i) => ratio(spectrum, j + i)))),
    );
    const bands = whitenBands(arena, spectra, 1, 3, 0.1);
    expectClose(bands.data, expected.flat(), 1e-5);
    // With two rows, what is left is half the variance of their difference.
    const difference = expected[0].map((value, t) => value - expected[1][t]);
    const variance = (count / (count - 1)) * average(difference.map((value) => (value - average(difference)) ** 2));
    expect(residualVariance(arena, bands)).toBeCloseTo(variance / 2, 4);
  });
});
