// Writes the examples that `python -m training.conversations` learns from: the groups of made-up conversations, with the truth
// about them. A run that was stopped goes on, and several can share the conversations.
// Usage: npm run examples:scorer -- SPEECH_FOLDER OUTPUT_FOLDER [--from N] [--to N]
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gather, groupsOf } from '#dist/diarization/groups.js';
import { labelSteps, segmentsOf } from '#dist/diarization/segments.js';
import { loadEmbedder } from '#dist/embedding/models.js';
import type { NeuralModel } from '#dist/embedding/neural/model.js';
import { encodeModel, type Tensor } from '#dist/formats/safetensors.js';
import { Random } from '#dist/random.js';
import type { Arena } from '#dist/runtime/arena.js';
import { withEngine } from '#dist/runtime/engine.js';
import { directionsOf, type Labelled, moved } from './moves.js';
import { readPeople, type Simulated, simulate } from './simulate.js';

/** The examples that each conversation gives, and the conversations that give the directions of their moves. */
const [EXAMPLES, BATCH] = [16, 600];
const FEWEST_STEPS = 8;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({ options: { from: text, to: text }, allowPositionals: true });
const [[speech, folder], from, to] = [positionals, Number(values.from ?? 0), Number(values.to ?? 4800)];

/** Its sums are copied out of the arena. */
function labelled(arena: Arena, { steps, turns, speakers }: Simulated): Labelled {
  const windows = arena.matrix(turns.length, steps.embeddings.length / turns.length, steps.embeddings);
  const segments = segmentsOf(arena, steps, windows);
  const people = 1 + Math.max(...speakers);
  const truth = segments.list.map((): number[] => Array(people).fill(0));
  const owners = labelSteps(segments.list, Int32Array.from(truth.keys()));
  for (const [step, segment] of owners.entries()) truth[segment][speakers[step]]++;
  const middles = segments.list.map(({ steps: length }, segment) => owners.indexOf(segment) + Math.floor(length / 2));
  const sums = { ...segments.sums, data: segments.sums.data.slice() };
  return { ...segments, sums, truth, turns: middles.map((step) => turns[step]) };
}

function tensorsOf(arena: Arena, talk: Labelled): Record<string, Tensor> {
  const labels = gather(arena, talk);
  const { products, joins, selves, selfPairs, steps, segments, speech, overlap, isNarrow } = groupsOf(
    arena,
    talk,
    labels,
  );
  const truth = talk.truth[0].map(() => steps.map(() => 0));
  for (const [i, counts] of talk.truth.entries())
    for (const [speaker, count] of counts.entries()) truth[speaker][labels[i]] += count;
  const stacked = (rows: ArrayLike<number>[], ...shape: number[]): Tensor => {
    const data = new Float32Array(rows.length * rows[0].length);
    for (const [k, own] of rows.entries()) data.set(own, k * own.length);
    return { shape: [rows.length, ...shape], data };
  };
  const narrow = steps.map(() => Number(isNarrow));
  return {
    tables: stacked([...products, ...joins], steps.length, steps.length),
    own: stacked([...selves, selfPairs, steps, segments, speech, overlap, narrow], steps.length),
    truth: stacked(truth, steps.length),
  };
}

await withEngine({ threads: 1 }, async (engine) => {
  const { arena } = engine;
  const model = (await loadEmbedder(engine)).extractor.settings as NeuralModel;
  const people = await readPeople(engine, model, speech);
  mkdirSync(folder, { recursive: true });
  for (let first = from; first < to; first += BATCH) {
    const [file, random] = [join(folder, `${first}.safetensors`), new Random(first)];
    if (existsSync(file)) continue;
    const talks = Array.from({ length: Math.min(BATCH, to - first) }, (_, k) =>
      arena.scope((scratch) => {
        const simulated = simulate(scratch, model, people, new Random(first + k));
        return simulated.turns.length < FEWEST_STEPS ? [] : labelled(scratch, simulated);
      }),
    ).flat();
    const directions = directionsOf(arena, talks, random);
    const tensors: Record<string, Tensor> = {};
    for (let example = 0; example < EXAMPLES * talks.length; example++) {
      arena.scope((scratch) => {
        const talk = talks[example % talks.length];
        const sums = scratch.matrix(talk.sums.rows, talk.sums.cols, talk.sums.data);
        const own = tensorsOf(scratch, moved(scratch, { ...talk, sums }, directions, random));
        for (const [name, tensor] of Object.entries(own)) tensors[`${example}.${name}`] = tensor;
      });
    }
    writeFileSync(file, encodeModel({ kind: 'examples', settings: {}, tensors }));
    console.log(file);
  }
});
