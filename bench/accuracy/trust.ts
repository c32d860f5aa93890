// Whether the confidence can be trusted, and with it `split`.
import type { ResultRow } from '#dist/clip.js';
import { split, VoicesortError } from '#dist/index.js';
import type { Engine } from '#dist/runtime/engine.js';
import { mean } from '../corpus.js';
import { rightClips } from './draws.js';
import { group, type VectorSet } from './sets.js';

const SEEDS = 5;

export interface Judged {
  rows: ResultRow[];
  /** Per row: its true speaker, and whether it is in that speaker's main group. */
  truth: string[];
  right: boolean[];
}

export async function judge(engine: Engine, set: VectorSet): Promise<Judged> {
  const { labels, confidence, runnerUp } = await group(engine, set);
  const rows = set.items.map(({ speech = 0 }, i) => ({
    path: `/${i}.wav`,
    speaker: `s${labels[i]}`,
    runnerUp: runnerUp[i] < 0 ? '' : `s${runnerUp[i]}`,
    confidence: confidence[i],
    status: 'ok',
    duration: speech,
    speech,
  }));
  return { rows, truth: set.items.map(({ speaker }) => speaker), right: rightClips(labels, set.items) };
}

/** The share of all clips at a confidence of 0.9 or more, and the share of those that are right. */
export function sureClips(results: readonly Judged[]): { share: number; right: number } {
  const all = results.flatMap(({ rows, right }) =>
    rows.map(({ confidence = 0 }, i) => ({ confidence, right: right[i] })),
  );
  const sure = all.filter(({ confidence }) => confidence >= 0.9);
  return { share: sure.length / all.length, right: mean(sure.map(({ right }) => Number(right))) };
}

/** For each seed at which `split` does not refuse, the share of the test clips whose true speaker is in train. */
export async function leaksOf({ rows, truth }: Judged): Promise<number[]> {
  const speakerOf = new Map(rows.map(({ path }, i) => [path, truth[i]]));
  const leaks: number[] = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    try {
      const { train, test } = await split(rows, { seed });
      const trained = new Set(train.rows.map(({ path }) => speakerOf.get(path)));
      leaks.push(mean(test.rows.map(({ path }) => Number(trained.has(speakerOf.get(path))))));
    } catch (error) {
      if (!(error instanceof VoicesortError && error.message.includes('no safe split'))) throw error;
    }
  }
  return leaks;
}
