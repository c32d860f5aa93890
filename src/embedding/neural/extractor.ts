import { NOT_SPEECH, SEVERAL_VOICES } from '../../clip.js';
import { sigmoid } from '../../numeric/logistic.js';
import { type Matrix, row, rowRange } from '../../numeric/matrix.js';
import { addToRow, clear } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';
import { type ExtractorFactory, Refusal } from '../../speech/scan/extractor.js';
import type { NeuralModel } from './model.js';
import { BLOCKS_PER_STEP, type Pass, runNetwork } from './network.js';
import { embedStatistics, layoutOf } from './pooling.js';
import { hasSeveralVoices, PIECE_STEPS, VOICES } from './voices.js';

/** A frame loses the mean of about 8 s around it. */
const MEAN_STEPS = 33;
/** A stretch is heard whole up to this many steps. Of a longer one, more runs add little to the vector. */
const WHOLE_STEPS = 48;
const RUN_STEPS = 12;
const SHARE_OF_THE_REST = 0.25;
/** The detector's log-odds from which a block may be speech. */
const POSSIBLE = -1;
/** A long clip is music or noise when its mean probability of speech is under this share, and one of so many blocks under half of it. */
const LEAST_SPEECH = { share: 0.22, halfBlocks: 45 };
/** Past this many pieces of a clip, every other one is dropped. */
const MOST_PIECES = 96;

/** Runs of steps, evenly spread. */
export function thinned(places: number[]): number[] {
  const runs = Math.ceil((WHOLE_STEPS + SHARE_OF_THE_REST * (places.length - WHOLE_STEPS)) / RUN_STEPS);
  if (runs * RUN_STEPS >= places.length) return places;
  const startOf = (run: number): number => Math.round((run * (places.length - RUN_STEPS)) / (runs - 1));
  return Array.from({ length: runs }, (_, run) => places.slice(startOf(run), startOf(run) + RUN_STEPS)).flat();
}

/** What the network has made of one clip so far. */
export class ClipStatistics {
  /** Row 0 has the sums over all its speech, and the others those of its pieces. */
  private readonly sums: Matrix;
  private pieces = 0;
  /** The pieces seen, and how many of them there are to each that is kept. */
  private seen = 0;
  private stride = 1;
  private blocks = 0;
  private speechBlocks = 0;

  constructor(
    private readonly arena: Arena,
    private readonly model: NeuralModel,
  ) {
    this.sums = arena.blankMatrix(1 + MOST_PIECES, layoutOf(model).width);
    this.reset();
  }

  add({ statistics, speech }: Pass): void {
    const { arena, sums } = this;
    /** Per step, with one more at each end. */
    const best: number[] = Array(statistics.rows + 2).fill(-Infinity);
    for (let block = 0; block < speech.length; block++) {
      const at = 1 + Math.floor(block / BLOCKS_PER_STEP);
      best[at] = Math.max(best[at], speech[block]);
      this.speechBlocks += sigmoid(speech[block]);
    }
    this.blocks += speech.length;
    const spoken: number[] = [];
    for (let step = 0; step < statistics.rows; step++) {
      // Music beside the speech is all but left out, and a clip that is barely speech still gets its vector.
      addToRow(
        arena,
        sums,
        0,
        statistics,
        step,
        Math.max(best[step], best[step + 1], best[step + 2]) > POSSIBLE ? 1 : 0.02,
      );
      if (best[step + 1] > 0) spoken.push(step);
    }
    const count = Math.round(spoken.length / PIECE_STEPS);
    for (let piece = 0; piece < count; piece++) {
      if (this.seen++ % this.stride !== 0) continue;
      if (this.pieces === MOST_PIECES) this.halve();
      const [from, to] = [piece, piece + 1].map((edge) => Math.round((edge * spoken.length) / count));
      clear(arena, row(sums, ++this.pieces));
      for (const step of spoken.slice(from, to)) addToRow(arena, sums, this.pieces, statistics, step);
    }
  }

  get isSpeech(): boolean {
    return (
      this.speechBlocks / this.blocks >= (LEAST_SPEECH.share * this.blocks) / (this.blocks + LEAST_SPEECH.halfBlocks)
    );
  }

  /** The clip's vector, and then those of its pieces if there are enough for two voices. */
  embed(arena: Arena): Matrix {
    const rows = this.pieces < 2 * VOICES.fewest ? 1 : 1 + this.pieces;
    return embedStatistics(arena, this.model, rowRange(this.sums, 0, rows));
  }

  reset(): void {
    clear(this.arena, row(this.sums, 0));
    this.pieces = this.seen = this.blocks = this.speechBlocks = 0;
    this.stride = 1;
  }

  private halve(): void {
    this.pieces /= 2;
    this.stride *= 2;
    for (let piece = 1; piece < this.pieces; piece++)
      addToRow(this.arena, this.sums, 1 + piece, this.sums, 1 + 2 * piece, 1, 0);
  }
}

function outputOf(arena: Arena, { voice }: NeuralModel, clip: ClipStatistics): Float32Array | Refusal {
  if (!clip.isSpeech) return new Refusal(NOT_SPEECH);
  const vectors = clip.embed(arena);
  const isSeveral = vectors.rows > 1 && hasSeveralVoices(arena, rowRange(vectors, 1, vectors.rows), voice.bias.length);
  return isSeveral ? new Refusal(SEVERAL_VOICES) : row(vectors, 0).slice();
}

/** Frames to one vector per clip, unless the clip is music or has several voices. */
export const neuralExtractor: ExtractorFactory<NeuralModel, Float32Array | Refusal> = (arena, model) => {
  const clip = new ClipStatistics(arena, model);
  const outputs: (Float32Array | Refusal)[] = [];
  return {
    filterbank: model.filterbank,
    add(frames) {
      arena.scope((scratch) =>
        clip.add(runNetwork(scratch, model, frames, { meanSteps: MEAN_STEPS, choose: thinned })),
      );
    },
    end() {
      outputs.push(arena.scope((scratch) => outputOf(scratch, model, clip)));
      clip.reset();
    },
    drop: () => clip.reset(),
    flush: () => outputs.splice(0),
  };
};
