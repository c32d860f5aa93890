// The papers' vectors, for `embed`.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { type Clip, type Embedded, withRows } from '../clip.js';
import type { Engine } from '../runtime/engine.js';
import { eigenvoiceVectors } from './eigenvoice.js';
import type { PaperParameters } from './methods.js';
import { clipSupervectors } from './supervector.js';

const MAKERS = { eigenvoice: eigenvoiceVectors, supervector: clipSupervectors };
export type VectorMethodName = keyof typeof MAKERS;

/**
 * A UBM or an eigenspace that was learnt from the clips gives coordinates that no other run shares, so then the
 * model's id comes from the vectors themselves.
 */
export async function paperVectors(
  engine: Engine,
  method: VectorMethodName,
  inputs: readonly Clip[],
  options: PaperParameters,
): Promise<Embedded & { model: string }> {
  const { clips, vectors } = await MAKERS[method](engine, inputs, options);
  const source = options.model === undefined ? vectors.data.slice() : await readFile(options.model);
  return {
    ...withRows(clips, vectors),
    model: `${method}-${createHash('sha256').update(source).digest('hex').slice(0, 16)}`,
  };
}
