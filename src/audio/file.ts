import { closeSync, constants, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { MISNAMED, UNDECODED } from '../clip.js';
import { messageOf, VoicesortError } from '../errors.js';
import { archiveEntry } from '../files/paths.js';
import { AudioError } from './block.js';

const LEAST_READ = 4096;
const REASONS: Record<string, string> = {
  ENOENT: 'file not found',
  ENOTDIR: 'file not found',
  EACCES: 'permission denied',
};

/** These say nothing about the file, so they end the run. */
const SHORTAGES = ['EMFILE', 'ENFILE', 'ENOMEM', 'ENOBUFS'];

function readError(error: unknown, path: string): VoicesortError {
  const { code = messageOf(error) } = error as NodeJS.ErrnoException;
  if (SHORTAGES.includes(code))
    return new VoicesortError(`too little memory or too many open files to read ${path} (${code})`);
  return new AudioError(REASONS[code] ?? `cannot be read (${code})`);
}

/** A regular file, an entry of a Kaldi archive or a file's `content` in memory, read piece by piece. */
export class AudioFile {
  readonly size: number;
  private readonly descriptor: number = -1;
  /** Where it starts in its archive. */
  private readonly offset: number = 0;
  private cached = Buffer.alloc(0);
  private cachedFrom = 0;

  /** `heartbeat` is called on every read. */
  constructor(
    readonly path: string,
    private readonly heartbeat: () => void = () => {},
    readonly content?: Uint8Array,
  ) {
    if (content) {
      this.size = content.length;
      return;
    }
    const entry = archiveEntry(path);
    this.offset = entry?.offset ?? 0;
    try {
      // Without O_NONBLOCK, opening a FIFO waits for a writer.
      this.descriptor = openSync(entry?.file ?? path, constants.O_RDONLY | constants.O_NONBLOCK);
    } catch (error) {
      throw path.includes(UNDECODED) && !existsSync(path) ? new AudioError(MISNAMED) : readError(error, path);
    }
    const stats = fstatSync(this.descriptor);
    this.size = stats.size - this.offset;
    if (!stats.isFile()) {
      this.close();
      throw new AudioError('not a regular file');
    }
    if (!entry) return;
    if (!/^RIFF.{4}WAVE/s.test(this.text(0, 12))) {
      this.close();
      throw new AudioError('the Kaldi archive has no WAV audio at that offset');
    }
    this.size = Math.min(this.size, 8 + this.header(4, 4).getUint32(0, true));
  }

  /** Fills `target` as far as the file goes, and returns the number of bytes. */
  read(position: number, target: Uint8Array): number {
    this.heartbeat();
    const wanted = Math.min(target.length, this.size - position);
    if (this.content) {
      const part = this.content.subarray(position, position + Math.max(0, wanted));
      target.set(part);
      return part.length;
    }
    let filled = 0;
    try {
      while (filled < wanted) {
        const count = readSync(this.descriptor, target, filled, wanted - filled, this.offset + position + filled);
        if (count === 0) break;
        filled += count;
      }
    } catch (error) {
      throw readError(error, this.path);
    }
    return filled;
  }

  /** Up to `length` bytes, which stay valid. Small neighbouring requests share one read. @internal */
  bytes(position: number, length: number, readAhead = LEAST_READ): Buffer {
    const end = Math.min(position + length, this.size);
    if (end <= position) return Buffer.alloc(0);
    if (position < this.cachedFrom || end > this.cachedFrom + this.cached.length) {
      const buffer = Buffer.allocUnsafe(Math.min(Math.max(length, readAhead), this.size - position));
      this.cached = buffer.subarray(0, this.read(position, buffer));
      this.cachedFrom = position;
    }
    return this.cached.subarray(position - this.cachedFrom, end - this.cachedFrom);
  }

  /** Exactly `length` bytes of a header. */
  header(position: number, length: number): DataView {
    const bytes = this.bytes(position, length);
    if (bytes.length < length) throw new AudioError('cut off in its header');
    return new DataView(bytes.buffer, bytes.byteOffset, length);
  }

  text(position: number, length: number): string {
    return this.bytes(position, length).toString('latin1');
  }

  close(): void {
    if (!this.content) closeSync(this.descriptor);
  }
}
