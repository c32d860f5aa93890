import { setFlagsFromString } from 'node:v8';
import type { Progress } from '../runtime/engine.js';

/** Later V8s lack the flag. */
let pending = process.versions.v8.startsWith('11.');

/**
 * Node 20 spends a sixth of a short run optimising JavaScript that only calls kernels, and this holds it back. It waits
 * for the clips to be listed, while the workers start: after any change of flags, that takes them twice as long.
 */
export function optimiseLater({ stage }: Progress): void {
  if (!pending || stage === 'list clips') return;
  setFlagsFromString('--interrupt-budget=2000000');
  pending = false;
}
