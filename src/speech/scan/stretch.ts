import { rowRange } from '../../numeric/matrix.js';
import type { Arena } from '../../runtime/arena.js';
import type { Block } from '../../runtime/task.js';
import type { Frames } from '../frames.js';

/** Frames on each side of an excerpt, for an extractor that looks at neighbours. */
const CONTEXT = 16;

/** Frames, and the audio that they were made from. */
export interface Stretch extends Frames {
  /** The sample in the file at which the first row starts. */
  start: number;
  /** Samples from one row to the next. */
  hop: number;
  /** At 16 kHz. The first row starts at `samples[lead]`; what comes before is digital silence. */
  samples: Float32Array;
  lead: number;
}

/** A range of the speech frames, with the rows around them. */
export function excerpt(arena: Arena, stretch: Stretch, { from, to }: Block): Stretch {
  const { energies, speech, start, hop, samples, lead } = stretch;
  const first = Math.max(0, speech[from] - CONTEXT);
  const last = Math.min(energies.rows, speech[to - 1] + 1 + CONTEXT);
  const rows = arena.i32(to - from);
  for (let i = from; i < to; i++) rows[i - from] = speech[i] - first;
  return {
    energies: rowRange(energies, first, last),
    speech: rows,
    start: start + first * hop,
    hop,
    samples: samples.subarray(lead + first * hop, lead + last * hop),
    lead: 0,
  };
}

/** An excerpt that lasts as long as `arena`. */
export function lastingExcerpt(arena: Arena, stretch: Stretch, range: Block): Stretch {
  const { energies, samples, ...rest } = excerpt(arena, stretch, range);
  return {
    ...rest,
    energies: arena.matrix(energies.rows, energies.cols, energies.data),
    samples: arena.matrix(1, samples.length, samples).data,
  };
}
