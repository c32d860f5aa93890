import { instantiateSync } from '@assemblyscript/loader';
import type * as Exports from '../../build/kernels.js';
import { Heap, type Span } from './heap.js';
import { kernelModules } from './modules.js';
import { needingResources } from './trouble.js';

/** Dense and row-major. Kernels need `data` to come from an arena. */
export interface Matrix {
  rows: number;
  cols: number;
  data: Float32Array;
}

export type Kernels = typeof Exports;

/** What a thread needs to join a run. */
export interface Runtime {
  /** The kernels of a later module replace those of an earlier one. */
  modules: WebAssembly.Module[];
  memory: WebAssembly.Memory;
}

interface ViewType<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function createRuntime(): Runtime {
  const memory = needingResources(() => new WebAssembly.Memory({ initial: 1, maximum: 65536, shared: true }));
  return { modules: kernelModules(), memory };
}

/**
 * Hands out zeroed typed arrays that live in the kernels' memory. By convention a function takes an arena first,
 * puts its result there, and takes scratch space from `scope`. Such arrays reach worker threads without a copy.
 */
export class Arena {
  private readonly spans: Span[] = [];

  private constructor(
    readonly kernels: Kernels,
    private readonly heap: Heap,
  ) {}

  static create({ modules, memory }: Runtime = createRuntime()): Arena {
    // The loader's own `exports` put a wrapper around each call, and `Object.assign` would make a slow dictionary of them.
    const instances = modules.map((module) => instantiateSync(module, { env: { memory } }).instance);
    const kernels = Object.fromEntries(instances.flatMap(({ exports }) => Object.entries(exports)));
    return new Arena(kernels as unknown as Kernels, new Heap(memory));
  }

  /** An arena on the same memory whose arrays last until its own `release`. */
  child(): Arena {
    return new Arena(this.kernels, this.heap);
  }

  release(): void {
    for (let span = this.spans.pop(); span; span = this.spans.pop()) this.heap.give(span);
  }

  /** Runs `work` with an arena that is released when it returns. */
  scope<T>(work: (scratch: Arena) => T): T {
    const scratch = this.child();
    try {
      return work(scratch);
    } finally {
      scratch.release();
    }
  }

  async scopeAsync<T>(work: (scratch: Arena) => T | Promise<T>): Promise<T> {
    const scratch = this.child();
    try {
      return await work(scratch);
    } finally {
      scratch.release();
    }
  }

  u8(length: number): Uint8Array {
    return this.view<Uint8Array>(Uint8Array, length);
  }

  i16(length: number): Int16Array {
    return this.view<Int16Array>(Int16Array, length);
  }

  i32(length: number): Int32Array {
    return this.view<Int32Array>(Int32Array, length);
  }

  f32(length: number): Float32Array {
    return this.view<Float32Array>(Float32Array, length);
  }

  f64(length: number): Float64Array {
    return this.view<Float64Array>(Float64Array, length);
  }

  /** A zeroed matrix, or a copy of row-major `values`. */
  matrix(rows: number, cols: number, values?: ArrayLike<number>): Matrix {
    const data = this.f32(rows * cols);
    if (values) data.set(values);
    return { rows, cols, data };
  }

  /** A matrix that is not zeroed, for a kernel that writes all of it. */
  blankMatrix(rows: number, cols: number): Matrix {
    return { rows, cols, data: this.view<Float32Array>(Float32Array, rows * cols, false) };
  }

  /** The same for int16 values. */
  blankI16(length: number): Int16Array {
    return this.view<Int16Array>(Int16Array, length, false);
  }

  private view<T>(Type: ViewType<T>, length: number, zeroed = true): T {
    const bytes = length * Type.BYTES_PER_ELEMENT;
    const span = this.heap.take(bytes);
    this.spans.push(span);
    if (zeroed) this.kernels.zero_u8(span.start, bytes);
    return new Type(this.heap.buffer, span.start, length);
  }
}

/** The address of an arena's array, for kernel wrappers. */
export function pointer(view: ArrayBufferView): number {
  const address = view.byteOffset;
  // No arena array starts at 0 and nearly every other one does. Asking for the buffer would cost far more.
  if (address === 0) throw new TypeError('kernels take only arrays from an arena');
  return address;
}
