// Settings of V8, each for the one version that it was tried in. They hold for a whole process, so the library sets none.
import { setFlagsFromString } from 'node:v8';
import type { Progress } from '../runtime/engine.js';
import { compileModule, replaceRelaxed } from '../runtime/modules.js';

const V8 = process.versions.deno ? '' : process.versions.v8.split('.', 2).join('.');
/** For Node 20 and Node 24. Another version may lack the flag, and would print an error. */
const LATER: Record<string, string> = {
  '11.3': '--interrupt-budget=2000000',
  '13.6': '--invocation-count-for-turbofan=30000',
};
let pending = V8 in LATER;

/**
 * V8 spends up to a sixth of a short run optimising JavaScript that only calls kernels, and this holds it back. It waits
 * for the clips to be listed, while the workers start: after any change of flags, that takes them twice as long.
 */
export function optimiseLater({ stage }: Progress): void {
  if (!pending || stage === 'list clips') return;
  setFlagsFromString(LATER[V8]);
  pending = false;
}

/**
 * Node 24's V8 can join pairs of vectors into 256-bit instructions, which makes the int8 product half as fast again.
 * The flags are undone at once, so they touch no other code.
 */
export function useWideVectors(): void {
  if (V8 !== '13.6' || process.arch !== 'x64') return;
  replaceRelaxed(() => {
    setFlagsFromString('--experimental-wasm-revectorize --no-liftoff --no-wasm-lazy-compilation');
    try {
      return compileModule('wide');
    } finally {
      setFlagsFromString('--no-experimental-wasm-revectorize --liftoff --wasm-lazy-compilation');
    }
  });
}
