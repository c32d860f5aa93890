// Needs Node 24 as `node24` on the PATH. There the command line runs the int8 product on 256-bit vectors.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAIN, ROOT, start, voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';

test('embed writes the same vectors, and no word about flags', async () => {
  const at = folderWith(voiceFiles(6, 10));
  await voicesort(['embed', 'audio', '-o', 'own.npy'], { cwd: at() });
  const run = await start('node24', [MAIN, 'embed', 'audio', '-q', '-o', 'other.npy'], { cwd: at() }).done;
  expect(run).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(readFileSync(at('other.npy')).equals(readFileSync(at('own.npy')))).toBe(true);
});

test('the kernels that need relaxed SIMD pass their tests', async () => {
  const args = ['node_modules/vitest/vitest.mjs', 'run', '--project', 'unit', 'layers'];
  const { status, stdout } = await start('node24', args, { cwd: ROOT }).done;
  expect(status).toBe(0);
  expect(stdout).not.toContain('skipped');
});
