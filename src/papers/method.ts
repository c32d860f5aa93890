import type { Clip, Embedded, ScanOptions } from '../clip.js';
import type { Grouping, SpeakerCount } from '../clustering/grouping.js';
import type { Engine } from '../runtime/engine.js';
import type { Tree } from './clustering/linkage.js';

export interface MethodOptions extends ScanOptions, SpeakerCount {
  /** The path of a model file from `train`. */
  model?: string;
  /** 0 by default. */
  seed?: number;
}

/** `grouping` has an entry per row of `vectors`. The cosine of two rows says how alike the clips are. */
export interface MethodResult extends Embedded {
  grouping: Grouping;
  /** Over the rows of `vectors`, where the method uses linkage. */
  tree?: Tree;
}

/** `clips` come in a canonical order. When none is usable the result has no vectors; that is not an error here. */
export type Method<Options extends MethodOptions = MethodOptions> = (
  engine: Engine,
  clips: readonly Clip[],
  options: Options,
) => Promise<MethodResult>;
