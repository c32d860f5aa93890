// Needs the npm registry. The git install takes the last commit, not the working tree.
import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, start, voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { poolingModel } from '../support/onnx.js';

const JOB = `import { type ClusterResult, cluster } from 'voicesort';
const { rows }: ClusterResult = await cluster('audio', { speakers: 2 });
console.log(rows.map((row): string => row.speaker).join());
// @ts-expect-error The options are typed.
export const wrong = () => cluster('audio', { method: 'best' });
`;
const files = {
  ...voiceFiles(2, 3),
  'package.json': '{ "type": "module" }',
  'job.ts': JOB,
  'model.onnx': poolingModel('feats', ['B', 'T', 80]),
};

async function succeed(cwd, program, ...args) {
  const run = await start(program, args, { cwd }).done;
  expect(run.status, run.stdout + run.stderr).toBe(0);
  return run;
}

async function packed() {
  const out = folderWith();
  const { stdout } = await succeed(ROOT, 'npm', 'pack', '--ignore-scripts', '--json', '--pack-destination', out());
  return out(JSON.parse(stdout)[0].filename);
}

describe.each([
  ['npm pack', packed],
  ['a git URL', () => `git+file://${ROOT}`],
])('installed from %s', (_, source) => {
  const at = folderWith(files);
  const bin = at('node_modules/.bin/voicesort');
  beforeAll(async () => {
    await succeed(at(), 'npm', 'install', '--prefer-offline', '--no-audit', await source());
  });

  test('the command and the typed library group the voices, and the library prints nothing', async () => {
    const { stdout } = await succeed(at(), bin, 'cluster', 'audio', '--speakers', '2');
    const speakers = stdout.match(/(?<=wav,)[^,]+/g);
    expect(speakers.map((speaker) => speaker === speakers[0])).toEqual([true, true, true, false, false, false]);
    await succeed(at(), `${ROOT}node_modules/.bin/tsc`, '--strict', '--module', 'nodenext', 'job.ts');
    expect(await succeed(at(), process.execPath, 'job.js')).toMatchObject({ stdout: `${speakers}\n`, stderr: '' });
  });

  test('no install script or queue package comes along, and the queue says what it needs', async () => {
    expect(readFileSync(at('package-lock.json'), 'utf8')).not.toContain('hasInstallScript');
    expect(existsSync(at('node_modules/bullmq'))).toBe(false);
    const { status, stderr } = await start(bin, ['cluster', at('audio'), '--queue', 'redis://127.0.0.1:1']).done;
    expect([status, stderr]).toEqual([1, expect.stringContaining('npm install bullmq ioredis')]);
  });

  test('ONNX Runtime does not come along, and a model says how to get it', async () => {
    const { status, stderr } = await start(bin, ['cluster', at('audio'), '--model', at('model.onnx')]).done;
    expect([status, stderr]).toEqual([1, expect.stringContaining('npm install --ignore-scripts onnxruntime-node')]);
  });
});
