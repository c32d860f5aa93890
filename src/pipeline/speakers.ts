// The default method over everything that it takes: audio, stored vectors and known speakers.

import { type Clip, withRows } from '../clip.js';
import type { Grouping } from '../clustering/grouping.js';
import { groupVectors } from '../clustering/passes.js';
import type { Inputs } from '../inputs/inputs.js';
import type { MethodOptions, MethodResult } from '../papers/method.js';
import type { Engine } from '../runtime/engine.js';
import { keepRows } from './collect.js';
import { gather } from './gather.js';
import { groupAround, type Known } from './known.js';
import type { AudioOptions } from './options.js';
import type { Names } from './rows.js';

export async function findSpeakers(
  engine: Engine,
  inputs: Inputs,
  options: AudioOptions & MethodOptions,
  known?: Known,
): Promise<{ result: MethodResult; names?: Names }> {
  const { embedded: all, calibration, examples } = await gather(engine, inputs, options, known);
  const embedded = known?.leaveOut(all) ?? all;
  const named = known?.assign(embedded.clips);
  const { speakers, minSpeakers, maxSpeakers, seed } = options;
  const clips = embedded.clips.filter(({ row }) => row !== undefined);
  const how = {
    speakers,
    minSpeakers,
    maxSpeakers,
    calibration,
    clips,
    seed,
    counted: options.turns?.least !== undefined,
  };
  const link = clips.some(({ local }) => local) ? (await import('../diarization/link.js')).linkTurns : groupVectors;
  const group = (known = {}): Promise<Grouping> => link(engine, embedded.vectors, { ...how, ...known });
  const grouping = await engine.stage('group', () =>
    named ? groupAround(named, !!(speakers ?? minSpeakers), group) : group(),
  );
  return { result: without({ ...embedded, grouping }, examples), names: named?.names };
}

function without(result: MethodResult, dropped: Set<Clip>): MethodResult {
  if (dropped.size === 0) return result;
  const { clips, vectors, grouping } = result;
  const kept = clips.flatMap((clip) => (dropped.has(clip) ? [] : (clip.row ?? [])));
  return {
    ...withRows(
      clips.filter((clip) => !dropped.has(clip)),
      keepRows(vectors, kept),
    ),
    grouping: {
      labels: Int32Array.from(kept, (at) => grouping.labels[at]),
      confidence: Float32Array.from(kept, (at) => grouping.confidence[at]),
      runnerUp: Int32Array.from(kept, (at) => grouping.runnerUp[at]),
    },
  };
}
