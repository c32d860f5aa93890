import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { afterAll, expect, test, vi } from 'vitest';
import { cluster, compare, embed, openSession } from '../../src/index.js';
import { ROOT, start, voiceFiles } from '../support/cli.js';
import { folderWith } from '../support/files.js';

const at = folderWith(voiceFiles(3, 4));
mkdirSync(at('node_modules'));
symlinkSync(ROOT, at('node_modules/voicesort'));
const [a, b, c] = ['0-0', '0-1', '1-0'].map((name) => at(`audio/${name}.wav`));
const model = 'ivector';
const session = await openSession({ model, threads: 2 });
afterAll(() => session.close());

test('calls that overlap give what they give alone', async () => {
  const [pair, { rows }, { vectors }] = [
    await compare(a, c, { model }),
    await cluster(at('audio'), { model }),
    await embed(b, { model }),
  ];
  const round = () => Promise.all([session.compare(a, c), session.cluster(at('audio')), session.embed(b)]);
  for (const results of await Promise.all([round(), round(), round()])) {
    expect([results[0], results[1].rows, [...results[2].vectors.data]]).toEqual([pair, rows, [...vectors.data]]);
  }
});

test('bytes, Int16 samples and vectors stand for the file, and keep their ids', async () => {
  const file = readFileSync(a);
  const samples = new Int16Array(Uint8Array.from(file.subarray(44)).buffer);
  const inputs = [
    { id: 'bytes', bytes: file },
    { id: 'samples', samples, sampleRate: 16000 },
    { id: 'file', path: a },
  ];
  const { clips, vectors, model: id } = await session.embed(inputs);
  const vector = vectors.data.slice(0, vectors.cols);
  expect(clips.map((clip) => clip.id)).toEqual(['bytes', 'samples', 'file']);
  expect([...vectors.data]).toEqual([...vector, ...vector, ...vector]);
  const { rows } = await session.cluster(
    [{ id: 'vector', vector, model: id }, { id: 'text', bytes: Buffer.from('just some words, no sound') }, b],
    {
      known: [{ bytes: file, speaker: 'Ann' }],
    },
  );
  expect(rows.map((row) => [row.id, row.speaker || row.status]).slice(0, 2)).toEqual([
    ['vector', 'Ann'],
    ['text', 'not audio: text'],
  ]);
  await expect(session.embed({ vector })).rejects.toThrow('input 0 holds vectors');
  await expect(session.cluster([{ vector }, { vector: [1, 2] }])).rejects.toThrow('different models');
});

test('a call that fails or is aborted leaves the others alone', async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort(new Error('enough'));
  const [aborted, failed, fine] = await Promise.allSettled([
    session.embed(at('audio'), { signal: controller.signal, onProgress }),
    session.compare(a, at('gone.wav')),
    session.compare(a, b),
  ]);
  expect([aborted.reason.message, failed.status, fine.value]).toEqual([
    'enough',
    'rejected',
    await compare(a, b, { model }),
  ]);
});

test('its working memory stops growing', async () => {
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow');
  const own = await openSession({ model, threads: 1 });
  const held = await own.embed(at('audio'));
  const pagesAfter = async (rounds) => {
    for (let i = 0; i < rounds; i++) await Promise.all([own.compare(a, b), own.search(held, { like: a })]);
    return grow.mock.contexts.at(-1).buffer.byteLength;
  };
  expect(await pagesAfter(5)).toBe(await pagesAfter(150));
  await own.close();
  grow.mockRestore();
});

test('closing waits for the calls under way, and refuses later ones', async () => {
  const own = await openSession({ model, threads: 1 });
  const running = own.compare(a, b);
  await own.close();
  expect((await running).probability).toBeGreaterThan(0.5);
  await expect(own.compare(a, b)).rejects.toThrow('the session is closed');
  await expect(openSession({ model: at('none.safetensors') })).rejects.toThrow('none.safetensors');
});

test.each(['esm', 'cjs'])('a program that is bundled as %s runs, and ends with its session open', async (format) => {
  const program = `import { openSession } from 'voicesort';
    openSession().then((session) => session.embed('audio/0-0.wav')).then(({ clips }) => console.log(clips[0].status));`;
  writeFileSync(at('service.js'), program);
  const outfile = at(`out/deep/service.${format === 'esm' ? 'mjs' : 'cjs'}`);
  // Node 20 cannot `require` an ES module, so there the package is imported when it is needed.
  if (format === 'cjs')
    writeFileSync(
      at('service.js'),
      program.replace(/^import.*\n\s*openSession\(\)/, "import('voicesort').then(({ openSession }) => openSession())"),
    );
  buildSync({
    entryPoints: [at('service.js')],
    bundle: true,
    platform: 'node',
    format,
    external: ['voicesort'],
    outfile,
  });
  expect(await start(process.execPath, [outfile], { cwd: at() }).done).toMatchObject({
    status: 0,
    stdout: 'ok\n',
    stderr: '',
  });
});
