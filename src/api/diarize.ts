import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { type ClusterOptions, type ClusterResult, runCluster } from '../pipeline/cluster.js';
import type { RunOptions } from '../pipeline/options.js';
import { checkCounts, RESULT_RULES } from './cluster.js';
import { checkOptions, whole } from './options.js';

export interface DiarizeOptions extends Pick<ClusterOptions, keyof typeof RULES & keyof ClusterOptions>, RunOptions {
  /** The number of speakers in each recording, such as 2 for calls. */
  speakersPerFile?: number;
}

const { segment: _, ...RULES } = { ...RESULT_RULES, speakersPerFile: whole(1) };

/** Finds who speaks when: one row per turn, with one name per person across all the recordings. */
export async function diarize(input: Input | readonly Input[], options: DiarizeOptions = {}): Promise<ClusterResult> {
  checkOptions(options, RULES);
  checkCounts(options);
  const { speakersPerFile, ...rest } = options;
  const most = options.speakers ?? options.maxSpeakers;
  if (speakersPerFile && most && speakersPerFile > most) {
    throw new UsageError(`--speakers-per-file is more than the ${most} speakers in all`);
  }
  return runCluster([input].flat(), { ...rest, turns: { least: speakersPerFile, most: speakersPerFile ?? most } });
}
