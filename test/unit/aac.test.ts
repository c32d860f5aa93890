import { expect, test } from 'vitest';
import { CODES } from '../../src/numeric/aac/standard.js';
import { Random } from '../../src/random.js';
import { audioFolder, readAudio } from '../support/audio.js';
import { bits, codesOf, toBytes } from '../support/bits.js';
import { errorLevel } from '../support/ffmpeg.js';

const { save } = audioFolder();
const read = async (frames) => (await readAudio(save('clip.aac', Buffer.concat(frames)))).channels[0];
process.env.PATH = '';

const [LONG, START, SHORT, STOP] = [0, 1, 2, 3];
const SHORT_WIDTHS = [4, 4, 4, 4, 4, 8, 8, 8, 12, 12, 12, 16, 16, 16];
const SAME_GAIN = '0';
const PAIRS = codesOf(CODES[6]);

/** The header is for one channel of AAC-LC at 48 kHz. */
const adts = (body) =>
  Buffer.concat([toBytes(`${bits(0xfff14c, 24)}010000${bits(body.length + 7, 13)}${bits(0x1ffc, 13)}`), body]);

/** A frame with sine windows and random lines in all bands, and those lines by window. */
function randomFrame(random, sequence, extension = '') {
  const windows = Array.from({ length: sequence === SHORT ? 8 : 1 }, () => []);
  let data = '';
  for (const width of sequence === SHORT ? SHORT_WIDTHS : [1024]) {
    for (const lines of windows) {
      for (let i = 0; i < width; i += 2) {
        const { code, values } = PAIRS[random.below(PAIRS.length)];
        const index = values[0] + 16 * values[1];
        lines.push(...[Math.floor(index / 9) - 4, (index % 9) - 4].map((x) => x * Math.cbrt(Math.abs(x)) * 2 ** 10));
        data += code;
      }
    }
  }
  // The bands and groups, then one section of codebook 6 over all of them.
  const layout =
    sequence === SHORT
      ? `1110 1111111 0110 111 111 000 ${SAME_GAIN.repeat(14)}`
      : `110001 0 0110 11111 10010 ${SAME_GAIN.repeat(49)}`;
  const text = `000 0000 ${bits(140, 8)} 0 ${bits(sequence, 2)} 0 ${layout} 000 ${data} ${extension} 111`;
  return { bytes: adts(toBytes(text.replaceAll(' ', ''))), windows, sequence };
}

function slope(n, isShort) {
  return isShort
    ? Math.sin((Math.PI / 256) * Math.max(0, Math.min(128, n - 447.5)))
    : Math.sin((Math.PI / 2048) * (n + 0.5));
}

function reference(frames) {
  const out = new Float64Array(1024 * frames.length + 1024);
  for (const [i, { windows, sequence }] of frames.entries()) {
    for (const [w, lines] of windows.entries()) {
      const size = lines.length;
      const start = 1024 * i + (sequence === SHORT ? 448 + 128 * w : 0);
      for (let n = 0; n < 2 * size; n++) {
        const rising = Math.min(n, 2 * size - 1 - n);
        const window =
          sequence === SHORT ? slope(448 + rising, true) : slope(rising, sequence === (n < size ? STOP : START));
        const sum = lines.reduce(
          (total, x, k) => total + x * Math.cos((Math.PI / size) * (n + size / 2 + 0.5) * (k + 0.5)),
          0,
        );
        out[start + n] += (window * sum) / size / 32768;
      }
    }
  }
  return out.subarray(0, -1024);
}

test('every window sequence follows the formulas', async () => {
  const random = new Random(1);
  const frames = [LONG, START, SHORT, SHORT, STOP, LONG].map((sequence) => randomFrame(random, sequence));
  const actual = await read(frames.map(({ bytes }) => bytes));
  expect(actual.length).toBe(6 * 1024);
  expect(errorLevel(actual, reference(frames))).toBeLessThan(-110);
});

test('HE-AAC is left to ffmpeg', async () => {
  const { bytes } = randomFrame(new Random(2), LONG, '110 0001 1101 0000');
  await expect(read(Array(8).fill(bytes))).rejects.toThrow('AAC: install ffmpeg to read it');
});

test('damaged frames keep their time, give bounded samples, and leave the later ones alone', async () => {
  const random = new Random(3);
  const sound = Array.from({ length: 40 }, (_, i) => randomFrame(random, i % 4).bytes);
  const damaged = Array.from({ length: 3000 }, (_, i) => {
    const bytes = Buffer.from(sound[i % 4]);
    for (let edits = 1 + random.below(6); edits > 0; edits--) bytes[8 + random.below(20)] = random.below(256);
    return bytes;
  });
  const actual = await read([...sound, ...damaged, ...sound]);
  expect(actual.length).toBe(3080 * 1024);
  expect(actual.every((x) => Math.abs(x) <= 4)).toBe(true);
  expect(errorLevel(actual.subarray(-39 * 1024), actual.subarray(1024, 40 * 1024))).toBe(-Infinity);
});
