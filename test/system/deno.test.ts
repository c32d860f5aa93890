// Needs `deno` on the PATH: `npm install -g deno` gives it.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAIN, ROOT, start, voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { poolingModel } from '../support/onnx.js';

const at = folderWith({
  ...voiceFiles(3, 5),
  'audio/empty.wav': '',
  'model.onnx': poolingModel('feats', ['B', 'T', 80]),
});
const deno = (args, options) => start('deno', ['run', '-A', ...args], { cwd: at(), ...options }).done;
const node = (args) => voicesort(args, { cwd: at() });

test.each(['auto', 'eigenvoice', 'supervector', 'glr', 'utterance-gmm'])(
  '--method %s gives the same table',
  async (method) => {
    const args = ['cluster', 'audio', '--method', method, '--profile'];
    const { stdout } = await node(args);
    expect(stdout).toContain('speaker-002');
    expect(await deno([MAIN, ...args])).toMatchObject({
      status: 0,
      stdout,
      stderr: expect.stringMatching(/peak memory +\d{2,3} MiB/),
    });
  },
);

test('embed writes the same files from a list on standard input, and they read back', async () => {
  await node(['embed', 'audio', '-o', 'node.npy']);
  expect(await deno([MAIN, 'embed', '-', '-o', 'deno.npy'], { input: readFileSync(at('node.csv')) })).toMatchObject({
    status: 0,
  });
  expect(readFileSync(at('deno.csv'), 'utf8')).toBe(readFileSync(at('node.csv'), 'utf8'));
  expect((await deno([MAIN, 'cluster', '*de.npy'])).stdout).toBe((await node(['cluster', 'audio'])).stdout);
});

test('the library prints nothing and lets the process end', async () => {
  const job = `import { cluster } from './dist/index.js'; console.log((await cluster(Deno.args)).rows.length + ' rows');`;
  const run = await start('deno', ['eval', job, at('audio')], { cwd: ROOT }).done;
  expect(run).toMatchObject({ status: 0, stdout: '16 rows\n', stderr: '' });
});

test('an ONNX model gives the same table', async () => {
  const args = ['cluster', 'audio', '--model', 'model.onnx'];
  const { stdout } = await node(args);
  expect(stdout).toContain('speaker-001');
  expect(await deno([MAIN, ...args])).toMatchObject({ status: 0, stdout });
});
