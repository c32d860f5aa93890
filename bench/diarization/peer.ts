// `diarize` beside sherpa-onnx's diarization on `meetings`, on one thread. Needs sherpa-onnx-node on NODE_PATH, and
// onnx/model.onnx from the Hugging Face repository onnx-community/pyannote-segmentation-3.0.
// Usage: npm run bench:diarization -- SEGMENTATION.onnx [SHARED_FOLDER]
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { diarize } from '#dist/index.js';
import { scoreTurns, type Turn } from '#dist/metrics/diarization.js';
import { Arena } from '#dist/runtime/arena.js';
import { decodeClip } from '../decode.js';
import { WORK } from '../runs/measure.js';
import { markdownTable } from '../table.js';
import { COLLAR, meetingsOf, turnsIn } from './meetings.js';

interface Sherpa {
  OfflineSpeakerDiarization: new (
    config: object,
  ) => { process(samples: Float32Array): { start: number; end: number; speaker: number }[] };
}

const THRESHOLDS = [0.6, 0.75, 0.9];
/** What sherpa-onnx wants to know of the model, which this export does not say. */
const METADATA = {
  sample_rate: 16000,
  window_size: 160000,
  receptive_field_size: 991,
  receptive_field_shift: 270,
  num_speakers: 3,
  powerset_max_classes: 2,
  num_classes: 7,
};

const [segmentation, shared = '../shared'] = process.argv.slice(2);
const sherpa: Sherpa = createRequire(import.meta.url)('sherpa-onnx-node');

/** Protocol buffers merge when they are joined, so the entries can follow the model. */
const field = (number: number, text: string): string => String.fromCharCode(8 * number + 2, text.length) + text;
const entries = Object.entries(METADATA).map(([key, value]) => field(14, field(1, key) + field(2, `${value}`)));
const model = join(WORK, 'segmentation.onnx');
writeFileSync(model, Buffer.concat([readFileSync(segmentation), Buffer.from(entries.join(''))]));

const meetings = meetingsOf(shared);
const arena = Arena.create();
const audio: Float32Array[] = [];
for (const { path } of meetings) audio.push((await decodeClip(arena, { path })).slice());

async function measured(name: string, run: () => Turn[][] | Promise<Turn[][]>): Promise<string[]> {
  const before = process.cpuUsage();
  const found = await run();
  const { user, system } = process.cpuUsage(before);
  const pairs = meetings.map(({ truth }, i) => ({ truth, found: found[i] }));
  const error = 100 * scoreTurns(pairs, COLLAR).diarizationErrorRate;
  return [name, `${error.toFixed(1)}%`, ((user + system) / 1e6).toFixed(2)];
}

const table = [
  ['System', 'Error', 'CPU s'],
  await measured('voicesort', async () => {
    const { rows } = await diarize(
      meetings.map(({ path }) => path),
      { threads: 1 },
    );
    return meetings.map(({ path }) => turnsIn(rows, path));
  }),
];
for (const threshold of THRESHOLDS) {
  const peer = new sherpa.OfflineSpeakerDiarization({
    segmentation: { pyannote: { model } },
    embedding: { model: join(shared, 'models/xvector.onnx') },
    clustering: { numClusters: -1, threshold },
    minDurationOn: 0.3,
    minDurationOff: 0.5,
  });
  const turnsOf = (samples: Float32Array): Turn[] =>
    peer.process(samples).map((turn) => ({ ...turn, speaker: `${turn.speaker}` }));
  table.push(await measured(`sherpa-onnx, threshold ${threshold}`, () => audio.map(turnsOf)));
}
console.log(markdownTable(table));
