// Constant tables for kernels, which have no static data. Each thread makes a table once, on first use.
import { type Arena, type Kernels, pointer } from '../runtime/arena.js';

const made = new WeakMap<Kernels, { lasting: Arena; addresses: Map<string, number> }>();

/** The address of the table with this name. `create` gets an arena that is never released. */
export function once(arena: Arena, name: string, create: (lasting: Arena) => ArrayBufferView): number {
  const known = made.get(arena.kernels) ?? { lasting: arena.child(), addresses: new Map<string, number>() };
  made.set(arena.kernels, known);
  const address = known.addresses.get(name) ?? pointer(create(known.lasting));
  known.addresses.set(name, address);
  return address;
}

export function filled<Type extends 'u8' | 'i16' | 'i32' | 'f32'>(
  arena: Arena,
  type: Type,
  values: number[],
): ReturnType<Arena[Type]> {
  const table = arena[type](values.length);
  table.set(values);
  return table as ReturnType<Arena[Type]>;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}
