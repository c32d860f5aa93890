// Float layers, for the small networks that score pairs.
import type { Arena } from '../runtime/arena.js';
import { addBias } from './layers.js';
import { type Matrix, multiply, transposed } from './matrix.js';

/** Tensors by name, anywhere in memory. */
export interface Weights {
  f32(name: string): { shape: number[]; data: Float32Array };
}

/** `layer` has the tensors `weight` and `bias`, as a `Linear` of PyTorch does. */
export function linear(arena: Arena, x: Matrix, weights: Weights, layer: string): Matrix {
  const [{ shape, data }, bias] = [weights.f32(`${layer}.weight`), weights.f32(`${layer}.bias`).data];
  const out = multiply(arena, x, transposed(arena.matrix(shape[0], shape[1], data)));
  if (bias.length > 1) addBias(arena, out, arena.matrix(1, bias.length, bias).data);
  else for (let at = 0; at < out.rows; at++) out.data[at] += bias[0];
  return out;
}

/** In place. */
export function rectified(x: Matrix): Matrix {
  for (let at = 0; at < x.data.length; at++) if (x.data[at] < 0) x.data[at] = 0;
  return x;
}
