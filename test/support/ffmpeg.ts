import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { encodeWav } from '../../src/audio/encode.js';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { Random } from '../../src/random.js';
import { readAudio } from './audio.js';

/** A function that runs ffmpeg on a file, and returns the path of its output in `folder`. */
export function converter(folder) {
  return (input, name, options = '') => {
    const output = join(folder, name);
    execFileSync('ffmpeg', ['-v', 'fatal', '-y', '-i', input, ...options.split(' ').filter(Boolean), output]);
    return output;
  };
}

/** The energy of the difference between two signals, in dB relative to the second. */
export function errorLevel(actual, expected) {
  let [error, total] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    error += (actual[i] - expected[i]) ** 2;
    total += expected[i] ** 2;
  }
  return 10 * Math.log10(error / total);
}

/** Two seconds as WAV. Played at twice its rate and with clicks, a voice fills the spectrum and calls for short blocks. */
export function livelyStereo() {
  const random = new Random(1);
  const click = (x, n) => x + (n % 9000 < 50 ? random.next() - 0.5 : 0);
  const [a, b] = [1, 2].map((i) => synthesise(VOICES[i], i, 4).map(click));
  return encodeWav([a, a.map((x, i) => 0.8 * x + (i > 30_000 ? b[i] : 0))], 32000);
}

/** Reads a file without ffmpeg, and holds its length and its samples to ffmpeg's. */
export async function expectLikeFfmpeg(convert, path, level = -90) {
  const expected = await readAudio(convert(path, 'reference.wav', '-c:a pcm_f32le'));
  vi.stubEnv('PATH', '');
  const actual = await readAudio(path).finally(() => vi.unstubAllEnvs());
  const shape = ({ sampleRate, channels }) => [sampleRate, ...channels.map(({ length }) => length)];
  expect(shape(actual)).toEqual(shape(expected));
  for (const [i, channel] of actual.channels.entries())
    expect(errorLevel(channel, expected.channels[i])).toBeLessThan(level);
}
