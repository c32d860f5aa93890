// A model in ONNX Runtime. Each worker thread runs its own copy, on that thread alone.
import type * as Ort from 'onnxruntime-node';
import { messageOf, VoicesortError } from '../../errors.js';
import type { OnnxHeader } from '../../formats/onnx.js';
import type { Arena } from '../../runtime/arena.js';
import { natively } from '../../runtime/native.js';
import { createFeaturiser, type Featuriser } from './features.js';
import { type Port, recognise, type Signature } from './recognise.js';

export interface OnnxFile extends Pick<OnnxHeader, 'metadata'> {
  path: string;
}

/** Failures come back as errors, so the runtime need not print them. */
const FATAL_ONLY = 4;

async function importRuntime(): Promise<typeof Ort> {
  try {
    return await import('onnxruntime-node');
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(String((error as NodeJS.ErrnoException).code)))
      throw new VoicesortError(`cannot load ONNX Runtime: ${messageOf(error)}`);
    throw new VoicesortError(
      'ONNX models need one more package beside voicesort: npm install --ignore-scripts onnxruntime-node',
    );
  }
}

export function modelError({ path }: Pick<OnnxFile, 'path'>, cause: unknown): VoicesortError {
  return cause instanceof VoicesortError
    ? cause
    : new VoicesortError(`cannot use the model ${path}: ${messageOf(cause)}`);
}

export class Network {
  private static readonly opened = new Map<string, Promise<Network>>();
  private readonly featurise: Featuriser;

  private constructor(
    private readonly arena: Arena,
    private readonly ort: typeof Ort,
    private readonly session: Ort.InferenceSession,
    readonly signature: Signature,
  ) {
    this.featurise = createFeaturiser(arena, signature.features);
  }

  /** This thread's copy, which lasts as long as the thread. */
  static open(arena: Arena, file: OnnxFile): Promise<Network> {
    const network = Network.opened.get(file.path) ?? natively(() => Network.create(arena.child(), file));
    Network.opened.set(file.path, network);
    return network;
  }

  private static async create(arena: Arena, { path, metadata }: OnnxFile): Promise<Network> {
    const ort = await importRuntime();
    // Memory patterns pay only where inputs have one length.
    const options = { intraOpNumThreads: 1, enableMemPattern: false, logSeverityLevel: FATAL_ONLY } as const;
    const session = await ort.InferenceSession.create(path, options);
    return new Network(arena, ort, session, recognise(metadata, session.inputMetadata, session.outputMetadata));
  }

  /** The model's output for `samples`, which are repeated if there are fewer than `least`. */
  async run(samples: Float32Array, least: number): Promise<Float32Array> {
    const { features, input, lengths, output } = this.signature;
    const { rows, cols, data } = this.arena.scope((scratch) => {
      const filled = scratch.blankMatrix(1, Math.max(least, samples.length)).data;
      for (let at = 0; at < filled.length; at += samples.length)
        filled.set(samples.subarray(0, filled.length - at), at);
      const values = this.featurise(scratch, filled);
      return { ...values, data: values.data.slice() };
    });
    const feeds = { [input.name]: new this.ort.Tensor(data, [1, rows, cols].slice(-(input.shape?.length ?? 0))) };
    const steps = features.kind === 'kaldi' ? rows : cols;
    const all = { ...feeds, ...Object.fromEntries(lengths.map((port) => [port.name, this.lengthTensor(port, steps)])) };
    const outputs = await natively(() => this.session.run(all, [output], { logSeverityLevel: FATAL_ONLY }));
    return outputs[output].data as Float32Array;
  }

  /** A mask of ones, a count of steps, or SpeechBrain's share of the longest clip in the batch. */
  private lengthTensor({ type, shape = [] }: Port, steps: number): Ort.Tensor {
    const isMask = shape.length === 2;
    const values = isMask ? new Array<number>(steps).fill(1) : [type === 'float32' ? 1 : steps];
    return new this.ort.Tensor(type as 'int64', values, isMask ? [1, steps] : shape.map(() => 1));
  }
}
