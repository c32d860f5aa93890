// Needs Python with onnxruntime and kaldi-native-fbank: `.ci/loaders .cache/loaders`, or another folder in $LOADERS.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeClip } from '../../bench/decode.js';
import { embed } from '../../src/index.js';
import { row } from '../../src/numeric/matrix.js';
import { Arena } from '../../src/runtime/arena.js';
import { ROOT } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { shared } from '../support/shared.js';

const model = shared('models/xvector.onnx');
const PYTHON = `${process.env.LOADERS ?? `${ROOT}.cache/loaders`}/bin/python`;
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

test.each(['audiobooks', 'telephone', 'singing', 'words'])("%s embeds as in Python's ONNX Runtime", async (set) => {
  const at = folderWith();
  const folder = shared(`corpora/${set}/audio`);
  const paths = readdirSync(folder)
    .sort()
    .slice(0, 25)
    .map((name) => `${folder}/${name}`);
  const { clips, vectors } = await embed(paths, { model });
  const arena = Arena.create();
  const raw = clips.map((_, i) => at(`${i}.f32`));
  for (const [i, { path }] of clips.entries()) writeFileSync(raw[i], await decodeClip(arena, { path }));
  execFileSync(PYTHON, [`${ROOT}test/support/onnx_reference.py`, model, at('out.json'), ...raw]);
  const expected = JSON.parse(readFileSync(at('out.json'), 'utf8'));
  expect(vectors.rows).toBe(paths.length);
  for (const [i, theirs] of expected.entries()) {
    const ours = row(vectors, i);
    expect(dot(ours, theirs) / Math.sqrt(dot(ours, ours) * dot(theirs, theirs)), paths[i]).toBeGreaterThan(0.999);
  }
});
