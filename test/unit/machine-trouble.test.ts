import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { synthesise, VOICES } from '../../src/demo/synthesiser.js';
import { VoicesortError } from '../../src/errors.js';
import { withEngine } from '../../src/runtime/engine.js';
import { streamClips } from '../../src/speech/scan/scan.js';
import { FILTERBANK, testExtractor } from '../support/audio.js';
import { MAIN, start, voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

async function statusAfter(fault, stallSeconds = 30) {
  const clips = [{ path: '0', audio: { samples: synthesise(VOICES[0], 0, 3).slice(0, 12000), sampleRate: 16000 } }];
  const calls = new Int32Array(new SharedArrayBuffer(4));
  const request = { id: testExtractor('faulty'), settings: { filterbank: FILTERBANK, fault, calls } };
  const rows = [];
  await withEngine({ threads: 1 }, (engine) =>
    streamClips(engine, clips, {}, request, (batch) => void rows.push(...batch), stallSeconds),
  );
  return rows[0].clip.status;
}

test('a lack of memory stops the run, and is no status', async () => {
  const error = await statusAfter('memory').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(VoicesortError);
  expect(error.message).toMatch(/out of memory or address space/);
});

test('a failure that does not come again costs nothing', async () => {
  expect(await statusAfter('once')).toBe('ok');
});

test('a thread that gets no processor time is waited for', async () => {
  expect(await statusAfter('starved', 1.5)).toBe('ok');
});

test('far more threads than cores are not started', async () => {
  expect(await withEngine({ threads: 1024 }, async ({ threads }) => threads)).toBe(
    Math.min(1024, 4 * availableParallelism()),
  );
});

test.runIf(process.platform === 'linux')('too little address space is an error with its remedy', async () => {
  const at = folderWith(voiceFiles(1, 2));
  const limited = (NODE_OPTIONS) =>
    start(
      'sh',
      ['-c', 'ulimit -v 8000000; exec "$@"', 'sh', process.execPath, MAIN, 'cluster', at(), '--threads', '1'],
      {
        env: { ...process.env, NODE_OPTIONS },
      },
    ).done;
  const { status, stdout, stderr } = await limited('');
  const flag = '--disable-wasm-trap-handler';
  // Runtimes that need less address space simply succeed.
  if (status === 0) return expect(stdout.match(/,ok,/g)).toHaveLength(2);
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining(flag)]);
  if (process.allowedNodeEnvironmentFlags.has(flag))
    expect((await limited(flag)).stdout.match(/,ok,/g)).toHaveLength(2);
});
