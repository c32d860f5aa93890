/** Formats items a few thousand at a time, so that a large table is never one string. */
export function* inChunks<T, Out>(items: readonly T[], format: (chunk: T[]) => Out): Generator<Out> {
  const CHUNK = 4096;
  for (let from = 0; from < items.length; from += CHUNK) yield format(items.slice(from, from + CHUNK));
}

/** One line of text per item. */
export function lines<T>(items: readonly T[], format: (item: T) => string): Generator<string> {
  return inChunks(items, (chunk) => chunk.map((item) => `${format(item)}\n`).join(''));
}
