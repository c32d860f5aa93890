// Models are safetensors files: an 8-byte header length, a JSON header, then little-endian tensors.
// The header's `__metadata__` holds `format`, `version`, `kind`, `settings` (JSON) and `sha256`.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { messageOf, VoicesortError } from '../errors.js';

const FORMAT = 'voicesort';
/** Raise it when an older release could not use a new file correctly. */
const VERSION = 1;
const TYPES = { F32: Float32Array, I16: Int16Array, I8: Int8Array };

export interface Tensor<Data = Float32Array | Int16Array> {
  shape: number[];
  data: Data;
}

export interface ModelContents<Settings> {
  /** The method that uses the model, as `--method` spells it. */
  kind: string;
  settings: Settings;
  tensors: Record<string, Tensor>;
}

/** A model file that passed its checks. Tensors are views of the file's bytes, not arena arrays. */
export interface ModelFile<Settings> {
  kind: string;
  settings: Settings;
  /** Hex SHA-256 of the settings, layout and weights; it identifies the model. */
  checksum: string;
  f32(name: string): Tensor<Float32Array>;
  i16(name: string): Tensor<Int16Array>;
  i8(name: string): Tensor<Int8Array>;
}

interface Entry {
  dtype: keyof typeof TYPES;
  shape: number[];
  data_offsets: [number, number];
}

type Metadata = Record<'format' | 'version' | 'kind' | 'settings' | 'sha256', string>;

export function encodeModel<Settings>({ kind, settings, tensors }: ModelContents<Settings>): Uint8Array {
  // Wider types go first, so that every tensor is aligned without the gaps that the format forbids.
  const ordered = Object.entries(tensors).sort(([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  const entries: Record<string, Entry> = {};
  let offset = 0;
  for (const [name, { shape, data }] of ordered) {
    const dtype = data instanceof Int16Array ? 'I16' : 'F32';
    entries[name] = { dtype, shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const body = Buffer.concat(
    ordered.map(([, { data }]) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength)),
  );
  const described = { format: FORMAT, version: String(VERSION), kind, settings: JSON.stringify(settings) };
  const metadata: Metadata = { ...described, sha256: checksumOf(described.settings, entries, body) };
  const json = Buffer.from(JSON.stringify({ __metadata__: metadata, ...entries }));
  const header = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), ' ');
  header.writeBigUInt64LE(BigInt(header.length - 8));
  json.copy(header, 8);
  return Buffer.concat([header, body]);
}

export async function readModel<Settings>(path: string, ...kinds: string[]): Promise<ModelFile<Settings>> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new VoicesortError(`cannot read the model ${path}: ${messageOf(cause)}`, { cause });
  });
  return decodeModel(bytes, kinds, path);
}

/** `name` is what error messages call the file. The first of the `kinds` is the method's name. */
export function decodeModel<Settings>(bytes: Uint8Array, kinds: string | string[], name: string): ModelFile<Settings> {
  const refuse = (reason: string): VoicesortError => new VoicesortError(`${name} ${reason}`);
  const parts = split(bytes);
  if (!parts) throw refuse('is damaged or not a model file: it has no safetensors header');
  const { metadata, entries, body } = parts;
  if (metadata?.format !== FORMAT) throw refuse('is not a voicesort model; make one with `voicesort train`');
  if (Number(metadata.version) > VERSION) {
    throw refuse(
      `is from a newer voicesort (model version ${metadata.version}, this reads ${VERSION}); upgrade to use it`,
    );
  }
  if (metadata.sha256 !== checksumOf(metadata.settings, entries, body)) {
    throw refuse('is damaged: its checksum does not match; copy or train it again');
  }
  const { kind } = metadata;
  const accepted = [kinds].flat();
  if (!accepted.includes(kind)) throw refuse(`is a model for --method ${kind}, not for --method ${accepted[0]}`);

  const tensor = <Data>(key: string, dtype: Entry['dtype']): Tensor<Data> => {
    if (entries[key]?.dtype !== dtype) throw refuse(`has no ${dtype} tensor "${key}"; train it again`);
    const Type = TYPES[dtype];
    const [from, to] = entries[key].data_offsets;
    return {
      shape: entries[key].shape,
      data: new Type(body.buffer as ArrayBuffer, body.byteOffset + from, (to - from) / Type.BYTES_PER_ELEMENT) as Data,
    };
  };
  return {
    kind,
    settings: JSON.parse(metadata.settings),
    checksum: metadata.sha256,
    f32: (key) => tensor(key, 'F32'),
    i16: (key) => tensor(key, 'I16'),
    i8: (key) => tensor(key, 'I8'),
  };
}

function split(
  bytes: Uint8Array,
): { metadata?: Metadata; entries: Record<string, Entry>; body: Uint8Array } | undefined {
  try {
    const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const end = 8 + Number(file.readBigUInt64LE());
    if (end > file.length) return undefined;
    const { __metadata__: metadata, ...entries } = JSON.parse(file.toString('utf8', 8, end));
    const body = file.subarray(end);
    // Tensors must be aligned, as they are in a copy.
    return { metadata, entries, body: body.byteOffset % 4 === 0 ? body : new Uint8Array(body) };
  } catch {
    return undefined;
  }
}

function checksumOf(settings: string, entries: Record<string, Entry>, body: Uint8Array): string {
  return createHash('sha256')
    .update(JSON.stringify([settings, entries]))
    .update(body)
    .digest('hex');
}
