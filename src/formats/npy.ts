// NumPy's .npy format: a magic string, a version, a header that is a Python dict, then the values.
import { type FileHandle, open } from 'node:fs/promises';
import { VoicesortError } from '../errors.js';
import { fileError } from '../files/files.js';

const MAGIC = '\x93NUMPY';
const CHUNK_BYTES = 1 << 22;
const MOST_COLUMNS = 65536;

/** A matrix on disk whose header was checked against the file's size. */
export interface NpyFile {
  path: string;
  rows: number;
  cols: number;
  valueBytes: number;
  bigEndian: boolean;
  columnMajor: boolean;
  offset: number;
}

async function withFile<T>(path: string, work: (handle: FileHandle) => Promise<T>): Promise<T> {
  let handle: FileHandle | undefined;
  try {
    handle = await open(path);
    return await work(handle);
  } catch (error) {
    throw fileError('read', path, error);
  } finally {
    await handle?.close();
  }
}

export function openNpy(path: string): Promise<NpyFile> {
  return withFile(path, async (handle) => {
    const { buffer } = await handle.read(Buffer.alloc(4096), 0, 4096, 0);
    const file = parseHeader(path, buffer);
    const [{ size }, needed] = [await handle.stat(), file.offset + file.rows * file.cols * file.valueBytes];
    if (size < needed)
      throw new VoicesortError(`${path} is cut off: it has ${size} of ${needed} bytes; write it again`);
    if (size > needed) throw new VoicesortError(`${path} has data after its array; save one array per file`);
    return file;
  });
}

function parseHeader(path: string, head: Buffer): NpyFile {
  const refuse = (reason: string): VoicesortError => new VoicesortError(`${path} ${reason}`);
  if (head.toString('latin1', 0, 6) !== MAGIC) throw refuse('is damaged or not a .npy file; write it with numpy.save');
  const offset = head[6] === 1 ? 10 + head.readUInt16LE(8) : 12 + head.readUInt32LE(8);
  const header = head.toString('latin1', 10, offset);
  const [, order] = /'fortran_order':\s*(True|False)/.exec(header) ?? [];
  const [, shape] = /'shape':\s*\(([\d\s,L]*)\)/.exec(header) ?? [];
  if (order === undefined || shape === undefined) throw refuse('has a damaged or cut-off header; write it again');
  const [, endian, bytes] = /'descr':\s*'([<>=])f([248])'/.exec(header) ?? [];
  if (!bytes) throw refuse('does not hold float16, float32 or float64 values; convert it with .astype("float32")');
  const sizes = (shape.match(/\d+/g) ?? []).map(Number);
  // A single vector is one row.
  const [rows, cols = 0] = [sizes.length > 1 ? sizes[0] : 1, sizes.at(-1)];
  // Some models give N × 1 × D, which has the same layout.
  if (sizes.slice(1, -1).some((size) => size !== 1) || cols < 2 || cols > MOST_COLUMNS) {
    throw refuse(`has the shape (${shape}); it needs one row per clip, each of 2 to ${MOST_COLUMNS} values`);
  }
  return {
    path,
    rows,
    cols,
    valueBytes: Number(bytes),
    bigEndian: endian === '>',
    columnMajor: order === 'True',
    offset,
  };
}

/** Reads the values into `out`, row-major, a few megabytes at a time. `onBytes` sees them as they are stored. */
export function readNpy(file: NpyFile, out: Float32Array, onBytes?: (bytes: Uint8Array) => void): Promise<void> {
  const { rows, cols, valueBytes, bigEndian, columnMajor } = file;
  const total = rows * cols * valueBytes;
  const inPlace = valueBytes === 4 && !bigEndian && !columnMajor;
  return withFile(file.path, async (handle) => {
    const read = async (from: number): Promise<Buffer> => {
      const length = Math.min(CHUNK_BYTES, total - from);
      const bytes = inPlace ? Buffer.from(out.buffer, out.byteOffset + from, length) : Buffer.alloc(length);
      const { bytesRead } = await handle.read(bytes, 0, length, file.offset + from);
      if (bytesRead < length) throw new Error('it became shorter while it was read');
      return bytes;
    };
    // Each chunk is read while the one before it is looked at.
    for (let from = 0, next = total > 0 && read(0); next; from += CHUNK_BYTES) {
      const bytes = await next;
      next = from + CHUNK_BYTES < total && read(from + CHUNK_BYTES);
      onBytes?.(bytes);
      if (!inPlace) place(decode(bytes, file), from / valueBytes, file, out);
    }
  });
}

function place(
  values: ArrayLike<number>,
  first: number,
  { rows, cols, columnMajor }: NpyFile,
  out: Float32Array,
): void {
  if (!columnMajor) out.set(values, first);
  else
    for (let i = 0, at = first; i < values.length; i++, at++)
      out[(at % rows) * cols + Math.floor(at / rows)] = values[i];
}

function decode(bytes: Buffer, { valueBytes, bigEndian }: NpyFile): Float32Array | Float64Array {
  const count = bytes.length / valueBytes;
  if (valueBytes === 8) return new Float64Array((bigEndian ? bytes.swap64() : bytes).buffer, 0, count);
  if (valueBytes === 4) return new Float32Array((bigEndian ? bytes.swap32() : bytes).buffer, 0, count);
  const halves = new Uint16Array((bigEndian ? bytes.swap16() : bytes).buffer, 0, count);
  halfValues ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => fromHalf(bits));
  const values = new Float32Array(count);
  for (let i = 0; i < count; i++) values[i] = halfValues[halves[i]];
  return values;
}

let halfValues: Float32Array | undefined;

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

/** What comes before the values of a row-major matrix of floats. */
export function npyHeader(rows: number, cols: number, type: 'f4' | 'f8' = 'f4'): Uint8Array {
  const dict = `{'descr': '<${type}', 'fortran_order': False, 'shape': (${rows}, ${cols}), }`;
  const header = Buffer.from(`${MAGIC}\x01\0\0\0${dict.padEnd(117)}\n`, 'latin1');
  header.writeUInt16LE(header.length - 10, 8);
  return header;
}
