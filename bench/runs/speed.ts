// Whole runs beside the peers, in the Node that runs this. Needs the peers' programs, sox, ffmpeg and GNU time on PATH,
// and sherpa-onnx-node on NODE_PATH.
import { join } from 'node:path';
import { Command } from 'commander';
import { describeMachine } from '../machine.js';
import { markdownTable } from '../table.js';
import { asWav, converted, encoded, tenTimes, threeHours } from './audio.js';
import { againstLibsndfile, compressedCopies } from './formats.js';
import { fastest, RESULT, type Run, voicesort, WORK } from './measure.js';

interface Options {
  shared: string;
  quick?: boolean;
  rounds?: number;
  model?: string;
  node20?: string;
  deno?: string;
}

const program = new Command('npm run bench:speed --')
  .argument('<kaldi-model>', 'the folder of a model from kaldi_train.sh')
  .option('--shared <folder>', 'where the corpora and the peers are', '../shared')
  .option('--quick', 'only the default on WAV, MP3 and Opus, and its peers')
  .option('--rounds <n>', 'runs of each command: 5, or 2 with --quick; 0 only makes the audio', Number)
  .option('--model <name>', 'time this model in place of the default')
  .option('--node20 <program>', 'also time the default in this Node')
  .option('--deno <program>', 'also time the default in this Deno')
  .parse();
const { shared, quick, rounds = quick ? 2 : 5, model, node20, deno } = program.opts<Options>();
const opus = join(shared, 'corpora/audiobooks/audio');
const wav = asWav(opus);
const compressed = compressedCopies(wav, opus);
const peer = (name: string): string => join(shared, 'peers', name);
const ours = (threads: number, ...args: string[]): string[] =>
  voicesort(...args, '--threads', `${threads}`, ...(model ? ['--model', model] : []));

const headline = {
  Default: ours(1, wav),
  Kaldi: ['bash', peer('kaldi_cluster.sh'), program.args[0], wav, RESULT],
  'sherpa-onnx': [process.execPath, peer('sherpa.cjs'), wav, join(WORK, 'sherpa.npy')],
  'Two threads': ours(2, wav),
  '`--model ivector`': voicesort(wav, '--threads', '1', '--model', 'ivector'),
  ...(node20 && { 'Node 20': [node20, ...ours(1, wav).slice(1)] }),
  ...(deno && { Deno: [deno, 'run', '-A', ...ours(1, wav).slice(1)] }),
};
const further = (): Record<string, string[]> => ({
  '`--method eigenvoice`': voicesort(wav, '--threads', '1', '--method', 'eigenvoice', '--speakers', '40'),
  'Python eigenvoice': ['python', peer('python_eigenvoice.py'), wav, '--speakers', '40', '--out', RESULT],
  FLAC: ours(1, converted(wav, 'flac', '.flac')),
  '44.1 kHz stereo WAV': ours(1, converted(wav, 'stereo', '.wav', '-r', '44100', '-c', '2')),
  Opus: ours(1, opus),
  'Opus, two threads': ours(2, opus),
  M4A: ours(1, encoded(wav, 'm4a', '.m4a', '-ar', '44100', '-b:a', '64k')),
  'Ten times the clips': ours(1, tenTimes(wav)),
  'Ten times the clips, two threads': ours(2, tenTimes(wav)),
  'One three-hour file, `--segment 10`': ours(1, threeHours(wav), '--segment', '10'),
  'The same file, `diarize`': ours(1, threeHours(wav)).with(2, 'diarize'),
  'The same on two threads': ours(2, threeHours(wav)).with(2, 'diarize'),
});
const commands: Record<string, string[]> = quick ? headline : { ...headline, ...further() };
if (rounds === 0) process.exit();
const runs = fastest(commands, rounds);

/** The time of one run over that of another. */
const COMPARISONS: [title: string, over: string, under: string, time?: 'wall'][] = [
  ['Speed of the default against Kaldi', 'Kaldi', 'Default'],
  ['The same in Node 20', 'Kaldi', 'Node 20'],
  ['The same in Deno', 'Kaldi', 'Deno'],
  ['Speed of the default against sherpa-onnx', 'sherpa-onnx', 'Default'],
  ['The same in Node 20', 'sherpa-onnx', 'Node 20'],
  ['The same in Deno', 'sherpa-onnx', 'Deno'],
  ['Speed of `--model ivector` against Kaldi', 'Kaldi', '`--model ivector`'],
  ['Speed of `--method eigenvoice` against Python', 'Python eigenvoice', '`--method eigenvoice`'],
  ['Speed of two threads against one, wall time', 'Default', 'Two threads', 'wall'],
  ['The same on Opus', 'Opus', 'Opus, two threads', 'wall'],
  ['The same on ten times the clips', 'Ten times the clips', 'Ten times the clips, two threads', 'wall'],
  ['Time for `diarize` against `cluster`', 'The same file, `diarize`', 'One three-hour file, `--segment 10`'],
  ['Time for FLAC against 16 kHz WAV', 'FLAC', 'Default'],
  ['Time for 44.1 kHz stereo against 16 kHz WAV', '44.1 kHz stereo WAV', 'Default'],
];
const ratios = COMPARISONS.filter(([, over, under]) => runs[over] && runs[under]).map(
  ([title, over, under, time = 'cpu' as const]) => [title, `${(runs[over][time] / runs[under][time]).toFixed(2)} ×`],
);
const figures = ([name, { cpu, wall, megabytes }]: [string, Run]): (string | number)[] => [
  name,
  cpu.toFixed(2),
  wall.toFixed(2),
  megabytes,
];

console.log(describeMachine());
console.log(`${markdownTable([['Run', 'CPU s', 'Wall s', 'Peak MiB'], ...Object.entries(runs).map(figures)])}\n`);
console.log(markdownTable([['Comparison', 'Ratio'], ...ratios]));
for (const name of ['Default', 'Two threads', 'Kaldi']) console.log(`\n${name}\n${runs[name].log}`);
console.log(`\n${againstLibsndfile(compressed, quick ? 1 : rounds, (folder) => ours(1, folder))}`);
