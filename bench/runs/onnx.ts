// `cluster --model xvector.onnx` beside sherpa-onnx, which only embeds. Needs GNU time, sox, and sherpa-onnx-node on
// NODE_PATH. Usage: npm run bench:onnx -- [SHARED_FOLDER]
import { join } from 'node:path';
import { describeMachine } from '../machine.js';
import { markdownTable } from '../table.js';
import { asWav } from './audio.js';
import { fastest, voicesort, WORK } from './measure.js';

const [shared = '../shared'] = process.argv.slice(2);
const wav = asWav(join(shared, 'corpora/audiobooks/audio'));
const ours = (threads: string): string[] =>
  voicesort(wav, '--model', join(shared, 'models/xvector.onnx'), '--threads', threads);
const runs = fastest(
  {
    'sherpa-onnx': [process.execPath, join(shared, 'peers/sherpa.cjs'), wav, join(WORK, 'sherpa.npy')],
    'One thread': ours('1'),
    'Two threads': ours('2'),
  },
  3,
);

const peer = runs['sherpa-onnx'];
const rows = Object.entries(runs).map(([name, { cpu, wall, megabytes }]) => [
  name,
  ...[cpu, wall].map((seconds) => seconds.toFixed(2)),
  ...[peer.cpu / cpu, peer.wall / wall].map((ratio) => `${ratio.toFixed(2)} ×`),
  megabytes,
]);
console.log(describeMachine());
console.log(markdownTable([['Run', 'CPU s', 'Wall s', 'Speed by CPU time', 'By wall time', 'Peak MiB'], ...rows]));
