import { readFileSync } from 'node:fs';
import { packageFile } from './package.js';

const bytesOf = (name: string): Uint8Array<ArrayBuffer> => readFileSync(packageFile(`build/${name}.wasm`));
export const compileModule = (name: string): WebAssembly.Module => new WebAssembly.Module(bytesOf(name));

let compiled: WebAssembly.Module[] | undefined;
let compileRelaxed = (): WebAssembly.Module => compileModule('relaxed');

/** Lets the command line bring its own build of the relaxed kernels, before their first use. */
export function replaceRelaxed(compile: () => WebAssembly.Module): void {
  compileRelaxed = compile;
}

/** All the kernels, and faster twins of some where the runtime has relaxed SIMD. */
export function kernelModules(): WebAssembly.Module[] {
  compiled ??= [compileModule('kernels'), ...(WebAssembly.validate(bytesOf('relaxed')) ? [compileRelaxed()] : [])];
  return compiled;
}
