import type { CutOptions } from '../clip.js';
import type { EngineOptions } from '../runtime/engine.js';

export interface RunOptions extends EngineOptions {
  /** Things that a person watching would want to know, such as that the queue has lost its server. */
  onNotice?: (message: string) => void;
  /** Lets inputs be lists, tables and Kaldi folders. They can name any file, so leave it off for what others upload. */
  lists?: boolean;
}

/** How the default method turns audio into vectors. */
export interface AudioOptions extends RunOptions, CutOptions {
  /** `ivector`, or the path of a model file. */
  model?: string;
  /** A Redis URL: workers embed the audio. */
  queue?: string;
}
