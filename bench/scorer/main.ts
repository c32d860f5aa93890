// Trains the scorer of src/diarization/scorer.ts from random weights, and writes it to models/. Each round diarizes the
// conversations with the scorer of the round before, and keeps the pairs that came up, with the truth about them.
// Usage: npm run train:scorer -- SPEECH_FOLDER [--conversations N] [--cache FOLDER]
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { type Candidates, SCORER_FILE, type Scorer, scorerOf } from '#dist/diarization/scorer.js';
import { DIARIZATION } from '#dist/diarization/settings.js';
import { findLocalSpeakers, recordingOf } from '#dist/diarization/speakers.js';
import { loadEmbedder } from '#dist/embedding/models.js';
import type { NeuralModel } from '#dist/embedding/neural/model.js';
import { encodeModel } from '#dist/formats/safetensors.js';
import { row } from '#dist/numeric/matrix.js';
import { Random } from '#dist/random.js';
import { type Engine, withEngine } from '#dist/runtime/engine.js';
import { type Example, fitPerceptron } from './perceptron.js';
import { type People, readPeople, type Simulated, simulate } from './simulate.js';

/** Per round, the log-odds from which it merges. Merging too far shows the pairs at which to stop. */
const ROUNDS = [-1, -1.5, -3];
/** Of each set of candidates, so many of the likeliest are kept, and about so many of the rest. */
const KEPT = { likeliest: 6, others: 3 };
const FEWEST_STEPS = 12;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({ options: { conversations: text, cache: text }, allowPositionals: true });
const { conversations: count = 4000, cache = '.cache/scorer' } = values;

/** Each is kept in the cache, so a run that was stopped goes on. */
async function conversationsOf(engine: Engine): Promise<Simulated[]> {
  const model = (await loadEmbedder(engine)).extractor.settings as NeuralModel;
  const all: Simulated[] = [];
  let people: People | undefined;
  mkdirSync(cache, { recursive: true });
  for (let seed = 0; seed < Number(count); seed++) {
    const file = join(cache, String(seed));
    if (!existsSync(file)) {
      people ??= await readPeople(engine, model, positionals[0]);
      const own = people;
      writeFileSync(file, serialize(engine.arena.scope((scratch) => simulate(scratch, model, own, new Random(seed)))));
    }
    all.push(deserialize(readFileSync(file)));
  }
  return all.filter(({ truth }) => truth.length >= FEWEST_STEPS);
}

/** A mixed group counts mostly as its main speaker. A pair weighs with the root of what a wrong choice would cost. */
function examplesOf({ pairs, features }: Candidates, labels: Int32Array, truth: Int32Array): Example[] {
  const counts: number[][] = [];
  for (const [step, label] of labels.entries()) {
    counts[label] ??= Array(1 + Math.max(...truth)).fill(0);
    counts[label][truth[step]]++;
  }
  const sizes = counts.map((own) => own.reduce((a, b) => a + b));
  const shares = counts.map((own) => own.map((steps) => (steps / Math.hypot(...own)) ** 2));
  return pairs.map(([a, b], pair) => ({
    features: row(features, pair).slice(),
    truth: shares[a].reduce((sum, share, speaker) => sum + share * shares[b][speaker], 0),
    weight: Math.sqrt(sizes[a]),
  }));
}

await withEngine({}, async (engine) => {
  const [conversations, random] = [await conversationsOf(engine), new Random(0)];
  const examples: Example[] = [];
  let scorer: Scorer | undefined;
  for (const mergeOdds of ROUNDS) {
    for (const { steps, truth } of conversations) {
      const watched: Scorer = (arena, candidates, labels) => {
        const all = examplesOf(candidates, labels, truth);
        const odds = scorer?.(arena, candidates, labels) ?? Float32Array.from(all, (example) => 4 * example.truth - 3);
        const least = odds.toSorted().at(-KEPT.likeliest) ?? -Infinity;
        examples.push(...all.filter((_, pair) => odds[pair] >= least || random.below(all.length) < KEPT.others));
        return odds;
      };
      engine.arena.scope((arena) => {
        const windows = arena.matrix(truth.length, steps.embeddings.length / truth.length, steps.embeddings);
        const recording = recordingOf(arena, steps, windows, {
          ...DIARIZATION,
          mergeOdds,
          crowdOdds: 0,
          callOdds: 0,
          farthest: Infinity,
        });
        findLocalSpeakers(recording, watched, [1, Infinity]);
      });
    }
    const tensors = fitPerceptron(examples, random);
    scorer = scorerOf({ f32: (name) => tensors[name] });
    writeFileSync(join('models', SCORER_FILE), encodeModel({ kind: 'scorer', settings: {}, tensors }));
    console.log(`${examples.length} pairs from ${conversations.length} conversations`);
  }
});
