import type { Clip, Embedded, ScannedClip } from '../clip.js';
import { loadEmbedder } from '../embedding/models.js';
import { UsageError } from '../errors.js';
import { tableBeside } from '../files/paths.js';
import { type Input, readInputs } from '../inputs/inputs.js';
import type { Matrix } from '../numeric/matrix.js';
import type { PaperParameters } from '../papers/methods.js';
import type { VectorMethodName } from '../papers/vectors.js';
import { type Engine, withEngine } from '../runtime/engine.js';
import { takeStamps } from '../store/file-stamps.js';
import { Journal } from '../store/journal.js';
import { checkOutputs } from '../store/output.js';
import { parseShard, takeShard } from '../store/shards.js';
import { checkTableIsOurs, writeVectorFile } from '../store/vector-file.js';
import { collect } from './collect.js';
import { embedAudio, settingsOf } from './embed-audio.js';
import type { AudioOptions } from './options.js';
import { type Summary, summarise } from './summary.js';

export interface EmbedOptions
  extends Omit<AudioOptions, 'turns'>,
    Pick<PaperParameters, 'cepstra' | 'components' | 'relevance' | 'alpha' | 'beta'> {
  /** `auto` by default. The others give a paper's vectors. */
  method?: 'auto' | VectorMethodName;
  /** Gives one vector per turn, as `diarize` finds them, for `diarize` to link later. */
  turns?: boolean;
  speakersPerFile?: number;
  /** `FILE.npy`. Its table goes to `FILE.csv`, and an interrupted run resumes from `FILE.npy.partial`. */
  output?: string;
  /** `I/N`: takes only that share of the clips. I counts from 1. */
  shard?: string;
}

export interface EmbedResult {
  clips: ScannedClip[];
  /** One row for each clip whose status is `ok`, in the same order. */
  vectors: Matrix;
  /** Identifies the model. */
  model: string;
  summary: Summary;
}

type Made = Embedded & { model: string; journal?: Journal };

async function modelVectors(engine: Engine, clips: Clip[], options: AudioOptions & { output?: string }): Promise<Made> {
  const model = await loadEmbedder(engine, options.model);
  const journal = options.output
    ? new Journal(`${options.output}.partial`, clips, settingsOf(model, options))
    : undefined;
  const parts = await embedAudio(engine, clips, model, options, journal);
  return { ...(await collect(engine.arena, [], parts, { unique: true })), model: model.id, journal };
}

/** The stages of `embed`, in order. */
export async function runEmbed(input: readonly Input[], asked: EmbedOptions): Promise<EmbedResult> {
  const { speakersPerFile: count } = asked;
  const options = { ...asked, turns: asked.turns ? { least: count, most: count } : undefined };
  const started = performance.now();
  const { output, shard = '1/1', signal } = options;
  parseShard(shard);
  return withEngine(options, async (engine) => {
    engine.warm(1);
    const all = await engine.stage('list clips', () => readInputs(input, options));
    if (all.vectorFiles.length > 0)
      throw new UsageError(`${all.vectorFiles[0]} holds vectors already; embed takes audio`);
    if (output) {
      const read = [...all.tables, options.model ?? '', ...all.clips.map(({ path }) => path)];
      checkOutputs([output, tableBeside(output), `${output}.partial`], read);
      checkTableIsOurs(output);
    }
    const { clips, inputs } = takeShard(all.clips, shard, options);
    const fileStamps = output ? takeStamps(clips) : undefined;
    const { method = 'auto' } = options;
    const { model, journal, ...embedded }: Made =
      method === 'auto'
        ? await modelVectors(engine, clips, options)
        : await (await import('../papers/vectors.js')).paperVectors(engine, method, clips, options);
    if (output) {
      const segment = clips.every(({ start, end }) => start === undefined && end === undefined)
        ? options.segment
        : undefined;
      const origin = { model, shard, inputs, segment, turns: options.turns, fileStamps };
      await engine.stage('write', () => writeVectorFile(output, embedded, origin, signal));
      await journal?.remove();
    }
    const vectors = engine.isLent ? { ...embedded.vectors, data: embedded.vectors.data.slice() } : embedded.vectors;
    return { clips: embedded.clips, vectors, model, summary: summarise(embedded.clips, engine, started) };
  });
}
