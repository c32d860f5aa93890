// What a program hands over in place of files: samples, the bytes of a file, and vectors.
import { type Bandwidth, type Clip, type Embedded, OK, type ScannedClip } from '../clip.js';
import { UsageError } from '../errors.js';
import { row } from '../numeric/matrix.js';

interface Named {
  /** Comes back on the input's rows. */
  id?: string;
}

/** Mono audio: floats from −1 to 1, or 16-bit integers. */
export interface SampleInput extends Named {
  samples: Float32Array | Int16Array;
  sampleRate: number;
}

/** The content of an audio file in any format. */
export interface ByteInput extends Named, Pick<Clip, 'start' | 'end' | 'channel'> {
  bytes: Uint8Array | ArrayBuffer;
}

export interface VectorInput extends Named {
  vector: Float32Array | Float64Array | readonly number[];
  /** The `model` that `embed` returned. Without it the vector counts as another program's. */
  model?: string;
  /** As in the vector's clip. They make probabilities more exact. */
  speech?: number;
  bandwidth?: Bandwidth;
}

/** What `embed` returns. */
export interface EmbeddedInput extends Embedded {
  model?: string;
}

export type AudioInput = SampleInput | ByteInput | Uint8Array | ArrayBuffer;

/** Vectors in memory, with a copy of each one's clip. A skipped clip has no vector. */
export interface Held {
  /** What errors call them. */
  name: string;
  model?: string;
  cols: number;
  clips: ScannedClip[];
  vectors: (ArrayLike<number> | undefined)[];
  /** Whether the clips are numbered by their places among this call's inputs. */
  isLoose: boolean;
}

const isBytes = (value: unknown): value is Uint8Array | ArrayBuffer =>
  value instanceof Uint8Array || value instanceof ArrayBuffer;

/** The audio in an input, if it holds any. */
export function audioOf(input: object): Clip['audio'] {
  const bytes = 'bytes' in input ? input.bytes : input;
  if (isBytes(bytes)) return { bytes: bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes) };
  const { samples, sampleRate } = input as SampleInput;
  if (samples instanceof Float32Array) return { samples, sampleRate };
  if (!(samples instanceof Int16Array)) return undefined;
  const floats = new Float32Array(samples);
  for (let i = 0; i < floats.length; i++) floats[i] /= 32768;
  return { samples: floats, sampleRate };
}

/** The vectors in an input, if it holds any. */
export function heldOf(input: object, index: number): Held | undefined {
  const name = `input ${index}`;
  if ('vectors' in input) {
    const { clips, vectors, model } = input as EmbeddedInput;
    const usable = Array.isArray(clips) ? clips.filter(({ status }) => status === OK).length : -1;
    if (
      !(vectors?.data instanceof Float32Array) ||
      usable !== vectors.rows ||
      vectors.data.length !== usable * vectors.cols
    )
      throw new UsageError(
        `${name} needs the clips and the vectors as embed returns them: one row for each clip that is ok`,
      );
    let next = 0;
    const rows = clips.map(({ status }) => (status === OK ? row(vectors, next++) : undefined));
    return {
      name,
      model,
      cols: vectors.cols,
      clips: clips.map((clip) => ({ ...clip })),
      vectors: rows,
      isLoose: false,
    };
  }
  if (!('vector' in input)) return undefined;
  const { vector, model, id, speech = 0, bandwidth } = input as VectorInput;
  const isList = Array.isArray(vector) || vector instanceof Float32Array || vector instanceof Float64Array;
  if (!isList || vector.length < 2) throw new UsageError(`${name} needs a vector of two or more numbers`);
  if (!(speech >= 0)) throw new UsageError(`${name} needs its speech in seconds from 0`);
  const clip = { path: String(index), id, status: OK, duration: speech, speech, bandwidth };
  return { name, model, cols: vector.length, clips: [clip], vectors: [vector], isLoose: true };
}
