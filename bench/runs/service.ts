// Times `compare` in a session against one-off calls, and `search` over stored vectors. Needs GNU time on PATH.
// Usage: npm run bench:service [-- --model NAME] [--vectors COUNT] [--against OTHER_BUILD/dist/index.js]
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withRows } from '#dist/clip.js';
import { synthesise, VOICES } from '#dist/demo/synthesiser.js';
import { cluster, openSession } from '#dist/index.js';
import { writeVectorFile } from '#dist/store/vector-file.js';
import { describeMachine } from '../machine.js';
import { type Cell, markdownTable } from '../table.js';
import { MAIN, measure, RESULT, WORK } from './measure.js';
import { syntheticVoices } from './voices.js';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { model: text, vectors: text, against: text } });
const [a, b] = [0, 1].map((i) => ({ samples: synthesise(VOICES[i], i, 5), sampleRate: 16_000 }));

/** Milliseconds of processor time per call, on all threads, after as many calls to warm up. */
async function cost(calls: number, call: () => Promise<unknown>): Promise<string> {
  for (let i = 0; i < calls; i++) await call();
  const before = process.cpuUsage();
  for (let i = 0; i < calls; i++) await call();
  const { user, system } = process.cpuUsage(before);
  return ((user + system) / 1000 / calls).toFixed(1);
}

const session = await openSession({ model: values.model });
const table: Cell[][] = [
  ['Two clips of 5 s', 'CPU ms a call'],
  ['`compare` in a session', await cost(150, () => session.compare(a, b))],
  ['`cluster([a, b])`', await cost(8, () => cluster([a, b], { model: values.model }))],
];
await session.close();
if (values.against) {
  const other: { cluster: typeof cluster } = await import(resolve(values.against));
  table.push(['`cluster([a, b])` of the other build', await cost(8, () => other.cluster([a, b]))]);
}
console.log(describeMachine());
console.log(`${markdownTable(table)}\n`);

const count = Number(values.vectors ?? 1_000_000);
if (count > 0) {
  const { vectors, speakers } = syntheticVoices(count, count / 50);
  const pathOf = (i: number): string => join(WORK, 'archive', `${speakers[i]}-${i}.wav`);
  const heard = { status: 'ok', duration: 5, speech: 4, bandwidth: 'wide' as const };
  const clips = Array.from({ length: count }, (_, i) => ({ path: pathOf(i), ...heard }));
  clips.sort((x, y) => (x.path < y.path ? -1 : 1));
  const rowOf = (path: string): number => Number(/(\d+)\.wav$/.exec(path)?.[1]);
  const embedded = withRows(clips, vectors);
  for (const clip of embedded.clips) clip.row = rowOf(clip.path);
  const file = join(WORK, 'archive.npy');
  const fileStamps = new Map(clips.map(({ path }) => [path, '160044_1700000000000']));
  await writeVectorFile(file, embedded, { model: 'synthetic', shard: '1/1', inputs: '0', fileStamps });
  const { wall, cpu, log } = measure(['node', MAIN, 'search', file, '--like', pathOf(0), '-o', RESULT, '--profile']);
  const own = Array.from(speakers).filter((speaker) => speaker === speakers[0]).length;
  console.log(
    `${log}\n${count} vectors of ${vectors.cols} values, ${own} of the sample's voice: ${wall} s, ${cpu.toFixed(1)} s of CPU`,
  );
  rmSync(file);
}
