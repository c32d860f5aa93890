import type { SpeakerCount } from '../clustering/grouping.js';
import { UsageError } from '../errors.js';
import type { Input } from '../inputs/inputs.js';
import { type ClusterOptions, type ClusterResult, runCluster } from '../pipeline/cluster.js';
import { FORMATS } from '../store/write-results.js';
import { checkMethodOptions, METHOD_OPTIONS, PAPER_RULES } from './methods.js';
import { AUDIO_RULES, COUNT_RULES, checkOptions, oneOf, PATH, SEED, UNCHECKED } from './options.js';

export type { ClusterOptions, ClusterResult };

/** The options of every command that gives clips speakers. */
export const RESULT_RULES = {
  ...AUDIO_RULES,
  ...COUNT_RULES,
  known: UNCHECKED,
  output: PATH,
  format: oneOf(...FORMATS),
  report: PATH,
  seed: SEED,
};
const SVG = { expected: 'a name that ends in .svg', accepts: (value: unknown) => /\.svg$/i.test(String(value)) };
const RULES = {
  ...RESULT_RULES,
  method: oneOf(...Object.keys(METHOD_OPTIONS)),
  ...PAPER_RULES,
  tree: PATH,
  dendrogram: SVG,
};

/** Groups clips by voice. Every clip gets a row; one that cannot be used has the reason in its `status`. */
export async function cluster(input: Input | readonly Input[], options: ClusterOptions = {}): Promise<ClusterResult> {
  checkOptions(options, RULES);
  checkMethodOptions(METHOD_OPTIONS, options.method ?? 'auto', options);
  checkCounts(options);
  const { method, firstStage = 'kmeans', tree, dendrogram } = options;
  if (method === 'supervector' && firstStage === 'kmeans' && (tree ?? dendrogram))
    throw new UsageError('k-means grows no tree; give --first-stage ward or llr');
  return runCluster([input].flat(), options);
}

export function checkCounts({ speakers, minSpeakers, maxSpeakers }: SpeakerCount): void {
  if (speakers && (minSpeakers || maxSpeakers)) {
    throw new UsageError('give either --speakers or its bounds, --min-speakers and --max-speakers');
  }
  if (minSpeakers && maxSpeakers && minSpeakers > maxSpeakers) {
    throw new UsageError('--min-speakers is more than --max-speakers');
  }
}
