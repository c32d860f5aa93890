import { Matrix as Dense, solve } from 'ml-matrix';
import { expect, test } from 'vitest';
import { ivectors, packSubspace } from '../../src/embedding/ivector/ivector.js';
import { trainProjection } from '../../src/embedding/ivector/training/projection.js';
import { subspaceOf, trainSubspace } from '../../src/embedding/ivector/training/subspace.js';
import { project, VIEWS } from '../../src/embedding/ivector/views.js';
import { factorise, packTriangle } from '../../src/numeric/cholesky.js';
import { row } from '../../src/numeric/matrix.js';
import { Random } from '../../src/random.js';
import { Arena } from '../../src/runtime/arena.js';
import { withEngine } from '../../src/runtime/engine.js';
import { expectClose, forAll, randomMatrix, size, toRows } from '../support/arrays.js';
import { cosine, sum } from '../support/vectors.js';

const [GAUSSIANS, FEATURES, RANK] = [8, 8, 8];
const VARIANCE = 2;

/** Centred statistics of clips whose frames follow the model, with planted loadings and latents. */
function planted(arena, random, clips) {
  const loadings = Array.from({ length: GAUSSIANS }, () => randomMatrix(arena, random, RANK, FEATURES));
  const covariances = loadings.map(() =>
    factorise(arena, packTriangle(arena, arena.matrix(FEATURES, FEATURES)), FEATURES, VARIANCE),
  );
  const latents = new Dense(toRows(randomMatrix(arena, random, clips, RANK)));
  const shifts = loadings.map((own) => latents.mmul(new Dense(toRows(own))));
  const counts = arena.matrix(clips, GAUSSIANS);
  const sums = arena.matrix(clips, GAUSSIANS * FEATURES);
  for (let i = 0, at = 0; i < clips; i++) {
    for (let c = 0; c < GAUSSIANS; c++) {
      const count = random.below(12);
      row(counts, i)[c] = count;
      for (let j = 0; j < FEATURES; j++)
        sums.data[at++] = count * shifts[c].get(i, j) + Math.sqrt(count * VARIANCE) * random.normal();
    }
  }
  return { loadings, covariances, latents, statistics: { counts, sums } };
}

test('an i-vector is the posterior mean', () => {
  const arena = Arena.create();
  const check = (random, clips) => {
    const { loadings, covariances, statistics } = planted(arena, random, clips);
    const found = ivectors(arena, packSubspace(arena, subspaceOf(arena, loadings, covariances)), statistics);
    for (let i = 0; i < clips; i++) {
      const [precision, linear] = [Dense.eye(RANK), Dense.zeros(RANK, 1)];
      for (const [c, own] of loadings.entries()) {
        const t = new Dense(toRows(own));
        precision.add(t.mmul(t.transpose()).mul(row(statistics.counts, i)[c] / VARIANCE));
        linear.add(
          t.mmul(Dense.columnVector(row(statistics.sums, i).slice(c * FEATURES, (c + 1) * FEATURES))).div(VARIANCE),
        );
      }
      expectClose(row(found, i), solve(precision, linear).to1DArray(), 2e-3);
    }
  };
  forAll([size(1, 19)], check, 10);
});

test('training finds a subspace whose i-vectors determine the planted latents', () =>
  withEngine({ threads: 2 }, async (engine) => {
    const { arena } = engine;
    const { covariances, latents, statistics } = planted(arena, new Random(1), 600);
    const subspace = await trainSubspace(engine, arena, statistics, covariances, { rank: RANK, rounds: 8, seed: 0 });
    const found = new Dense(toRows(ivectors(arena, packSubspace(arena, subspace), statistics)));
    const unexplained = Dense.sub(latents, found.mmul(solve(found, latents))).norm() / latents.norm();
    expect(unexplained).toBeLessThan(0.15);
    expect(found.norm() / latents.norm()).toBeCloseTo(1, 1);
  }));

test('projections ignore what varies within a speaker, and the steady view ignores pitch too', () => {
  const arena = Arena.create();
  const random = new Random(2);
  // Columns 0–7 are the voice, 8–15 the voice's pitch, and 16–23 loud noise.
  const voices = toRows(randomMatrix(arena, random, 100, 16));
  const speakers = Int32Array.from({ length: 600 }, (_, i) => i % 100);
  const draw = () =>
    Array.from(speakers, (s) =>
      Array.from({ length: 24 }, (_, j) => (j < 16 ? voices[s][j] + 0.2 * random.normal() : 5 * random.normal())),
    );
  const rows = draw();
  const shifted = rows.map((x) => x.map((value, j) => (j >= 8 && j < 16 ? value + 4 * random.normal() : value)));
  const [original, excerpt, pitch] = [rows, draw(), shifted].map((values) => arena.matrix(600, 24, values.flat()));
  const sharp = { nuisances: {}, flattening: 0.35 };
  const projection = trainProjection(
    arena,
    { original, excerpt, channel: original, pitch, both: pitch, noise: original },
    speakers,
    8,
    { narrow: sharp, wide: sharp, steady: { nuisances: { pitch: 2 }, flattening: 0.8 } },
  );
  const similarity = ({ from, to }, other) => {
    const [a, b] = [original, other].map((vectors) =>
      toRows(project(arena, projection, [vectors])).map((x) => x.slice(from, to)),
    );
    return sum(a.map((x, i) => cosine(x, b[i]))) / a.length;
  };
  expect(similarity(VIEWS.wide, excerpt)).toBeGreaterThan(0.85);
  expect(similarity(VIEWS.wide, pitch)).toBeLessThan(0.6);
  expect(similarity(VIEWS.steady, pitch)).toBeGreaterThan(0.85);
});
