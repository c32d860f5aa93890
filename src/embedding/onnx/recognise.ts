// What an ONNX model takes and gives, from the metadata that sherpa-onnx defines, or else from the names that each
// toolkit's export script gives its tensors.
import { FFT_SIZE } from '../../numeric/spectrum.js';
import { SAMPLE_RATE } from '../../speech/settings.js';
import { type Features, type MelFeatures, samplesFor, TAPERS } from './features.js';

/** An input or output. An axis of any length has a name in place of a number. */
export interface Port {
  name: string;
  type?: string;
  shape?: readonly (number | string)[];
}

export interface Signature {
  features: Features;
  input: Port;
  /** Further inputs, which only say how long the first is. */
  lengths: Port[];
  output: string;
  /** Set when the model takes this many samples and no other number. */
  fixedSamples?: number;
}

type Metadata = Record<string, string | undefined>;

const TOOLKITS = {
  wespeaker: { inputs: ['feats', 'input_features'], kind: 'kaldi', gain: 32768, taper: 'hamming', norm: 'global-mean' },
  '3d-speaker': { inputs: ['feature'], kind: 'kaldi', gain: 1, taper: 'povey', norm: 'global-mean' },
  nemo: { inputs: ['audio_signal'], kind: 'nemo', gain: 1, taper: 'hann', norm: 'per_feature' },
} as const;

const isKey = <T extends object>(table: T, key: string): key is keyof T & string => Object.hasOwn(table, key);
const show = ({ name, type, shape = [] }: Port): string => `"${name}" (${type} ${shape.join(' × ')})`;
const isLength = ({ name }: Port): boolean => /len(s|gths?)?$|mask$/i.test(name);
const fixed = (axis?: number | string): number | undefined => (typeof axis === 'number' ? axis : undefined);

/** Throws an error that says what is missing. */
export function recognise(metadata: Metadata, inputs: readonly Port[], outputs: readonly Port[]): Signature {
  const [input, extra] = inputs.filter((port) => !isLength(port));
  if (input?.type !== 'float32' || extra) {
    throw new Error(`it must take one float32 input and at most its length, not ${inputs.map(show).join(', ')}`);
  }
  if (Number(metadata.sample_rate ?? SAMPLE_RATE) !== SAMPLE_RATE) {
    throw new Error(`its sample_rate is ${metadata.sample_rate}, and only models for ${SAMPLE_RATE} Hz can be run`);
  }
  const { shape = [] } = input;
  const isWaveform = shape.length === 1 || shape.length === 2 || (shape.length === 3 && shape[1] === 1);
  const features: Features = isWaveform
    ? { kind: 'waveform', gain: gainOf(metadata, 1) }
    : melFeatures(metadata, input);
  const steps = fixed(shape.at(features.kind === 'kaldi' ? 1 : -1));
  const fixedSamples = steps && samplesFor(features, steps);
  if (fixedSamples && fixedSamples < SAMPLE_RATE / 10) {
    throw new Error(`its input ${show(input)} is neither batch × samples nor batch × frames × bands`);
  }
  return { features, input, lengths: inputs.filter(isLength), output: embeddingOf(metadata, outputs), fixedSamples };
}

function gainOf({ normalize_samples: normalised }: Metadata, usual: number): number {
  if (!normalised) return usual;
  return /^(0|false)$/i.test(normalised) ? 32768 : 1;
}

function melFeatures(metadata: Metadata, input: Port): MelFeatures {
  const byName = Object.entries(TOOLKITS).find(([, { inputs }]) => inputs.some((name) => name === input.name));
  const framework = metadata.framework?.toLowerCase() ?? byName?.[0];
  if (!framework || !isKey(TOOLKITS, framework)) {
    const found = framework ? `its framework "${framework}" is unknown` : 'its metadata has no "framework"';
    throw new Error(
      `${found}, so nothing says which features go into ${show(input)}; ` +
        `set "framework" to one of ${Object.keys(TOOLKITS).join(', ')}`,
    );
  }
  const { kind, gain, taper: usualTaper, norm } = TOOLKITS[framework];
  const whole = (key: string, usual: number, most: number): number => {
    const value = Number(metadata[key] ?? usual);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw new Error(`its ${key} is ${metadata[key] ?? usual}, and must be a whole number from 1 to ${most}`);
  };
  const ownBands = fixed(input.shape?.[kind === 'kaldi' ? 2 : 1]);
  if (input.shape?.length !== 3 || (ownBands ?? 0) > FFT_SIZE / 2) {
    const axes = kind === 'kaldi' ? 'frames × bands' : 'bands × frames';
    throw new Error(`its input ${show(input)} is not batch × ${axes}, as in ${framework} models`);
  }
  if ((metadata.feature_normalize_type || norm) !== norm) {
    throw new Error(`its feature_normalize_type is "${metadata.feature_normalize_type}", not "${norm}"`);
  }
  const taper = metadata.window_type?.replace('hanning', 'hann') || usualTaper;
  if (!isKey(TAPERS, taper)) {
    throw new Error(`its window_type is "${taper}", not one of ${Object.keys(TAPERS).join(', ')}`);
  }
  const perMs = SAMPLE_RATE / 1000;
  const bands = whole('feat_dim', ownBands ?? 80, FFT_SIZE / 2);
  // NeMo's 64-band SpeakerNet has the shorter window.
  const window = perMs * whole('window_size_ms', kind === 'nemo' && bands === 64 ? 20 : 25, FFT_SIZE / perMs);
  return { kind, gain: gainOf(metadata, gain), bands, window, hop: perMs * whole('window_stride_ms', 10, 100), taper };
}

function embeddingOf({ output_dim: dimension }: Metadata, outputs: readonly Port[]): string {
  const choices = [
    outputs,
    outputs.filter(({ name }) => /emb|vector/i.test(name)),
    outputs.filter(({ shape }) => shape?.at(-1) === Number(dimension)),
  ];
  const [output] = choices.find(({ length }) => length === 1) ?? [];
  if (output?.type === 'float32') return output.name;
  throw new Error(
    `it needs one float32 output that is named as an embedding or has the length in "output_dim", ` +
      `not ${outputs.map(show).join(', ')}`,
  );
}
