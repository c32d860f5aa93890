import { expect, test } from 'vitest';
import { analyse, takeLog } from '../../src/numeric/spectrum.js';
import { Arena } from '../../src/runtime/arena.js';
import { cepstra, cosineBasis } from '../../src/speech/cepstra.js';
import { prepareFilterbank } from '../../src/speech/filterbank.js';
import { melEdges } from '../../src/speech/settings.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';

const arena = Arena.create();

function referenceFrame(samples, start, window, { preEmphasis, edges }) {
  const frame = Array.from({ length: window }, (_, n) => {
    const hamming = 0.54 - 0.46 * Math.cos((2 * Math.PI * n) / (window - 1));
    return hamming * (samples[start + n + 1] - preEmphasis * samples[start + n]);
  });
  const power = Array.from({ length: 257 }, (_, bin) => {
    const part = (wave) => frame.reduce((sum, x, n) => sum + x * wave((2 * Math.PI * bin * n) / 512), 0);
    return part(Math.cos) ** 2 + part(Math.sin) ** 2;
  });
  return edges.slice(2).map((high, i) => {
    const [low, centre] = edges.slice(i);
    const weight = (hz) => Math.max(0, Math.min((hz - low) / (centre - low), (high - hz) / (high - centre)));
    return power.reduce((sum, value, bin) => sum + value * weight(31.25 * bin), 0);
  });
}

test('filterbank energies match a direct Fourier transform, whatever lies past the samples', () => {
  forAll(
    [size(1, 300), size(100, 512), size(50, 600), size(1, 80)],
    (random, frames, window, hop, count) => {
      const edges = melEdges(count, random.between(0, 100), 8000);
      const settings = { windowMs: window / 16, hopMs: hop / 16, preEmphasis: random.next(), edges };
      const length = (frames - 1) * hop + window + 1;
      const padded = randomMatrix(arena, random, 1, length + 8).data.fill(NaN, length);
      const samples = padded.subarray(0, length);
      const { energies } = analyse(arena, prepareFilterbank(arena, settings), samples, 0);
      expect(energies.rows).toBe(frames);
      expect(energies.data.every(Number.isFinite)).toBe(true);
      for (const i of [random.below(frames), frames - 1]) {
        const expected = referenceFrame(samples, i * hop, window, settings);
        expectClose(toRows(energies)[i], expected, 1e-5 * Math.max(...expected));
      }
    },
    25,
  );
});

test('the vector logarithm matches Math.log over the range of float32', () => {
  forAll([size(1, 200)], (random, length) => {
    const x = arena.f32(length);
    x.set(Array.from({ length }, (_, i) => (i === 0 ? 0 : Math.exp(random.between(-40, 40)))));
    const expected = Array.from(x, (value) => Math.log(0.5 * value + 1e-12));
    takeLog(arena, x, 0.5, 1e-12);
    expectClose(x, expected, 6e-6);
  });
});

test('cepstra are the orthonormal cosine transform', () => {
  forAll([size(2, 40), size(1, 9)], (random, filters, frames) => {
    const energies = randomMatrix(arena, random, frames, filters);
    const all = toRows(cepstra(arena, energies, cosineBasis(arena, filters, filters, 0)));
    for (const [i, frame] of toRows(energies).entries()) {
      expect(Math.hypot(...all[i])).toBeCloseTo(Math.hypot(...frame), 4);
      const first = frame.reduce((sum, x, j) => sum + x * Math.cos((Math.PI * (j + 0.5)) / filters), 0);
      expect(all[i][1]).toBeCloseTo(first * Math.sqrt(2 / filters), 4);
    }
  });
});

test('settings that the kernel cannot follow are refused', () => {
  const good = { windowMs: 25, hopMs: 10, preEmphasis: 0.97, edges: [0, 100, 200] };
  for (const bad of [{ windowMs: 40 }, { hopMs: 0 }, { edges: [0, 200, 100] }, { preEmphasis: NaN }]) {
    expect(() => prepareFilterbank(arena, { ...good, ...bad })).toThrow('invalid filterbank settings');
  }
});
