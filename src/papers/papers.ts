// What the papers' methods share: their options, their limits and their last step.
import type { Clip, Embedded } from '../clip.js';
import { VoicesortError } from '../errors.js';
import type { Engine } from '../runtime/engine.js';
import { cutTree, type Tree } from './clustering/linkage.js';
import { withSilhouettes } from './clustering/silhouette.js';
import { chooseCount } from './clustering/tree-cut.js';
import type { Method, MethodOptions } from './method.js';

export interface PaperOptions extends MethodOptions {
  /** MFCCs per frame: 24, or 19 for `supervector`. */
  cepstra?: number;
  /** Gaussians in the UBM: 128, or 64 for `supervector`, and fewer for a small set. */
  components?: number;
  /** MAP's relevance factor; 16 by default. */
  relevance?: number;
}

const FULL_SET = 192;

/** The most clips that each method takes. All four compare every clip with every other. */
export const CLIP_LIMITS = { eigenvoice: 25_000, supervector: 10_000, glr: 5_000, 'utterance-gmm': 2_000 };

/**
 * Refuses too many clips before anything is decoded. `--segment` and `--channel each` make more clips
 * later, so it returns the check on their number.
 */
export function checkRun(method: keyof typeof CLIP_LIMITS, clips: readonly Clip[]): (count: number) => void {
  const admit = (count: number): void => {
    if (count <= CLIP_LIMITS[method]) return;
    throw new VoicesortError(
      `--method ${method} takes at most ${CLIP_LIMITS[method].toLocaleString('en')} clips, and there are more; ` +
        'use the default method (--method auto), which has no such limit',
    );
  };
  admit(clips.length);
  return admit;
}

/**
 * The size of a UBM that is trained on the clips to be clustered. With Gaussians to spare it gives each voice its own,
 * and then no clip differs from it. So unless a size was asked for, a set smaller than Tsai et al.'s gets fewer.
 */
export function ubmSize({ components }: PaperOptions, usual: number): (clips: number) => number {
  return (clips) => components ?? Math.ceil(usual * Math.min(1, clips / FULL_SET) ** 2);
}

/** Clips, and the tree over the usable ones. It is empty when there is one or none. */
export interface Grown extends Embedded {
  tree: Tree;
}

/** Makes a method of a function that grows a tree, by cutting the tree at the given or estimated number of speakers. */
export function cutting<Options extends MethodOptions>(
  grow: (engine: Engine, clips: readonly Clip[], options: Options) => Promise<Grown>,
): Method<Options> {
  return async (engine, inputs, options) => {
    const { clips, vectors, tree } = await grow(engine, inputs, options);
    return engine.stage('cut', () => {
      const labels =
        vectors.rows === 0 ? new Int32Array() : cutTree(tree, chooseCount(engine.arena, tree, vectors, options));
      return { clips, vectors, tree, grouping: withSilhouettes(engine.arena, vectors, labels) };
    });
  };
}
