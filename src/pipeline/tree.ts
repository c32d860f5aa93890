// The linkage tree of a paper's method, numbered by the rows of the result.
import { basename } from 'node:path';
import { OK, type ResultRow } from '../clip.js';
import { describeClip } from '../files/identity.js';
import { npyHeader } from '../formats/npy.js';
import type { Tree } from '../papers/clustering/linkage.js';
import { type LinkageMatrix, linkageMatrix } from '../papers/clustering/linkage-matrix.js';
import { dendrogram } from '../papers/dendrogram.js';
import { type Content, writeAtomically } from '../store/output.js';

export interface TreeOptions {
  /** Writes the linkage tree in SciPy's layout: as float64 to a `.npy`, and as comma-separated text to any other file. */
  tree?: string;
  /** Draws the linkage tree in this SVG file. */
  dendrogram?: string;
}

function contentOf(linkage: LinkageMatrix, path: string): Content {
  if (!/\.npy$/i.test(path)) return linkage.map((row) => `${row.join(',')}\n`).join('');
  return [npyHeader(linkage.length, 4, 'f8'), new Uint8Array(Float64Array.from(linkage.flat()).buffer)];
}

/** `tree` is over the usable rows of `unsorted`. In the matrix, item i is the i-th usable one of `rows`. */
export async function writeTree(
  tree: Tree,
  unsorted: readonly ResultRow[],
  rows: readonly ResultRow[],
  options: TreeOptions & { signal?: AbortSignal },
): Promise<LinkageMatrix> {
  const usable = rows.filter(({ status }) => status === OK);
  const places = new Map(usable.map((row, place) => [row, place]));
  const linkage = linkageMatrix(
    tree,
    unsorted.flatMap((row) => places.get(row) ?? []),
  );
  if (options.tree) await writeAtomically(options.tree, contentOf(linkage, options.tree), options.signal);
  if (options.dendrogram) {
    const leaves = usable.map((row) => ({
      speaker: row.speaker,
      label: row.id ?? describeClip({ ...row, path: basename(row.path) }),
    }));
    await writeAtomically(options.dendrogram, dendrogram(linkage, leaves), options.signal);
  }
  return linkage;
}
