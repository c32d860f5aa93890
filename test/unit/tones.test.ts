import { expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { row as rowOf } from '../../src/numeric/matrix.js';
import { addFrameSums, rowChange, runsBelow, steadyColumns } from '../../src/numeric/steadiness.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { prepareFilterbank } from '../../src/speech/filterbank.js';
import { extractFrames } from '../../src/speech/frames.js';
import { TONE } from '../../src/speech/screen.js';
import { expectClose, forAll, size, toRows } from '../support/arrays.js';
import { FILTERBANK, rms } from '../support/audio.js';

const arena = Arena.create();
const filterbanks = [10, 20].map((hopMs) => prepareFilterbank(arena, { ...FILTERBANK, hopMs }));
const random = new Random(1);
const voice = synthesise(VOICES[2], 1, 4).map((x) => x + 1e-4 * random.normal());
const level = rms(voice);
const sine = (hz, t) => Math.sin(2 * Math.PI * hz * t);
const total = (values) => values.reduce((a, b) => a + b, 0);

function analysed(source, filterbank = filterbanks[0]) {
  const samples = arena.matrix(1, source.length, source).data;
  return { samples, ...extractFrames(arena, filterbank, samples) };
}

/** `sound` gets the time and the voice's sample. */
const edited = (from, to, sound) =>
  voice.map((x, i) => (i >= 16000 * from && i < 16000 * to ? sound(i / 16000, x) : x));

test.each([
  ['a loud beep', 1, 2, (t) => 30 * level * sine(1000, t)],
  ['a faint one', 1, 2, (t) => 0.2 * level * sine(700, t)],
  ['a short one', 2, 2.12, (t) => 3 * level * sine(1400, t)],
  ['one at the start', 0, 0.5, (t) => level * sine(440, t)],
  ['one over most of the clip', 0.2, 3.2, (t) => level * sine(2713, t)],
  ['a square wave', 1, 1.5, (t) => level * Math.sign(sine(443, t))],
  ['a key tone', 1, 1.3, (t) => level * (sine(697, t) + sine(1209, t))],
  ['a ring tone', 1, 2, (t) => level * (sine(440, t) + sine(480, t))],
  ['a beep over the speech', 1, 2, (t, x) => x + 4 * level * sine(1000, t)],
])('%s is in neither the frames, the level nor the samples', (_, from, to, sound) => {
  for (const filterbank of filterbanks) {
    const { status, samples, energies, speech, start } = analysed(edited(from, to, sound), filterbank);
    expect(status).toBe('ok');
    expect(new Set(samples.subarray(16000 * from, 16000 * to)).size).toBe(1);
    const times = Array.from(speech, (row) => (start + row * filterbank.hop) / 16000);
    expect(times.filter((time) => time > from - 0.025 && time < to)).toEqual([]);
    const muted = analysed(
      edited(from, to, () => 0),
      filterbank,
    );
    expect(((muted.speech.length - speech.length) * filterbank.hop) / 16000).toBeLessThan(0.3);
    const typical = ({ energies, speech }) =>
      total(Array.from(speech, (row) => total(rowOf(energies, row)))) / speech.length / energies.cols;
    expect(Math.abs(typical({ energies, speech }) - typical(muted))).toBeLessThan(0.5);
  }
});

test.each([
  ['with vibrato', (t) => t + 0.0004 * sine(5.5, t)],
  ['with hardly any', (t) => t + 0.00015 * sine(5.5, t) + 0.0004 * sine(0.9, t)],
])('a held note %s stays', (_, warp) => {
  const note = (t) => level * total([1, 2, 3, 4, 5, 6, 7, 8].map((k) => sine(220 * k, warp(t)) / k));
  const source = edited(1, 3, note);
  for (const filterbank of filterbanks)
    expect(analysed(source, filterbank).samples.every((x, i) => x === source[i])).toBe(true);
});

test('a whine under all of the speech does not cost the clip', () => {
  const { status, speech } = analysed(edited(0, 4, (t, x) => x + 0.7 * level * sine(3000, t)));
  expect(status).toBe('ok');
  expect(speech.length).toBeGreaterThan(200);
});

test('beeps with nothing between them but noise are no speech', () => {
  expect(analysed(edited(0, 4, (t) => (t % 1 < 0.5 ? sine(425, t) : 0) + 1e-3 * random.normal())).status).toBe(TONE);
});

test('the kernels match plain loops', () => {
  forAll([size(1, 30), size(1, 11), size(1, 4)], (random, rows, cols, lag) => {
    const matrix = arena.matrix(
      rows,
      cols,
      Array.from({ length: rows * cols }, () => 1 + random.below(4)),
    );
    const x = toRows(matrix);
    const changes = x
      .slice(lag)
      .map((later, i) => total(later.map((b, j) => Math.abs(b - x[i][j]))) / (total(later) + total(x[i])));
    expectClose(rowChange(arena, matrix, lag), changes, 1e-6);

    const text = Array.from(matrix.data, (value) => (value < 3.5 ? 'x' : ' ')).join('');
    const runs = [...text.matchAll(new RegExp(`x{${lag},}`, 'g'))].map((run) => [run.index, run.index + run[0].length]);
    expect(runsBelow(arena, matrix.data, 3.5, lag)).toEqual(runs);

    const steady = [];
    for (let row = 0, free = 0; row < rows; row += 2) {
      const column = x[row].indexOf(Math.max(...x[row]));
      const isNear = (i) => i >= free && i < rows && Math.abs(Math.log(x[i][column] / x[row][column])) < Math.log(1.6);
      let [from, to] = [row, row];
      while (isNear(from - 1)) from--;
      while (isNear(to)) to++;
      if (row < free || to - from < lag) continue;
      steady.push({ range: [from, to], column });
      free = to;
    }
    expect(steadyColumns(arena, matrix, { ratio: 1.6, least: lag, stride: 2 })).toEqual(steady);

    const [first, step] = [lag - 0.5, cols + 0.25];
    const sums = arena.f32(2 * matrix.data.length + 4);
    const expected = new Float32Array(sums.length);
    const frameOf = (i) => Math.max(0, Math.floor((i - first) / step) + 1);
    for (const [i, value] of matrix.data.entries()) {
      expected[2 * frameOf(i)] += value;
      expected[2 * frameOf(i) + 1] += value * value;
    }
    expect(addFrameSums(arena, sums, matrix.data, first, step)).toBe(frameOf(matrix.data.length));
    expectClose(sums, expected, 0);
  });
});
