import type { Arena } from '../runtime/arena.js';
import type { Block } from '../runtime/task.js';
import { type Extractor, MOST_UNFLUSHED } from '../speech/scan/extractor.js';
import { excerpt, type Stretch } from '../speech/scan/stretch.js';

/**
 * One vector for each span of a stretch, on a worker. A span is a range of `stretch.speech`, and spans may overlap.
 * The stretch is read before this returns, so an extractor that wraps an embedder's can call it from `add`.
 */
export async function embedSpans(
  arena: Arena,
  extractor: Extractor<Float32Array>,
  stretch: Stretch,
  spans: readonly Block[],
): Promise<Float32Array[]> {
  const added: unknown[] = [];
  const flushed = [];
  for (const [i, span] of spans.entries()) {
    arena.scope((scratch) => void added.push(extractor.add(excerpt(scratch, stretch, span))));
    extractor.end();
    if ((i + 1) % MOST_UNFLUSHED === 0 || i + 1 === spans.length) flushed.push(extractor.flush());
  }
  const [vectors] = await Promise.all([Promise.all(flushed), Promise.all(added)]);
  return vectors.flat();
}
