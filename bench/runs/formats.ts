// Whole runs on compressed audio, beside libsndfile only decoding it. Python's start-up is not held against the peer.
import { fileURLToPath } from 'node:url';
import { markdownTable } from '../table.js';
import { encoded } from './audio.js';
import { measure } from './measure.js';

const PEER = fileURLToPath(new URL('../../../bench/runs/libsndfile.py', import.meta.url));

const FAST = ['-compression_level', '7'];

/** The MP3s have the two bit rates of Common Voice. */
export function compressedCopies(wav: string, opus: string): Record<string, string> {
  return {
    'MP3, 32 kHz, 48 kbit/s': encoded(wav, 'mp3-32', '.mp3', '-ar', '32000', '-b:a', '48k', ...FAST),
    'MP3, 48 kHz, 64 kbit/s': encoded(wav, 'mp3-48', '.mp3', '-ar', '48000', '-b:a', '64k', ...FAST),
    Opus: opus,
  };
}

/** The least CPU time of each side, over rounds in which they take turns. */
export function againstLibsndfile(
  folders: Record<string, string>,
  rounds: number,
  command: (folder: string) => string[],
): string {
  const rows = Object.entries(folders).map(([name, folder]) => {
    let [ours, theirs, seconds] = [Infinity, Infinity, 0];
    for (let round = 0; round < rounds; round++) {
      const figures = measure(['python', PEER, folder]).log.split(' ').map(Number);
      [theirs, seconds] = [Math.min(theirs, figures[0]), figures[1]];
      ours = Math.min(ours, measure(command(folder)).cpu);
    }
    return [name, Math.round(seconds / ours), ours.toFixed(2), theirs.toFixed(2), `${(ours / theirs).toFixed(2)} ×`];
  });
  return markdownTable([['Audio', '× real time', 'Whole run, CPU s', 'libsndfile decoding, CPU s', 'Ratio'], ...rows]);
}
