import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { type ClusterOptions, type ClusterResult, runCluster } from '../pipeline/cluster.js';
import { FORMATS } from '../store/write-results.js';
import { checkMethodOptions, METHOD_OPTIONS, PAPER_RULES } from './methods.js';
import { AUDIO_RULES, COUNT_RULES, checkOptions, oneOf, PATH, SEED, UNCHECKED } from './options.js';

export type { ClusterOptions, ClusterResult };

const RULES = {
  ...AUDIO_RULES,
  ...COUNT_RULES,
  method: oneOf(...Object.keys(METHOD_OPTIONS)),
  known: UNCHECKED,
  output: PATH,
  format: oneOf(...FORMATS),
  report: PATH,
  seed: SEED,
  ...PAPER_RULES,
};

/** Groups clips by voice. Every clip gets a row; one that cannot be used has the reason in its `status`. */
export async function cluster(input: Input | readonly Input[], options: ClusterOptions = {}): Promise<ClusterResult> {
  checkClusterOptions(options);
  return runCluster([input].flat(), options);
}

function checkClusterOptions(options: ClusterOptions): void {
  checkOptions(options, RULES);
  const { method = 'auto', speakers, minSpeakers, maxSpeakers } = options;
  checkMethodOptions(METHOD_OPTIONS, method, options);
  if (speakers && (minSpeakers || maxSpeakers)) {
    throw new UsageError('give either --speakers or its bounds, --min-speakers and --max-speakers');
  }
  if (minSpeakers && maxSpeakers && minSpeakers > maxSpeakers) {
    throw new UsageError('--min-speakers is more than --max-speakers');
  }
}
