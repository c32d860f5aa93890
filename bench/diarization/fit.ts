// Searches the settings of src/diarization/settings.ts one at a time, and prints them. It draws other conversations than
// `npm run accuracy` scores, and takes the training and development excerpts of `meetings`.
// Usage: npm run fit:diarization [-- --shared FOLDER]
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import type { Clip } from '#dist/clip.js';
import { diarizeSteps } from '#dist/diarization/recording.js';
import { loadScorer } from '#dist/diarization/scorer.js';
import { DIARIZATION, type DiarizationSettings } from '#dist/diarization/settings.js';
import type { Steps } from '#dist/diarization/steps.js';
import { loadEmbedder } from '#dist/embedding/models.js';
import { scoreTurns, type Turn } from '#dist/metrics/diarization.js';
import { withEngine } from '#dist/runtime/engine.js';
import { scanClips } from '#dist/speech/scan/scan.js';
import { mean } from '../corpus.js';
import { COLLAR, meetingsOf } from './meetings.js';
import { conversations } from './splice.js';

/** The step by which each is tried up and down. */
const STEPS: Partial<DiarizationSettings> = {
  together: 0.05,
  apart: 0.05,
  sharpness: 3,
  change: 1,
  changeInPause: 1,
  speech: 0.5,
  overlap: 0.5,
  pauseSeconds: 0.3,
  paddingSeconds: 0.04,
};
/** A step must lower the mean error by this much. */
const GAIN = 0.002;

const { shared = '../shared' } = parseArgs({ options: { shared: { type: 'string' } } }).values;

const scorer = await loadScorer();

await withEngine({}, async (engine) => {
  const { extractor } = await loadEmbedder(engine);
  const scan = async (
    recordings: { clip: Clip; truth: Turn[] }[],
  ): Promise<{ stretches: Steps[]; truth: Turn[] }[]> => {
    const clips = recordings.map(({ clip }) => clip);
    const { outputs } = await scanClips<Steps[]>(engine, clips, {}, { ...extractor, id: 'stepExtractor' });
    return outputs.map((stretches, i) => ({ stretches, truth: recordings[i].truth }));
  };
  const kinds = [];
  for (const kind of ['room', 'call'] as const) {
    const spliced = await conversations(engine.arena, shared, kind, kind === 'room' ? 3 : 2, 1);
    kinds.push(await scan(spliced.map(({ audio, truth }, i) => ({ clip: { path: String(i), audio }, truth }))));
  }
  const meetings = meetingsOf(shared).filter(({ path }) => /^(trn|dev)/.test(basename(path)));
  const sets = [...kinds, await scan(meetings.map(({ path, truth }) => ({ clip: { path }, truth })))];

  const errorsOf = (settings: DiarizationSettings): number[] =>
    sets.map((recordings) => {
      const pairs = recordings.map(({ stretches, truth }) => {
        const turns = engine.arena.scope((arena) =>
          diarizeSteps(arena, { stretches, bounds: [1, Infinity] }, scorer, settings),
        );
        return { truth, found: turns.map((turn) => ({ ...turn, speaker: String(turn.speaker) })) };
      });
      return scoreTurns(pairs, COLLAR).diarizationErrorRate;
    });
  let [best, errors] = [DIARIZATION, errorsOf(DIARIZATION)];
  for (let improved = true; improved; ) {
    improved = false;
    for (const [name, step] of Object.entries(STEPS) as [keyof DiarizationSettings, number][]) {
      for (const sign of [1, -1]) {
        const tried = { ...best, [name]: Number((best[name] + sign * step).toFixed(3)) };
        const found = errorsOf(tried);
        if (mean(found) > mean(errors) - GAIN) continue;
        [best, errors, improved] = [tried, found, true];
        console.log(name, best[name], errors.map((error) => `${(100 * error).toFixed(1)}%`).join(' '));
        break;
      }
    }
  }
  console.log(best);
});
