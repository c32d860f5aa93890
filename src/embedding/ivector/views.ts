// A clip's vector is three views of its voice side by side, each a projection of its i-vectors, of length 1.

import { type Matrix, multiply, row, transposed } from '../../numeric/matrix.js';
import { normaliseRows, subtractFromRows } from '../../numeric/vector.js';
import type { Arena } from '../../runtime/arena.js';

/** The columns of each view. All but the first are zero for a clip with nothing above the telephone band. */
export const VIEWS = {
  /** From the telephone band alone. */
  narrow: { from: 0, to: 80 },
  /** From all bands, and as sharp as it can be. It hears some of the microphone and the mood too. */
  wide: { from: 80, to: 224 },
  /** From all bands, and nearly deaf to pitch and microphone. It is too noisy for one clip, but not for a group. */
  steady: { from: 224, to: 320 },
};
export const VALUES = VIEWS.steady.to;

export type ViewName = keyof typeof VIEWS;
export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

/** A view is its `directions` · (the bands' i-vectors side by side − `mean`). */
export interface Projection {
  mean: Float32Array;
  directions: Matrix[];
}

export function sideBySide(arena: Arena, parts: readonly Matrix[]): Matrix {
  const out = arena.matrix(
    parts[0].rows,
    parts.reduce((sum, { cols }) => sum + cols, 0),
  );
  for (let i = 0, at = 0; i < out.rows; i++) {
    for (const part of parts) {
      out.data.set(row(part, i), at);
      at += part.cols;
    }
  }
  return out;
}

/** All views for every row of the bands' i-vectors. */
export function project(arena: Arena, { mean, directions }: Projection, bands: readonly Matrix[]): Matrix {
  const centred = sideBySide(arena, bands);
  subtractFromRows(arena, centred, mean);
  const views = directions.map((own) => multiply(arena, centred, transposed(own)));
  for (const view of views) normaliseRows(arena, view);
  return sideBySide(arena, views);
}
