import { OK, type ScannedClip } from '../clip.js';
import type { Engine, StageTime } from '../runtime/engine.js';

export interface Summary {
  /** All rows, the skipped ones included. */
  clips: number;
  skipped: number;
  /** How many clips were skipped for each reason. */
  reasons: Record<string, number>;
  /** Seconds of audio, and of speech in it. Other programs' vectors count as 0. */
  duration: number;
  speech: number;
  /** The run's wall time, and that of each of its stages. */
  seconds: number;
  stages: StageTime[];
}

/** `started` is from `performance.now()`. */
export function summarise(clips: readonly ScannedClip[], engine: Engine, started: number): Summary {
  const reasons = new Map<string, number>();
  let [skipped, duration, speech] = [0, 0, 0];
  for (const clip of clips) {
    duration += clip.duration;
    speech += clip.speech;
    if (clip.status === OK) continue;
    skipped++;
    reasons.set(clip.status, (reasons.get(clip.status) ?? 0) + 1);
  }
  const seconds = (performance.now() - started) / 1000;
  return {
    clips: clips.length,
    skipped,
    reasons: Object.fromEntries(reasons),
    duration,
    speech,
    seconds,
    stages: engine.times,
  };
}
