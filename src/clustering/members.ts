/** The indices that carry each label, rising: label c has `order` from starts[c] up to starts[c + 1]. */
export interface Members {
  order: Int32Array;
  starts: Int32Array;
}

/** `order` may be given, to have the result in an arena. */
export function membersOf(
  labels: Int32Array,
  count: number,
  order: Int32Array = new Int32Array(labels.length),
): Members {
  const starts = new Int32Array(count + 1);
  for (let i = 0; i < labels.length; i++) starts[labels[i] + 1]++;
  for (let c = 0; c < count; c++) starts[c + 1] += starts[c];
  const next = starts.slice();
  for (let i = 0; i < labels.length; i++) order[next[labels[i]]++] = i;
  return { order, starts };
}

export function membersIn({ order, starts }: Members, label: number): Int32Array {
  return order.subarray(starts[label], starts[label + 1]);
}

function highestOf(labels: Int32Array): number {
  let highest = -1;
  for (let i = 0; i < labels.length; i++) highest = Math.max(highest, labels[i]);
  return highest;
}

/** How often each label occurs. */
export function sizesOf(labels: Int32Array): Int32Array {
  const sizes = new Int32Array(highestOf(labels) + 1);
  for (let i = 0; i < labels.length; i++) sizes[labels[i]]++;
  return sizes;
}

/** Renumbers labels from 0 by first appearance, in place, and returns how many there are. A −1 stays. */
export function renumber(labels: Int32Array): number {
  const numbers = new Int32Array(highestOf(labels) + 1).fill(-1);
  let count = 0;
  for (let i = 0; i < labels.length; i++) {
    if (labels[i] < 0) continue;
    if (numbers[labels[i]] < 0) numbers[labels[i]] = count++;
    labels[i] = numbers[labels[i]];
  }
  return count;
}

/** `0..count`. */
export function identity(count: number, out: Int32Array = new Int32Array(count)): Int32Array {
  for (let i = 0; i < count; i++) out[i] = i;
  return out;
}

/** The root of `node` in a forest of parents, whose paths it shortens. */
export function rootOf(parents: Int32Array, node: number): number {
  while (parents[node] !== node) node = parents[node] = parents[parents[node]];
  return node;
}
