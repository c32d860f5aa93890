import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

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
