import { factorise, packTriangle, solve } from '#dist/numeric/cholesky.js';
import { withDeltas } from '#dist/numeric/deltas.js';
import { multiply, row, transposed } from '#dist/numeric/matrix.js';
import { emptyRanking, offer } from '#dist/numeric/select.js';
import { copy } from '#dist/numeric/signal.js';
import { type Case, noise } from './case.js';
import { plainLogDeterminant } from './gaussians.js';

const RANK = 128;
const [FRAMES, CEPSTRA] = [1000, 24];
const [QUERIES, CANDIDATES, NEIGHBOURS] = [64, 4096, 16];

/** Keeps `best` falling. */
function plainSelect(best: Float32Array, scores: Float32Array): void {
  for (let j = 0; j < scores.length; j++) {
    let at = best.length - 1;
    if (scores[j] <= best[at]) continue;
    for (; at > 0 && best[at - 1] < scores[j]; at--) best[at] = best[at - 1];
    best[at] = scores[j];
  }
}

export const VOICE: Case[] = [
  {
    name: 'cholesky',
    operations: RANK ** 3 / 3,
    prepare(arena) {
      const x = noise(arena, RANK, 2 * RANK);
      const gram = multiply(arena, x, transposed(x));
      const triangle = packTriangle(arena, gram);
      const lower = gram.data.filter((_, at) => at % RANK <= at / RANK);
      const kernel = (): void =>
        arena.scope((scratch) => {
          const work = scratch.f32(triangle.length);
          copy(scratch, triangle, work);
          solve(scratch, factorise(scratch, work, RANK, 0), scratch.f32(RANK).fill(1));
        });
      return { kernel, plain: () => plainLogDeterminant(lower.slice(), RANK) };
    },
  },
  {
    name: 'deltas',
    operations: FRAMES * CEPSTRA,
    items: [FRAMES, 'frames'],
    prepare(arena) {
      const frames = noise(arena, FRAMES + 2, CEPSTRA);
      const speech = arena.i32(FRAMES);
      speech.set(speech.map((_, i) => i + 1));
      const out = new Float32Array(2 * FRAMES * CEPSTRA);
      const plain = (): void => {
        for (let i = 0; i < FRAMES; i++) {
          for (let d = 0, at = speech[i] * CEPSTRA; d < CEPSTRA; d++, at++) {
            out[2 * i * CEPSTRA + d] = frames.data[at];
            out[(2 * i + 1) * CEPSTRA + d] = frames.data[at + CEPSTRA] - frames.data[at - CEPSTRA];
          }
        }
      };
      return {
        kernel: () =>
          arena.scope((scratch) => withDeltas(scratch, frames, 0, speech, { statics: CEPSTRA, deltas: CEPSTRA })),
        plain,
      };
    },
  },
  {
    name: 'select',
    operations: QUERIES * CANDIDATES,
    items: [QUERIES * CANDIDATES, 'values'],
    prepare(arena) {
      const scores = noise(arena, QUERIES, CANDIDATES);
      const ids = arena.i32(CANDIDATES);
      ids.set(ids.map((_, i) => i));
      const best = new Float32Array(NEIGHBOURS);
      const plain = (): void => {
        for (let i = 0; i < QUERIES; i++) plainSelect(best.fill(Number.NEGATIVE_INFINITY), row(scores, i));
      };
      return {
        kernel: () =>
          arena.scope((scratch) => offer(scratch, emptyRanking(scratch, QUERIES, NEIGHBOURS), scores, ids, ids)),
        plain,
      };
    },
  },
];
