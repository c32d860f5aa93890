import { expect, test } from 'vitest';
import { Resampler } from '../../src/audio/resampler.js';
import { copy, mean, peak, resampleInto, scatterInto } from '../../src/numeric/signal.js';
import { Arena } from '../../src/runtime/arena.js';
import { expectClose, forAll, randomMatrix, size } from '../support/arrays.js';
import { joined, rms } from '../support/audio.js';

const arena = Arena.create();
const sum = (values) => values.reduce((total, value) => total + value, 0);
const sine = (hz, rate, length) => new Float32Array(length).map((_, i) => Math.sin((2 * Math.PI * hz * i) / rate));

function resample(samples, from, piece = samples.length) {
  return arena.scope((scratch) => {
    const pieces = [];
    const resampler = new Resampler(scratch, from, 16000, (out) => pieces.push(out.slice()));
    const { data } = scratch.matrix(1, samples.length, samples);
    for (let i = 0; i < data.length; i += piece) resampler.push(data.subarray(i, i + piece));
    resampler.finish();
    return joined(...pieces);
  });
}

test('copy, mean, peak and scatter match plain loops', () => {
  forAll([size(1, 200)], (random, length) => {
    const [x, y] = [0, 1].map(() => randomMatrix(arena, random, 1, length).data);
    expect(mean(arena, x)).toBeCloseTo(sum(x) / length, 5);
    expect(peak(arena, x)).toBe(Math.max(...x.map(Math.abs)));

    const [a, b] = [x, y].map((values) => {
      const taken = Array.from(values).filter((_, i) => i % 16 < 4 && i - (i % 16) + 4 <= length);
      return taken.map((value) => value - sum(taken) / taken.length);
    });
    const scatter = arena.f32(3);
    scatterInto(arena, scatter, x, y);
    expectClose(
      scatter,
      [
        [a, a],
        [b, b],
        [a, b],
      ].map(([p, q]) => sum(p.map((value, i) => value * q[i]))),
      1e-4,
    );

    const moved = [...x.subarray(1), x[length - 1]];
    copy(arena, x.subarray(1), x);
    expectClose(x, moved, 0);
    x[random.below(length)] = NaN;
    expect(peak(arena, x)).toBeNaN();
  });
});

test('the polyphase kernel matches a plain convolution at any level', () => {
  forAll([size(1, 9), size(1, 20), size(1, 4), size(1, 3)], (random, up, down, sixteens, groups) => {
    const taps = 16 * sixteens;
    const level = 10 ** random.between(-6, 4);
    const { data: x } = randomMatrix(arena, random, 1, 4 * groups * down + taps);
    x.set(x.map((value) => level * value));
    const polyphase = { up, down, taps, gain: 8000, starts: arena.i32(up), filters: arena.i16(up * taps) };
    polyphase.starts.set(polyphase.starts.map(() => random.below(down)));
    polyphase.filters.set(polyphase.filters.map(() => random.between(-1000, 1000)));
    const out = arena.f32(4 * groups * up);
    resampleInto(arena, out, x, polyphase, arena.i16(x.length));
    const expected = Array.from(out, (_, n) => {
      const start = Math.floor(n / up) * down + polyphase.starts[n % up];
      return sum(Array.from({ length: taps }, (_, i) => x[start + i] * polyphase.filters[(n % up) * taps + i])) / 8000;
    });
    expectClose(out, expected, 2e-4 * level);
  });
});

test.each([8000, 11025, 22050, 22254, 32000, 44100, 48000, 96000])(
  'from %i Hz, tones keep their level and time',
  (rate) => {
    for (const hz of [100, 3400, 6800].filter((hz) => hz < 0.43 * rate)) {
      const out = resample(sine(hz, rate, rate), rate);
      expect(out.length).toBe(16000);
      expectClose(out.subarray(200, -200), sine(hz, 16000, 16000).subarray(200, -200), 0.003);
    }
  },
);

test.each([22050, 44100, 48000])('from %i Hz, what would alias is 60 dB down', (rate) => {
  for (const hz of [9200, 10000, 0.49 * rate]) {
    expect(rms(resample(sine(hz, rate, rate / 2), rate).subarray(200, -200))).toBeLessThan(1e-3 * Math.SQRT1_2);
  }
});

test('resampling does not depend on how the input is cut, and keeps a DC offset flat', () => {
  const samples = sine(440, 44100, 30000);
  expectClose(resample(samples, 44100, 777), resample(samples, 44100), 0);
  expectClose(resample(new Float32Array(441).fill(0.25), 44100), new Float32Array(160).fill(0.25), 1e-7);
});
