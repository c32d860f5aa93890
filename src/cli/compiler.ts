import { setFlagsFromString } from 'node:v8';
import type { Progress } from '../runtime/engine.js';

/** This is Node 20's V8. Node 21's lacks the flag, and would print an error. */
let pending = process.versions.v8.startsWith('11.3.');

/**
 * Node 20 spends a sixth of a short run optimising JavaScript that only calls kernels, and this holds it back. It waits
 * for the clips to be listed, while the workers start: after any change of flags, that takes them twice as long.
 */
export function optimiseLater({ stage }: Progress): void {
  if (!pending || stage === 'list clips') return;
  setFlagsFromString('--interrupt-budget=2000000');
  pending = false;
}
