// Whole runs beside the peers. Needs the peers' programs, sox, ffmpeg, deno and GNU time on PATH.
// Usage: npm run bench:speed -- KALDI_MODEL_DIR [SHARED_FOLDER]
import { join } from 'node:path';
import { describeMachine } from '../machine.js';
import { markdownTable } from '../table.js';
import { asWav, converted, encoded, tenTimes, threeHours } from './audio.js';
import { againstLibsndfile, compressedCopies } from './formats.js';
import { fastest, MAIN, RESULT, type Run, voicesort } from './measure.js';

const [kaldiModel, shared = '../shared'] = process.argv.slice(2);
if (!kaldiModel) throw new Error('give the folder of a model from kaldi_train.sh');
const opus = join(shared, 'corpora/audiobooks/audio');
const wav = asWav(opus);
const single = (...args: string[]): string[] => voicesort(...args, '--threads', '1');

const runs = fastest(
  {
    Default: single(wav),
    Kaldi: ['bash', join(shared, 'peers/kaldi_cluster.sh'), kaldiModel, wav, RESULT],
    '`--method eigenvoice`': single(wav, '--method', 'eigenvoice', '--speakers', '40'),
    'Python eigenvoice': [
      'python',
      join(shared, 'peers/python_eigenvoice.py'),
      wav,
      '--speakers',
      '40',
      '--out',
      RESULT,
    ],
    'Two threads': voicesort(wav, '--threads', '2'),
    Deno: ['deno', 'run', '-A', MAIN, ...single(wav).slice(2)],
    FLAC: single(converted(wav, 'flac', '.flac')),
    '44.1 kHz stereo WAV': single(converted(wav, 'stereo', '.wav', '-r', '44100', '-c', '2')),
    Opus: single(opus),
    M4A: single(encoded(wav, 'm4a', '.m4a', '-ar', '44100', '-b:a', '64k')),
    'Ten times the clips': single(tenTimes(wav)),
    'Ten times the clips, two threads': voicesort(tenTimes(wav), '--threads', '2'),
    'One three-hour file, `--segment 10`': single(threeHours(wav), '--segment', '10'),
  },
  5,
);

type Name = keyof typeof runs;
const ratio = (a: Name, b: Name, time: 'cpu' | 'wall' = 'cpu'): string =>
  `${(runs[a][time] / runs[b][time]).toFixed(2)} ×`;
const figures = ([name, { cpu, wall, megabytes }]: [string, Run]): (string | number)[] => [
  name,
  cpu.toFixed(2),
  wall.toFixed(2),
  megabytes,
];

console.log(describeMachine());
console.log(`${markdownTable([['Run', 'CPU s', 'Wall s', 'Peak MiB'], ...Object.entries(runs).map(figures)])}\n`);
console.log(
  markdownTable([
    ['Comparison', 'Ratio'],
    ['Speed of the default against Kaldi', ratio('Kaldi', 'Default')],
    ['Speed of `--method eigenvoice` against Python', ratio('Python eigenvoice', '`--method eigenvoice`')],
    ['Speed of two threads against one, wall time', ratio('Default', 'Two threads', 'wall')],
    ['The same on ten times the clips', ratio('Ten times the clips', 'Ten times the clips, two threads', 'wall')],
    ['Time in Deno against Node', ratio('Deno', 'Default')],
    ['Time for FLAC against 16 kHz WAV', ratio('FLAC', 'Default')],
    ['Time for 44.1 kHz stereo against 16 kHz WAV', ratio('44.1 kHz stereo WAV', 'Default')],
  ]),
);
console.log(`\n${againstLibsndfile(compressedCopies(wav, opus), 5)}`);
for (const name of ['Default', 'Kaldi', '`--method eigenvoice`', 'Python eigenvoice'] as const) {
  console.log(`\n${name}\n${runs[name].log}`);
}
