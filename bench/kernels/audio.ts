import { Resampler } from '#dist/audio/resampler.js';
import { deinterleave } from '#dist/numeric/pcm.js';
import { analyse, FFT_SIZE, takeLog } from '#dist/numeric/spectrum.js';
import { cepstralSettings, FILTERS } from '#dist/papers/models/clip-cepstra.js';
import { cepstra, cosineBasis } from '#dist/speech/cepstra.js';
import { prepareFilterbank } from '#dist/speech/filterbank.js';
import { plainDot, plainProduct } from './algebra.js';
import { type Case, noise } from './case.js';
import { pythonPeer } from './measure.js';

/** Ten seconds at 16 kHz and at 44.1 kHz. */
const SAMPLES = 160_000;
const CD_SAMPLES = 441_000;
const TAPS = 80;
const [WINDOW, HOP, CEPSTRA] = [320, 160, 24];
const FRAMES = Math.floor((SAMPLES - 1 - WINDOW) / HOP) + 1;

const HAMMING = Float64Array.from(
  { length: WINDOW },
  (_, i) => 0.54 - 0.46 * Math.cos((2 * Math.PI * i) / (WINDOW - 1)),
);
const [COS, SIN] = [Math.cos, Math.sin].map((wave) =>
  Float64Array.from({ length: FFT_SIZE / 2 }, (_, i) => wave((-2 * Math.PI * i) / FFT_SIZE)),
);
const REVERSED = Int32Array.from({ length: FFT_SIZE }, (_, i) =>
  Number.parseInt([...(FFT_SIZE + i).toString(2).slice(1)].reverse().join(''), 2),
);

/** Radix 2, in place, on input in bit-reversed order. */
function plainFft(re: Float64Array, im: Float64Array): void {
  for (let half = 1; half < FFT_SIZE; half *= 2) {
    for (let k = 0, turn = 0; k < half; k++, turn += FFT_SIZE / 2 / half) {
      for (let a = k, b = k + half; a < FFT_SIZE; a += 2 * half, b += 2 * half) {
        const x = re[b] * COS[turn] - im[b] * SIN[turn];
        const y = re[b] * SIN[turn] + im[b] * COS[turn];
        re[b] = re[a] - x;
        im[b] = im[a] - y;
        re[a] += x;
        im[a] += y;
      }
    }
  }
}

/** Log energies in triangles whose corners are at the `edges`, in bins. */
function plainFilterbank(out: Float32Array, samples: Float32Array, edges: number[]): void {
  const [re, im] = [new Float64Array(FFT_SIZE), new Float64Array(FFT_SIZE)];
  for (let frame = 0; frame < FRAMES; frame++) {
    re.fill(0);
    im.fill(0);
    for (let i = 0, at = frame * HOP; i < WINDOW; i++, at++)
      re[REVERSED[i]] = HAMMING[i] * (samples[at + 1] - 0.97 * samples[at]);
    plainFft(re, im);
    for (let filter = 0; filter < FILTERS; filter++) {
      const [low, peak, high] = [edges[filter], edges[filter + 1], edges[filter + 2]];
      let energy = 1e-6;
      for (let bin = Math.ceil(low); bin < high; bin++) {
        energy +=
          Math.min((bin - low) / (peak - low), (high - bin) / (high - peak)) * (re[bin] * re[bin] + im[bin] * im[bin]);
      }
      out[frame * FILTERS + filter] = Math.log(energy);
    }
  }
}

export const AUDIO: Case[] = [
  {
    name: 'pcm',
    operations: SAMPLES,
    items: [SAMPLES, 'samples'],
    prepare(arena) {
      const stored = arena.i16(SAMPLES).fill(1234);
      const bytes = new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength);
      const out = arena.f32(SAMPLES);
      const plain = (): void => {
        for (let i = 0; i < SAMPLES; i++) out[i] = stored[i] / 32768;
      };
      return {
        kernel: () => deinterleave(arena, bytes, SAMPLES, { width: 2, float: false, bigEndian: false }, [out]),
        plain,
      };
    },
  },
  {
    name: 'resample',
    operations: 2 * TAPS * SAMPLES,
    items: [CD_SAMPLES, 'samples'],
    prepare(arena) {
      const input = noise(arena, 1, CD_SAMPLES + TAPS).data;
      const resampler = new Resampler(arena, 44_100, 16_000, () => {});
      const filters = noise(arena, 160, TAPS).data;
      const out = new Float32Array(SAMPLES);
      const plain = (): void => {
        for (let i = 0; i < SAMPLES; i++)
          out[i] = plainDot(input, Math.floor((i * 441) / 160), filters, (i % 160) * TAPS, TAPS);
      };
      return { kernel: () => resampler.push(input.subarray(0, CD_SAMPLES)), plain };
    },
  },
  {
    name: 'mfcc',
    operations: FRAMES * (3 * WINDOW + 2.5 * FFT_SIZE * Math.log2(FFT_SIZE) + 3.5 * FFT_SIZE + 2 * FILTERS * CEPSTRA),
    items: [FRAMES, 'frames'],
    prepare(arena) {
      const samples = noise(arena, 1, SAMPLES).data;
      const settings = cepstralSettings(CEPSTRA, false).filterbank;
      const filterbank = prepareFilterbank(arena, settings);
      const basis = cosineBasis(arena, FILTERS, CEPSTRA);
      const kernel = (): void =>
        arena.scope((scratch) => {
          const { energies } = analyse(scratch, filterbank, samples, 0);
          takeLog(scratch, energies.data, 1, 1e-6);
          cepstra(scratch, energies, basis);
        });
      const edges = settings.edges.map((hz) => (hz * FFT_SIZE) / 16_000);
      const [energies, cosines, out] = [
        arena.matrix(FRAMES, FILTERS),
        noise(arena, CEPSTRA, FILTERS),
        arena.f32(FRAMES * CEPSTRA),
      ];
      const plain = (): void => {
        plainFilterbank(energies.data, samples, edges);
        plainProduct(out, energies, cosines);
      };
      return { kernel, plain, peer: pythonPeer('librosa', SAMPLES) };
    },
  },
];
