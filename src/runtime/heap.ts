import { VoicesortError } from '../errors.js';

const PAGE = 65536;
const LEAST_GROWTH = 64 * PAGE;
const ALIGNMENT = 64;

export interface Span {
  start: number;
  size: number;
}

/**
 * One thread's share of the shared memory. It takes pages with the atomic `memory.grow` and keeps its own free
 * list, so threads need no lock. Every span has at least 16 spare bytes, so a kernel may read one vector too far.
 */
export class Heap {
  /** Sorted by address, never adjacent. */
  private readonly free: Span[] = [];
  /** A shared memory never detaches its old buffers, so views made before a growth stay valid. */
  buffer: ArrayBufferLike;

  constructor(private readonly memory: WebAssembly.Memory) {
    this.buffer = memory.buffer;
  }

  take(bytes: number): Span {
    const size = Math.ceil((bytes + 16) / ALIGNMENT) * ALIGNMENT;
    let index = 0;
    while (index < this.free.length && this.free[index].size < size) index++;
    if (index === this.free.length) {
      this.grow(size);
      index = this.free.length - 1;
    }
    const span = this.free[index];
    const taken = { start: span.start, size };
    span.start += size;
    span.size -= size;
    if (span.size === 0) this.free.splice(index, 1);
    return taken;
  }

  give({ start, size }: Span): void {
    let index = 0;
    while (index < this.free.length && this.free[index].start < start) index++;
    const before: Span | undefined = index > 0 ? this.free[index - 1] : undefined;
    const after: Span | undefined = this.free[index];
    if (after?.start === start + size) {
      size += after.size;
      this.free.splice(index, 1);
    }
    if (before && before.start + before.size === start) before.size += size;
    else this.free.splice(index, 0, { start, size });
  }

  private grow(bytes: number): void {
    const pages = Math.ceil(Math.max(bytes, LEAST_GROWTH) / PAGE);
    try {
      this.give({ start: this.memory.grow(pages) * PAGE, size: pages * PAGE });
    } catch (cause) {
      throw new VoicesortError('out of memory: this job needs more than the 4 GiB of working memory; use fewer clips', {
        cause,
      });
    }
    this.buffer = this.memory.buffer;
  }
}
