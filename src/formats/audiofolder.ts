// The metadata of Hugging Face's `audiofolder`: JSON Lines beside the audio.
import { relative, sep } from 'node:path';
import type { ResultRow } from '../clip.js';
import { lines } from './chunks.js';
import { cellOf, withCarried } from './columns.js';

/** `datasets` puts a file into a split when its name or its folder's has one of these words, in lower case. */
const SPLIT_WORD = /(?<=^|[-._ \d])(train(ing)?|valid(ation)?|dev|val|test(ing)?|eval(uation)?)(?=$|[-._ \d])/g;

/** A name that `datasets` will not take for a split's, nor pass over as hidden. */
export function audiofolderName(name: string): string {
  return name.replace(SPLIT_WORD, (word) => word[0].toUpperCase() + word.slice(1)).replace(/^__+/, '_');
}

/** Writes the metadata of some of the `rows`, which lie in `folder`. A column has one type in all, as splits must agree. */
export function audiofolderWriter(
  rows: readonly ResultRow[],
): (some: readonly ResultRow[], folder: string) => Generator<string> {
  const columns = withCarried<ResultRow>(
    {
      speaker: (row) => row.speaker,
      confidence: (row) => row.confidence ?? 1,
      ...(rows.some(({ runnerUp }) => runnerUp) && { runner_up: (row: ResultRow) => row.runnerUp }),
      duration: (row) => row.duration,
      ...(rows.some(({ id }) => id) && { id: (row: ResultRow) => row.id }),
    },
    rows,
  );
  const fields = Object.entries(columns).map(([heading, get]) => {
    const [cells, key] = [rows.map(get), JSON.stringify(heading.replace(/(_file_names?|^file_names)$/, '$1_text'))];
    const numbers = cells.every((cell) => typeof cell === 'number');
    const whole = !['confidence', 'duration'].includes(heading) && cells.every(Number.isInteger);
    const text = (cell: unknown): string => {
      if (!numbers) return JSON.stringify(String(cellOf(cell) ?? ''));
      return whole ? String(cell) : String(cell).replace(/^-?\d+$/, '$&.0');
    };
    return (row: ResultRow): string => `${key}:${text(get(row))}`;
  });
  return (some, folder) =>
    lines(some, (row) => {
      const name = JSON.stringify(relative(folder, row.path).replaceAll(sep, '/'));
      return `{"file_name":${name},${fields.map((field) => field(row)).join()}}`;
    });
}
