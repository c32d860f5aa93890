import { describe, expect, test } from 'vitest';
import { ALIAS_COEFFICIENTS, BAND_WIDTHS, PROTOTYPE } from '../../src/numeric/mpeg/standard.js';
import { Random } from '../../src/random.js';
import { audioFolder, mutate, readAudio } from '../support/audio.js';
import { id3, packed, silentMp3 } from '../support/containers.js';
import { errorLevel } from '../support/ffmpeg.js';
import { randomMp3 } from '../support/mp3-writer.js';

const { save } = audioFolder();
const read = (bytes, needs) => readAudio(save('clip.mp3', bytes), needs);
const samplesOf = async (...pieces) => (await read(packed(true, ...pieces))).channels[0];
process.env.PATH = '';

const { PI, cos, sin } = Math;
const sum = (count, term) => Array.from({ length: count }, (_, i) => term(i)).reduce((a, b) => a + b);
const imdct = (n, size, line) =>
  sum(size / 2, (k) => line(k) * cos((PI / 2 / size) * (2 * n + 1 + size / 2) * (2 * k + 1)));

function longWindow(type, n) {
  if (type === 3) return longWindow(1, 35 - n);
  return type === 0 || n < 18 ? sin((PI / 36) * (n + 0.5)) : n < 24 ? 1 : n < 30 ? sin((PI / 12) * (n - 17.5)) : 0;
}

/** A granule's 36 windowed values in each subband, by the standard's formulas, from its first `kept` lines. */
function subbandsOf({ type, lines }, rate, kept) {
  const rest = [...lines];
  const ordered =
    type !== 2
      ? rest
      : BAND_WIDTHS[rate].short.flatMap((width) => {
          const band = rest.splice(0, 3 * width);
          return band.map((_, i) => band[(i % 3) * width + Math.floor(i / 3)]);
        });
  const x = ordered.fill(0, kept);
  for (let edge = 18; type !== 2 && edge < kept; edge += 18) {
    for (const [i, c] of ALIAS_COEFFICIENTS.entries()) {
      const [below, above] = [x[edge - 1 - i], x[edge + i]].map((line) => line / Math.hypot(1, c));
      [x[edge - 1 - i], x[edge + i]] = [below - c * above, above + c * below];
    }
  }
  const short = (band, window, n) =>
    n < 0 || n > 11 ? 0 : sin((PI / 12) * (n + 0.5)) * imdct(n, 12, (k) => x[18 * band + 3 * k + window]);
  return Array.from({ length: 32 }, (_, band) =>
    Array.from({ length: 36 }, (_, n) =>
      type === 2
        ? sum(3, (window) => short(band, window, n - 6 - 6 * window))
        : longWindow(type, n) * imdct(n, 36, (k) => x[18 * band + k]),
    ),
  );
}

function reference(granules, rate, kept) {
  const out = new Float64Array(576 * granules.length);
  const filters = Array.from({ length: 32 }, (_, band) =>
    Float64Array.from(
      { length: 512 },
      (_, t) => PROTOTYPE[Math.min(t, 512 - t)] * cos(((2 * band + 1) * (t + 16) * PI) / 64),
    ),
  );
  for (const [g, granule] of granules.entries()) {
    for (const [band, slots] of subbandsOf(granule, rate, kept).entries()) {
      for (const [slot, value] of slots.entries()) {
        const [gain, start] = [(value * (band & slot & 1 ? -1 : 1)) / 65536, 576 * g + 32 * slot];
        for (let t = 0; t < 512 && start + t < out.length; t++) out[start + t] += gain * filters[band][t];
      }
    }
  }
  return out;
}

test.each([
  [48000, undefined, 1, 576, 35],
  [48000, 16000, 3, 192, 7],
  [32000, 16000, 2, 288, 7],
  [44100, 16000, 2, 228, 7],
])('Layer III at %i Hz, wanted at %s Hz, follows the formulas', async (rate, sampleRate, step, kept, frames) => {
  const { bytes, granules } = randomMp3(new Random(rate + step), { frames, rate, plain: true });
  const result = await read(bytes, { sampleRate });
  const expected = reference(granules, rate, kept).filter((_, i) => i % step === 0);
  expect([result.sampleRate, result.channels[0].length]).toEqual([rate / step, expected.length]);
  expect(errorLevel(result.channels[0], expected)).toBeLessThan(-110);
});

test('mixing before the synthesis gives the mean of the channels', async () => {
  const { bytes } = randomMp3(new Random(1), { frames: 40, mode: 0 });
  const [left, right] = (await read(bytes)).channels;
  const { channels } = await read(bytes, { mono: true });
  expect(channels.length).toBe(1);
  expect(
    errorLevel(
      channels[0],
      left.map((x, i) => (x + right[i]) / 2),
    ),
  ).toBeLessThan(-110);
});

describe('times', () => {
  const { bytes, frames } = randomMp3(new Random(2), { frames: 30 });
  const info = (count, size) =>
    packed(
      true,
      [0xfffb94c0, 4],
      Buffer.alloc(17),
      'Xing',
      [3, 4],
      [count, 4],
      [size + 384, 4],
      'LAME',
      Buffer.alloc(17),
      [(576 << 12) + 1000, 3],
      Buffer.alloc(323),
    );

  test('hold past bytes that were overwritten', async () => {
    const whole = await samplesOf(bytes);
    const damaged = await samplesOf(Buffer.from(bytes).fill(0, 7000, 15_000));
    expect(damaged.length).toBe(whole.length);
    expect(damaged.subarray(18 * 1152)).toEqual(whole.subarray(18 * 1152));
  });

  test('hold at a variable rate, by the count in the header', async () => {
    const body = packed(true, ...frames.slice(0, 10), silentMp3(50), ...frames.slice(10));
    const whole = await samplesOf(info(80, body.length), body);
    expect(whole.length).toBe(80 * 1152 - 576 - 1000);
    const damaged = await samplesOf(info(80, body.length), Buffer.from(body).fill(9, 10_000, 14_000));
    expect(damaged.length).toBe(whole.length);
    expect(damaged.subarray(60 * 1152)).toEqual(whole.subarray(60 * 1152));
    const padded = await samplesOf(
      info(80, body.length),
      body.subarray(0, 9600),
      Buffer.alloc(1500),
      body.subarray(9600),
    );
    expect(padded).toEqual(whole);
  });

  test('count every frame of joined files', async () => {
    const file = packed(true, id3(500), info(30, bytes.length), bytes);
    expect((await samplesOf(file, file, file)).length).toBe(90 * 1152 - 1105);
  });

  test.each([5000, 1e6])('lose nothing to a tag that claims %i bytes', async (size) => {
    const tag = packed(true, 'ID3\x03\0\0\0', ...[14, 7, 0].map((shift) => [(size >> shift) & 127, 1]));
    expect(await samplesOf(tag, Buffer.alloc(30), bytes)).toEqual(await samplesOf(bytes));
  });

  test('are the same in the free format', async () => {
    const free = frames.map((frame) => Buffer.from(frame).fill(4, 2, 3));
    expect(await samplesOf(...free)).toEqual(await samplesOf(bytes));
  });
});

test('damage anywhere gives bounded samples, whatever was decoded before', async () => {
  const random = new Random(3);
  const { bytes } = randomMp3(random, { frames: 12, mode: 7 });
  for (let run = 0; run < 60; run++) {
    // Only the headers are spared, and they get any version, layer and mode with this length of frame.
    const [second, third] = [
      [0xfb, 0xe4],
      [0xfc, 0xd4],
      [0xf3, 0xe4],
    ][run % 3];
    const size = run % 3 === 2 ? 480 : 960;
    const noisy = Buffer.from(bytes).map((byte) => (random.below(1 + run) === 0 ? random.below(256) : byte));
    for (let at = 0; at < noisy.length; at += size) noisy.set([0xff, second, third, (run % 8) << 4], at);
    const damaged = mutate(random, noisy.subarray(4 * size));
    const { channels } = await read(packed(true, noisy.subarray(0, 4 * size), damaged));
    expect(channels[1].every((x) => Math.abs(x) <= 4)).toBe(true);
    expect((await read(packed(true, noisy.subarray(0, 4 * size), damaged))).channels[1].join()).toBe(
      channels[1].join(),
    );
  }
});
