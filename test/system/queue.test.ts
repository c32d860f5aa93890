import { existsSync, linkSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { embed } from '../../src/index.js';
import { PREFIX, queueName } from '../../src/queue/job.js';
import { start, startVoicesort, until, voiceFiles, voicesort } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { poolingModel } from '../support/onnx.js';

const PASSWORD = 'open-sesame';
const voices = voiceFiles(3, 4, 8);
const at = folderWith({ ...voices, 'audio/empty.wav': '' });
// Enough clips for a dozen jobs, so that a run can be disturbed half-way.
for (let i = 0; i < 60; i++) for (const name of Object.keys(voices)) linkSync(at(name), at(`${name}-${i}.wav`));
const INPUTS = [at('audio'), at('lost.wav')];

let expected: string;
let port: number;
let url: string;
let server: ReturnType<typeof start>;
let redis: Redis;
let running = [];

function track(run) {
  running.push(run);
  return run;
}

async function kill(run) {
  run.child.kill('SIGKILL');
  await run.done;
}

async function freePort() {
  const probe = createServer();
  await new Promise((resolve) => probe.listen(0, '127.0.0.1', resolve));
  const free = probe.address().port;
  await new Promise((resolve) => probe.close(resolve));
  return free;
}

async function startRedis() {
  const settings = ['--bind', '127.0.0.1', '--port', port, '--requirepass', PASSWORD, '--save', '', '--dir', at()];
  server = track(start('redis-server', settings));
  await until(() => server.stdout.includes('Ready to accept'));
}

async function startWorker(root = at()) {
  const worker = track(startVoicesort(['worker', '--queue', url, '--root', root, '--threads', '1']));
  await until(() => worker.stderr.includes('ready for jobs') || worker.status !== undefined);
  return worker;
}

const submit = (...args) => track(startVoicesort([...args, '--queue', url], { cwd: at() }));
const jobsOf = (worker) => worker.stderr.match(/started \d+ clips/g)?.length ?? 0;

async function expectResult(run, result = expected) {
  expect(await run.done).toMatchObject({ status: 0, stdout: result });
  expect(await redis.keys('*')).toEqual([]);
}

beforeAll(async () => {
  expected = (await voicesort(['cluster', ...INPUTS], { cwd: at() })).stdout;
  expect(expected.trim().split('\n')).toHaveLength(1 + 12 * 61 + 2);
});

beforeEach(async () => {
  port = await freePort();
  url = `redis://:${PASSWORD}@127.0.0.1:${port}`;
  await startRedis();
  redis = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
});

afterEach(async () => {
  redis.disconnect();
  const ended = running;
  running = [];
  await Promise.all(ended.map(kill));
  for (const { stdout, stderr } of ended) expect(stdout + stderr).not.toContain(PASSWORD);
});

test('two workers give the result of one machine, leave Redis empty, and stop when asked', async () => {
  const workers = [await startWorker(), await startWorker()];
  await expectResult(submit('cluster', ...INPUTS));
  for (const worker of workers) {
    expect(jobsOf(worker)).toBeGreaterThan(0);
    worker.child.kill('SIGTERM');
    expect((await worker.done).status).toBe(0);
  }
});

test('runs share a server, even with the same work', async () => {
  await Promise.all([startWorker(), startWorker()]);
  const cut = ['cluster', at('audio/0-*'), '--segment', '3'];
  const runs = [submit('cluster', ...INPUTS), submit('cluster', ...INPUTS), submit(...cut)];
  await Promise.all(runs.map(({ done }) => done));
  await expectResult(runs[0]);
  await expectResult(runs[1]);
  await expectResult(runs[2], (await voicesort(cut, { cwd: at() })).stdout);
});

test('a worker is killed in the middle of a job', async () => {
  const [doomed] = [await startWorker(), await startWorker()];
  const run = submit('cluster', ...INPUTS);
  await until(() => jobsOf(doomed) > 0);
  await kill(doomed);
  await expectResult(run);
});

test('Redis restarts, having lost everything', async () => {
  const [worker] = [await startWorker(), await startWorker()];
  const run = submit('cluster', ...INPUTS);
  await until(() => jobsOf(worker) > 2);
  await kill(server);
  await until(() => run.stderr.includes('is not serving'));
  await startRedis();
  await expectResult(run);
});

test('the submitting command is killed and run again', async () => {
  await Promise.all([startWorker(), startWorker()]);
  const command = ['embed', ...INPUTS, '-o', folderWith()('all.npy')];
  const first = submit(...command);
  await until(() => existsSync(`${command.at(-1)}.partial`) && readFileSync(`${command.at(-1)}.partial`).length > 0);
  await kill(first);
  const second = submit(...command);
  await expectResult(second, '');
  expect(second.stderr).toMatch(/resuming: \d+ files/);
  expect((await voicesort(['cluster', command.at(-1)], { cwd: at() })).stdout).toBe(expected);
});

test('Ctrl-C takes the jobs back', async () => {
  const worker = await startWorker();
  const run = submit('cluster', ...INPUTS);
  await until(() => jobsOf(worker) > 0);
  run.child.kill('SIGINT');
  expect((await run.done).status).toBe(130);
  expect(await redis.keys('*')).toEqual([]);
});

test('a worker refuses a link that leads out of its root', async () => {
  const root = folderWith();
  symlinkSync(at('audio/0-0.wav'), root('link.wav'));
  await startWorker(root());
  const { status, stderr } = await submit('cluster', root()).done;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/link.wav is outside the worker's --root/)]);
  expect(await redis.keys('*')).toEqual([]);
});

test('a worker refuses a job for another model', async () => {
  const worker = await startWorker();
  const { model } = await embed(at('audio/0-0.wav'));
  const queue = new Queue(queueName(model), { connection: redis, prefix: PREFIX });
  await queue.add('embed', { model: 'another', clips: [{ path: at('audio/0-0.wav') }] });
  await until(() => worker.stderr.includes('a job failed'));
  await queue.close();
  expect(worker.stderr).toContain('the job is for the model another');
});

test('no worker, a wrong password and no server each get a message', async () => {
  const failure = async (message) => {
    const { status, stderr } = await submit('cluster', ...INPUTS).done;
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  };
  await failure(/no worker .* redis:\/\/127.0.0.1:\d+; start one/);
  url = url.replace(PASSWORD, `not-${PASSWORD}`);
  await failure(/cannot reach Redis .*WRONGPASS/);
  await kill(server);
  await failure(/cannot reach Redis .*ECONNREFUSED/);
  expect(await startWorker()).toMatchObject({ status: 1, stderr: expect.stringMatching(/cannot reach Redis/) });
});

test.each([
  ['whose password is in REDISCLI_AUTH', []],
  ['who may not list clients', ['-@admin']],
  ['who may run nothing dangerous', ['-@dangerous']],
  ['who may not call CLIENT at all', ['-client']],
])('an ACL user %s', async (_, rules) => {
  await redis.acl('SETUSER', 'app', 'on', '>p@ss/word', '~voicesort:*', '&*', '+@all', ...rules);
  const queue = ['--queue', `redis://app@127.0.0.1:${port}`];
  const options = { cwd: at(), env: { ...process.env, REDISCLI_AUTH: 'p@ss/word' } };
  const worker = track(startVoicesort(['worker', ...queue, '--root', at(), '--threads', '1'], options));
  await until(() => worker.stderr.includes('ready for jobs') || worker.status !== undefined);
  const few = ['cluster', 'audio/0-0.wav', 'audio/1-0.wav'];
  await expectResult(track(startVoicesort([...few, ...queue], options)), (await voicesort(few, options)).stdout);
});

test('a worker runs an ONNX model', async () => {
  writeFileSync(at('model.onnx'), poolingModel('feats', ['B', 'T', 80]));
  const model = ['--model', at('model.onnx')];
  const worker = track(startVoicesort(['worker', '--queue', url, '--root', at(), '--threads', '1', ...model]));
  await until(() => worker.stderr.includes('ready for jobs') || worker.status !== undefined);
  const few = ['cluster', 'audio/?-0.wav', ...model];
  await expectResult(submit(...few), (await voicesort(few, { cwd: at() })).stdout);
});
