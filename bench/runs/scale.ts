// Clusters synthetic vectors, 50 to a voice on average, and then `train`. Needs GNU time on PATH.
// Usage: npm run bench:scale [-- SIZE...]
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupVectors } from '#dist/clustering/passes.js';
import { npyHeader } from '#dist/formats/npy.js';
import { evaluate, readResult, scoreLabels } from '#dist/index.js';
import type { Matrix } from '#dist/numeric/matrix.js';
import { withEngine } from '#dist/runtime/engine.js';
import { describeMachine } from '../machine.js';
import { type Cell, markdownTable } from '../table.js';
import { measure, RESULT, voicesort, WORK } from './measure.js';
import { syntheticVoices } from './voices.js';

const MOST_EXACT = 100_000;
const TRAIN = '../shared/corpora/train';

function exactLabels({ rows, cols, data }: Matrix): Promise<Int32Array> {
  return withEngine(
    {},
    async (engine) => (await groupVectors(engine, engine.arena.matrix(rows, cols, data), { exact: true })).labels,
  );
}

/** The voices that have most of their clips in one group, and are most of that group. */
function voicesFound(groups: string[], speakers: Int32Array): number {
  const tally = <Key>(keys: Iterable<Key>): Map<Key, number> => {
    const counts = new Map<Key, number>();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts;
  };
  const pairs = groups.map((group, i) => `${speakers[i]} ${group}`);
  const [shared, byGroup, byVoice] = [tally(pairs), tally(groups), tally(speakers)];
  const isMost = (i: number): boolean =>
    2 * (shared.get(pairs[i]) ?? 0) > Math.max(byGroup.get(groups[i]) ?? 0, byVoice.get(speakers[i]) ?? 0);
  return new Set(speakers.filter((_, i) => isMost(i))).size;
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000, 1_000_000];
const table: Cell[][] = [
  ['Clips', 'Voices', 'Groups', 'Voices found', 'CPU s', 'Peak MiB', 'ARI', 'ARI, exact search'],
];
for (const size of sizes) {
  const { vectors, speakers } = syntheticVoices(size, size / 50);
  const file = join(WORK, 'vectors.npy');
  writeFileSync(file, npyHeader(vectors.rows, vectors.cols));
  appendFileSync(file, new Uint8Array(vectors.data.buffer));
  const { cpu, megabytes, log } = measure(voicesort(file));
  console.log(`${log}\n`);
  const groups = (await readResult(RESULT)).map(({ speaker }) => speaker);
  const scores = scoreLabels(groups, speakers);
  const exact =
    size <= MOST_EXACT ? scoreLabels(await exactLabels(vectors), speakers).adjustedRandIndex.toFixed(3) : '';
  table.push([
    size,
    scores.trueSpeakers,
    scores.foundSpeakers,
    voicesFound(groups, speakers),
    cpu.toFixed(0),
    megabytes,
    scores.adjustedRandIndex.toFixed(3),
    exact,
  ]);
}
if (process.argv.length === 2) {
  const { cpu, megabytes } = measure(voicesort(join(TRAIN, 'audio')));
  const { clips, trueSpeakers, foundSpeakers, adjustedRandIndex } = await evaluate(RESULT, join(TRAIN, 'labels.csv'));
  table.push([
    `${clips} of \`train\`, from Opus`,
    trueSpeakers,
    foundSpeakers,
    '',
    cpu.toFixed(0),
    megabytes,
    adjustedRandIndex.toFixed(3),
    '',
  ]);
}
console.log(describeMachine());
console.log(markdownTable(table));
